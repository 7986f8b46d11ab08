//! Framed packs, and packs with Lysa's Zstandard record.

use std::io::{Read, Seek, SeekFrom};

use lysa_rpack::{framed, later};
use lysa_vfs::conformance::{check, files};
use lysa_vfs::{PackKind, PackSource, Vfs};

use crate::{assert_says, folder};

const FRAME_LEN: usize = 256 << 10;

fn both(files: &[(&str, Vec<u8>)]) -> [(PackKind, Vec<u8>); 2] {
    [(PackKind::Framed, framed::to_vec(files)), (PackKind::LysaZstd, later::to_vec(files))]
        .map(|(kind, pack)| (kind, pack.unwrap()))
}

/// Three frames that shrink, each to about the same length.
fn letters() -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..3 * FRAME_LEN).map(|_| rng.u8(b'a'..=b'p')).collect()
}

fn piece(vfs: &Vfs, offset: usize) -> std::io::Result<[u8; 100]> {
    let (mut stream, mut piece) = (vfs.open("a")?, [0; 100]);
    stream.seek(SeekFrom::Start(offset as u64))?;
    stream.read_exact(&mut piece).map(|()| piece)
}

#[test]
#[allow(unsafe_code)]
fn they_behave_as_every_source_does() {
    for (kind, bytes) in both(&files()) {
        let root = folder(&[("pack", &bytes)]);
        let path = root.path().join("pack");
        check(&Vfs::mount([&path]).unwrap());
        // SAFETY: Nothing else knows of the file.
        check(&unsafe { PackSource::map(&path) }.unwrap());

        let pack = PackSource::from_bytes(bytes).unwrap();
        assert_eq!((pack.kind(), pack.has_checksums()), (kind, true));
        assert_eq!(pack.verify().unwrap(), [""; 0]);
        assert!(pack.entries().any(|entry| entry.stored_len < entry.len / 2));
    }
}

#[test]
fn a_seek_in_a_framed_pack_decodes_only_its_own_frame() {
    let content = letters();
    for (kind, mut bytes) in both(&[("a", content.clone())]) {
        let across_frames = FRAME_LEN - 50;
        let sound = Vfs::new(PackSource::from_bytes(bytes.clone()).unwrap());
        assert_eq!(piece(&sound, across_frames).unwrap(), content[across_frames..][..100]);

        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        let pack = PackSource::from_bytes(bytes).unwrap().verify_reads(false);
        assert_says(pack.verify().unwrap().concat(), &["a: "]);
        let vfs = Vfs::new(pack);
        assert!(vfs.read("a").is_err() && piece(&vfs, FRAME_LEN).is_err());
        for offset in [0, 2 * FRAME_LEN] {
            let expected = (kind == PackKind::Framed).then_some(&content[offset..][..100]);
            assert_eq!(piece(&vfs, offset).ok().as_ref().map(|piece| &piece[..]), expected);
        }
    }
}

#[test]
fn a_whole_read_is_capped_and_a_stream_is_not() {
    for (_, bytes) in both(&[("zeros", vec![0; 100_000])]) {
        let vfs = Vfs::new(PackSource::from_bytes(bytes).unwrap().max_inflated_len(99_999));
        assert_says(vfs.read("zeros").unwrap_err(), &["zeros", "limit of 99999"]);
        assert_says(vfs.read_into("zeros", &mut Vec::new()).unwrap_err(), &["limit of 99999"]);
        assert_eq!(vfs.open("zeros").unwrap().read_to_end(&mut Vec::new()).unwrap(), 100_000);
    }
}

#[test]
fn no_cut_and_no_flipped_bit_gives_wrong_data() {
    let files = [("a", b"words, ".repeat(30)), ("b", b"other".into())];
    for (kind, whole) in both(&files) {
        let cuts = (1..whole.len()).map(|len| whole[..len].to_vec());
        let flips = (0..whole.len() * 8).step_by(3).map(|bit| {
            let mut bytes = whole.clone();
            bytes[bit / 8] ^= 1 << (bit % 8);
            bytes
        });
        for (number, bytes) in cuts.chain(flips).enumerate() {
            let Ok(vfs) = PackSource::from_bytes(bytes).map(Vfs::new) else { continue };
            for (name, content) in &files {
                assert!(
                    vfs.read(name).ok().is_none_or(|read| read == content),
                    "{kind:?} {number}"
                );
            }
        }
    }
}

#[test]
fn a_large_framed_file_is_whole_or_refused_whichever_thread_reads_it() {
    let large: Vec<u8> = (0..13 * FRAME_LEN + 77).map(|at| (at / 4099) as u8).collect();
    let pack = framed::to_vec(&[("a", large.clone())]).unwrap();
    let read = |pack: &[u8]| Vfs::mount([folder(&[("pack", pack)]).path().join("pack")])?.read("a");
    assert!(read(&pack).unwrap() == large);
    for frame in framed::Directory::parse(&pack).unwrap().frames() {
        let mut damaged = pack.clone();
        damaged[frame.range().end as usize - 1] ^= 1;
        assert!(read(&damaged).is_err());
    }
}
