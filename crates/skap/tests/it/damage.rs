use std::io::Cursor;

use skap::{Error, ErrorKind, Index, Kind, Pack, ReadError, Reader};

use crate::{every_kind, finish, fixture, patched, writer};

/// Opens a pack from memory and from a stream, which must agree, and reads all of it.
fn open(bytes: &[u8]) -> Result<(), Error> {
    let in_memory = Pack::parse(bytes).and_then(|pack| Ok((pack, Index::new(&pack)?)));
    match (in_memory, Reader::new(Cursor::new(bytes))) {
        (Ok((pack, index)), Ok(mut reader)) => {
            for entry in index.entries() {
                assert_eq!(
                    pack.blob(&entry).unwrap(),
                    reader.read(entry.kind(), entry.name).unwrap().unwrap().1
                );
            }
            Ok(())
        }
        (Err(error), Err(ReadError::Format(same))) if error == same => Err(error),
        disagreement => panic!("{disagreement:?}"),
    }
}

#[test]
fn every_cut_is_refused() {
    let mut only_a_shader = writer(&[(Kind::Shader, "s")]);
    only_a_shader.write_bytes("s", b"code").unwrap();
    for bytes in
        [every_kind(), finish(only_a_shader), finish(writer(&[])), fixture("sparky/assets.skap")]
    {
        open(&bytes).unwrap();
        for length in 0..bytes.len() {
            let error = Pack::parse(&bytes[..length]).unwrap_err();
            assert!(error.to_string().contains("cut off"), "{length}: {error}");
        }
        assert!(open(&bytes[..bytes.len() - 1]).is_err());
    }
}

#[test]
fn each_lie_has_its_kind_and_place() {
    let (image, sound, mp3, block, music) = (32, 576, 1120, 1664, 1696);
    let cases: [(usize, &[u8], ErrorKind, usize); 18] = [
        (0, b"PAKS", ErrorKind::BadMagic, 0),
        (4, &[2], ErrorKind::UnsupportedVersion, 0),
        (16, &[0xff; 16], ErrorKind::Truncated, 0),
        (24, &[9], ErrorKind::Truncated, 0),
        (image, &[0], ErrorKind::BadName, image),
        (image, &[0xff], ErrorKind::BadName, image),
        (image, &[b'n'; 512], ErrorKind::BadName, image),
        (image + 512, &[0xff; 8], ErrorKind::BadImage, image),
        (image + 536, &[8], ErrorKind::BadImage, image),
        (image + 528, &[0xff; 8], ErrorKind::OutOfBounds, image),
        (sound + 528, &[0; 8], ErrorKind::OutOfBounds, sound),
        (sound + 512, &[3], ErrorKind::BadSound, sound),
        (sound + 520, &[12], ErrorKind::BadSound, sound),
        (mp3, b"r.wav", ErrorKind::DuplicateName, mp3),
        (block + 8, &[2], ErrorKind::UnsupportedVersion, block),
        (block + 12, &[0xff; 4], ErrorKind::Truncated, block),
        (block + 18, &[1], ErrorKind::Truncated, block),
        (music + 512, &[4], ErrorKind::UnknownKind, music),
    ];
    for (at, bytes, kind, place) in cases {
        let error = open(&patched(every_kind(), at, bytes)).unwrap_err();
        assert_eq!((error.kind(), error.offset()), (kind, place as u64), "byte {at}: {error}");
    }
}

#[test]
fn changed_bytes_never_panic() {
    let mut random = fastrand::Rng::with_seed(8);
    let bytes = every_kind();
    let refused = (0..bytes.len())
        .flat_map(|at| [(at, 0xff), (at, random.u8(..))])
        .filter(|&(at, byte)| open(&patched(bytes.clone(), at, &[byte])).is_err())
        .count();
    assert!(refused > 200, "{refused}");
}

#[test]
fn a_git_lfs_pointer_is_named() {
    let error = open(b"version https://git-lfs.github.com/spec/v1\n").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BadMagic);
    assert!(error.to_string().contains("git lfs pull"));
}
