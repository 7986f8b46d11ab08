//! No damaged byte is served, however a file is read.

use std::fs;
use std::io::{Read, Seek, SeekFrom};

use lysa_vfs::{PackSource, Vfs, source_from_bytes};

use crate::{assert_says, deflated, folder, rpack, stored, zipped};

const LEN: usize = 300_000;

fn noise() -> Vec<u8> {
    let mut noise = vec![0; LEN];
    fastrand::Rng::with_seed(1).fill(&mut noise);
    noise
}

/// Changes a byte in the middle of the noise, which no compressor has altered.
fn damaged(mut archive: Vec<u8>) -> Vec<u8> {
    let middle = archive.len() / 2;
    archive[middle] ^= 1;
    archive
}

fn assert_nothing_is_served(vfs: &Vfs) {
    assert_eq!(vfs.read("good").unwrap(), "data");
    assert_says(vfs.read("bad").unwrap_err(), &["bad", "damaged"]);
    let mut buffer = Vec::new();
    assert!(vfs.read_into("bad", &mut buffer).is_err() && buffer.is_empty());
    for (start, len) in [(0, 1), (LEN / 2 - 500, 1000), (LEN - 1, 1), (0, LEN)] {
        // Data in memory is checked on opening.
        let Ok(mut stream) = vfs.open("bad") else { continue };
        stream.seek(SeekFrom::Start(start as u64)).unwrap();
        for _retry in 0..2 {
            let mut buffer = vec![0; len];
            assert_says(stream.read_exact(&mut buffer).unwrap_err(), &["damaged"]);
            assert!(buffer.iter().all(|&byte| byte == 0));
        }
    }
}

#[test]
#[allow(unsafe_code)]
fn whole_partial_and_mapped_reads_of_a_damaged_entry_fail() {
    let files = [("bad", noise()), ("good", b"data".into())];
    let [pack, stored, deflated] =
        [rpack(&files), zipped(&files, stored()), zipped(&files, deflated())].map(damaged);
    let root = folder(&[("pack", &pack), ("stored", &stored), ("deflated", &deflated)]);
    for (name, bytes) in [("pack", pack), ("stored", stored), ("deflated", deflated)] {
        assert_nothing_is_served(&Vfs::mount([root.path().join(name)]).unwrap());
        assert_nothing_is_served(&Vfs::new(source_from_bytes(bytes).unwrap()));
    }
    // SAFETY: Nothing else knows of the file.
    let mapped = unsafe { PackSource::map(root.path().join("pack")) }.unwrap();
    assert_nothing_is_served(&Vfs::new(mapped));
}

#[test]
fn a_stream_that_starts_in_the_middle_gives_the_right_bytes() {
    let root = folder(&[("pack", rpack(&[("a", noise())]))]);
    let mut stream = Vfs::mount([root.path().join("pack")]).unwrap().open("a").unwrap();
    let mut piece = [0; 10];
    stream.seek(SeekFrom::Start(1234)).and_then(|_| stream.read_exact(&mut piece)).unwrap();
    assert_eq!(piece, noise()[1234..1244]);
}

#[test]
fn an_entry_is_checked_once_and_not_at_all_on_request() {
    let sound = rpack(&[("a", noise())]);
    let root = folder(&[("pack", &sound)]);
    let path = root.path().join("pack");
    let vfs = Vfs::mount([&path]).unwrap();
    assert!(vfs.read("a").unwrap() == noise());

    fs::write(&path, damaged(sound)).unwrap();
    assert!(vfs.read("a").unwrap() != noise());
    let unchecked = Vfs::new(PackSource::open(&path).unwrap().verify_reads(false));
    assert!(unchecked.read("a").unwrap() != noise());
}
