use std::io::{Cursor, Read};

use ::zip::ZipWriter;
use lysa_vfs::{Kind, Vfs, ZipSource};

use crate::{assert_says, deflated, stored, zipped};

/// Overwrites a field of the last record of the central directory.
fn patched(mut zip: Vec<u8>, field: usize, value: &[u8]) -> Vec<u8> {
    let record = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[record + field..][..value.len()].copy_from_slice(value);
    zip
}

const FLAGS: usize = 8;
const METHOD: usize = 10;
const LEN: usize = 24;
const HEADER_OFFSET: usize = 42;
const NAME: usize = 46;

fn mount(zip: Vec<u8>) -> Vfs {
    Vfs::new(ZipSource::from_bytes(zip).unwrap())
}

#[test]
fn an_unsafe_or_unsupported_entry_refuses_the_zip() {
    let two = || zipped(&[("a", "first"), ("b", "second")], stored());
    let mut with_link = ZipWriter::new(Cursor::new(Vec::new()));
    with_link.add_symlink("b", "a", stored()).unwrap();
    let mut miscounted = two();
    let end = miscounted.len() - 22;
    (miscounted[end + 8], miscounted[end + 10]) = (3, 3);

    for (zip, words) in [
        (zipped(&[("../up", "")], stored()), ["../up", "leaves the asset root"]),
        (zipped(&[("/abs", "")], stored()), ["/abs", "absolute"]),
        (zipped(&[("a", ""), ("a/b", "")], stored()), ["\"a\"", "both a file and a folder"]),
        (patched(two(), NAME, b"a"), ["\"a\"", "stored twice"]),
        (patched(two(), FLAGS, &[1]), ["\"b\"", "encrypted"]),
        (patched(two(), METHOD, &[93]), ["\"b\"", "ZSTD"]),
        (patched(two(), HEADER_OFFSET, &[0]), ["entry", "overlaps"]),
        (
            patched(zipped(&[("a", "x")], deflated()), LEN, &[0, 0, 0, 0x70]),
            ["\"a\"", "cannot hold"],
        ),
        (with_link.finish().unwrap().into_inner(), ["\"b\"", "symbolic link"]),
        (miscounted, ["declares 3", "holds 2"]),
    ] {
        assert_says(ZipSource::from_bytes(zip).unwrap_err(), &words);
    }
}

#[test]
fn names_from_windows_tools_and_empty_folders_work() {
    assert_eq!(
        mount(zipped(&[("dir\\", ""), ("dir\\a", "")], stored())).walk("").unwrap(),
        ["dir/a"]
    );
    assert_eq!(
        mount(patched(zipped(&[("cafe", "")], stored()), NAME, b"caf\x82")).files(""),
        ["café"]
    );
    assert_eq!(
        mount(zipped(&[("empty/", "")], stored())).stat("empty").unwrap().kind,
        Kind::Directory
    );
    assert!(mount(zipped(&[("", ""); 0], stored())).files("").is_empty());
}

#[test]
fn inflation_stops_at_the_declared_size_and_at_the_cap() {
    let zip = zipped(&[("zeros", vec![0; 100_000])], deflated());
    for (declared, word) in [(10_u32, "more"), (100_001, "less")] {
        let lying = mount(patched(zip.clone(), LEN, &declared.to_le_bytes()));
        assert_says(lying.read("zeros").unwrap_err(), &["zeros", word, "declared"]);
    }
    let capped = Vfs::new(ZipSource::from_bytes(zip).unwrap().max_inflated_len(99_999));
    assert_says(capped.read("zeros").unwrap_err(), &["zeros", "limit of 99999"]);
    assert_says(capped.read_into("zeros", &mut Vec::new()).unwrap_err(), &["limit of 99999"]);
    assert_eq!(capped.open("zeros").unwrap().read_to_end(&mut Vec::new()).unwrap(), 100_000);
}

#[test]
fn every_cut_is_refused_even_just_after_a_nested_zip() {
    let zip =
        zipped(&[("inner.zip", zipped(&[("inner", "x")], stored())), ("b", b"b".into())], stored());
    for len in 1..zip.len() {
        assert_says(ZipSource::from_bytes(zip[..len].to_vec()).unwrap_err(), &["cut off"]);
    }
}

#[test]
fn no_flipped_bit_gives_wrong_data_or_passes_verification_with_a_wrong_name() {
    let files = [("a.txt", "some text, some text, some text"), ("dir/b", "other")];
    for whole in [zipped(&files, stored()), zipped(&files, deflated().large_file(true))] {
        for bit in 0..whole.len() * 8 {
            let mut bytes = whole.clone();
            bytes[bit / 8] ^= 1 << (bit % 8);
            let Ok(zip) = ZipSource::from_bytes(bytes) else { continue };
            let is_verified = zip.verify().is_empty();
            let vfs = Vfs::new(zip);
            for (name, content) in files {
                match vfs.read(name) {
                    Ok(data) => assert_eq!(data, content, "bit {bit}"),
                    Err(error) => assert!(!is_verified, "bit {bit}: {error}"),
                }
            }
        }
    }
}

#[test]
fn a_path_of_thousands_of_folders_is_refused() {
    let nested = |levels: usize| zipped(&[(&*vec!["a"; levels].join("/"), "x")], stored());
    assert_eq!(mount(nested(128)).walk("").unwrap().len(), 1);
    for levels in [129, 30_000] {
        assert_says(ZipSource::from_bytes(nested(levels)).unwrap_err(), &["a/a/a", "128 levels"]);
    }
}
