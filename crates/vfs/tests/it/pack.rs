use std::fs::File;

use lysa_rpack::Layout;
use lysa_vfs::{Bytes, ErrorKind, PackSource, Vfs};

use crate::{assert_says, folder, rpack};

#[test]
fn a_pack_answers_for_names_and_prefixes() {
    let pack = PackSource::from_bytes(rpack(&[("res/models/a.assets", "")])).unwrap();
    assert!(pack.contains("app://res/models/a.assets") && !pack.contains("res/models"));
    assert!(pack.contains_prefix("app://res/models/") && !pack.contains_prefix("res/fonts/"));
}

#[test]
fn reads_from_memory_copy_nothing() {
    let embedded = Bytes::from(rpack(&[("a", "shared")]));
    let vfs = Vfs::new(PackSource::from_bytes(embedded.clone()).unwrap());
    for bytes in [vfs.read("a").unwrap(), vfs.open("a").unwrap().into_bytes().unwrap()] {
        assert!(embedded.as_ptr_range().contains(&bytes.as_ptr()));
    }
}

#[test]
fn unclean_names_are_served_clean_or_reported() {
    let names = ["./a", "a", "a", "c\\d", "../up", "/abs"];
    let files: Vec<_> = names.iter().zip(0..).map(|(name, i)| (name, format!("{i}"))).collect();
    let pack = PackSource::from_bytes(rpack(&files)).unwrap();
    assert_eq!(pack.unreachable_paths(), ["../up", "/abs"]);
    let vfs = Vfs::new(pack);
    assert_eq!(vfs.walk("").unwrap(), ["a", "c/d"]);
    assert_eq!(["a", "c/d"].map(|name| vfs.read(name).unwrap()), ["1", "3"]);
}

#[test]
fn a_cut_pack_names_the_file_the_fault_and_the_entry() {
    let whole = lysa_rpack::to_vec(&[("last.txt", "data")], Layout::Reference).unwrap();
    let cut = whole[..whole.len() - 1].to_vec();
    let root = folder(&[("game.rpack", &cut)]);
    let error = PackSource::open(root.path().join("game.rpack")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidData);
    assert_says(error, &["game.rpack", "cut off", "last.txt"]);
    assert_says(PackSource::from_bytes(cut).unwrap_err(), &["cut off", "last.txt"]);
}

#[test]
fn a_pack_cut_after_opening_is_an_error() {
    let root = folder(&[("p", rpack(&[("a", "data")]))]);
    let path = root.path().join("p");
    let vfs = Vfs::mount([&path]).unwrap();
    File::create(&path).unwrap();
    assert_says(vfs.read("a").unwrap_err(), &["cut off after it was opened"]);
}

/// Other systems would fill the hole in the file with 5 GiB of real zeros.
#[cfg(target_os = "linux")]
#[test]
fn an_entry_over_4_gib_streams_on_demand_through_4_kib() {
    use std::io::{BufRead, Seek, SeekFrom, Write};
    const HUGE: u64 = 5 << 30;
    let mut directory =
        lysa_rpack::to_vec(&[("huge", ""), ("after", "")], Layout::Reference).unwrap();
    for (at, value) in [(278, HUGE), (542, 558 + HUGE), (550, 5)] {
        directory[at..at + 8].copy_from_slice(&value.to_le_bytes());
    }
    let root = folder(&[("p", directory)]);
    let path = root.path().join("p");
    let mut file = File::options().write(true).open(&path).unwrap();
    file.seek(SeekFrom::Start(558 + HUGE - 3)).unwrap();
    file.write_all(b"endafter").unwrap();

    let vfs = Vfs::mount([path]).unwrap();
    assert_eq!(vfs.read("after").unwrap(), "after");
    let mut stream = vfs.open("huge").unwrap();
    assert_eq!((stream.len(), stream.fill_buf().unwrap().len()), (HUGE, 4096));
    assert_eq!(stream.seek(SeekFrom::End(-3)).unwrap(), HUGE - 3);
    assert_eq!(std::io::read_to_string(stream).unwrap(), "end");
}
