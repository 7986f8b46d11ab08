use std::io::{Cursor, Read};

use ::zip::ZipWriter;
use lysa_vfs::{ArchiveSource, Kind, Vfs, ZipSource};

use crate::{assert_says, deflated, memory, stored, zipped};

/// Overwrites a field of the last record of the central directory.
fn patched(mut zip: Vec<u8>, field: usize, value: &[u8]) -> Vec<u8> {
    let record = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[record + field..][..value.len()].copy_from_slice(value);
    zip
}

const FLAGS: usize = 8;
const METHOD: usize = 10;
const LEN: usize = 24;
const ATTRIBUTES: usize = 38;
const HEADER_OFFSET: usize = 42;
const NAME: usize = 46;

fn mount(zip: Vec<u8>) -> Vfs {
    Vfs::new(ZipSource::from_bytes(zip).unwrap())
}

fn two() -> Vec<u8> {
    zipped(&[("a", "first"), ("b", "second")], stored())
}

#[test]
fn an_escaping_name_or_a_bomb_refuses_the_zip() {
    for (zip, words) in [
        (zipped(&[("../up", "")], stored()), ["../up", "leaves the asset root"]),
        (zipped(&[("/../up", "")], stored()), ["../up", "leaves the asset root"]),
        (zipped(&[("C:/up", "")], stored()), ["C:/up", "drive"]),
        (patched(two(), HEADER_OFFSET, &[0]), ["entry", "overlaps"]),
        (
            patched(zipped(&[("a", "x")], deflated()), LEN, &[0, 0, 0, 0x70]),
            ["\"a\"", "cannot hold"],
        ),
    ] {
        assert_says(ZipSource::from_bytes(zip).unwrap_err(), &words);
    }
}

#[test]
fn an_entry_that_cannot_be_read_is_named_and_spares_the_others() {
    let mut with_link =
        ZipWriter::new_append(Cursor::new(zipped(&[("a", "first")], stored()))).unwrap();
    with_link.add_symlink("b", "a", stored()).unwrap();
    let three = zipped(&[("a", "first"), ("b", "second"), ("c", "third")], stored());
    for (zip, cause) in [
        (patched(three, NAME, b"b"), "stored twice"),
        (patched(two(), FLAGS, &[1]), "encrypted"),
        (patched(two(), METHOD, &[6]), "IMPLODE"),
        (with_link.finish().unwrap().into_inner(), "symbolic link"),
    ] {
        let zip = ZipSource::from_bytes(zip).unwrap();
        assert_eq!(zip.verify().len(), 1);
        let vfs = Vfs::builder().layer("mod", zip).layer("base", memory(&[("b", "lower")])).build();
        assert_eq!(vfs.read("a").unwrap(), "first");
        assert_says(vfs.read("b").unwrap_err(), &["b: ", cause]);
        assert_says(vfs.open("b").unwrap_err(), &["b: ", cause]);
    }
}

#[test]
fn flaws_that_unzip_passes_over_refuse_nothing() {
    let counted = |count| {
        let mut zip = two();
        let end = zip.len() - 22;
        (zip[end + 8], zip[end + 10]) = (count, count);
        zip
    };
    let with = |first: (&str, &str)| zipped(&[first, ("a", "first"), ("b", "second")], stored());
    // Android's packager leaves a nameless header where it has deleted an entry.
    let mut after_a_gap = Cursor::new([b"PK\x03\x04", &[0; 26][..]].concat());
    after_a_gap.set_position(30);
    let mut after_a_gap = ZipWriter::new(after_a_gap);
    after_a_gap.merge_archive(::zip::ZipArchive::new(Cursor::new(two())).unwrap()).unwrap();

    for (flaw, zip, warning) in [
        ("a root entry", with(("/", "")), None),
        ("a dot entry", with(("./", "")), None),
        ("an entry without a name", with((".", "lost")), Some("names no file")),
        ("an equal twin", with(("./b", "second")), None),
        ("a deleted first entry", after_a_gap.finish().unwrap().into_inner(), None),
        ("a program in front", [b"MZ a game".into(), two()].concat(), None),
        ("bytes behind", [two(), vec![0; 100]].concat(), None),
        ("a stored entry's other length", patched(two(), LEN, &[0]), None),
        ("absolute names", zipped(&[("/a", "first"), ("/b", "second")], stored()), Some("with /")),
        ("a high count", counted(3), Some("declares 3 entries and holds 2")),
        ("a low count", counted(1), Some("declares 1")),
    ] {
        let zip = ArchiveSource::from_bytes(zip).expect(flaw);
        assert_eq!(zip.warnings().len(), usize::from(warning.is_some()), "{flaw}");
        assert_says(zip.warnings().concat(), warning.as_slice());
        let vfs = Vfs::new(zip);
        assert_eq!(vfs.walk("").unwrap(), ["a", "b"], "{flaw}");
        assert_eq!(["a", "b"].map(|name| vfs.read(name).unwrap()), ["first", "second"], "{flaw}");
    }
}

#[test]
fn a_folder_needs_no_slash() {
    let vfs = mount(zipped(&[("a", ""), ("a.txt", ""), ("a/b", "x")], stored()));
    assert_eq!(vfs.walk("").unwrap(), ["a.txt", "a/b"]);
    let by_attribute = mount(patched(zipped(&[("a", "")], stored()), ATTRIBUTES, &[0x10]));
    assert_eq!(by_attribute.stat("a").unwrap().kind, Kind::Directory);
}

#[test]
fn the_unicode_path_field_names_an_entry_unless_it_is_stale() {
    let code_page_866 = b"\xaa\xa0\xe0\xe2\xa0";
    for (crc, name) in [(crc32fast::hash(code_page_866), "карта"), (0, "¬áαΓá")] {
        let field = [&[1][..], &crc.to_le_bytes(), "карта".as_bytes()].concat();
        let mut options = stored().into_full_options();
        // The writer keeps the field's true number for itself.
        options.add_extra_field(0x7076, field, true).unwrap();
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        writer.start_file("karta", options).unwrap();
        let zip = writer.finish().unwrap().into_inner();
        let zip = patched(zip, NAME, &[&code_page_866[..], &[0x75]].concat());
        assert_eq!(mount(zip).files(""), [name]);
    }
}

#[test]
fn deflate64_is_read() {
    // Without long matches, it is the same as deflate.
    let zip = patched(zipped(&[("a", "one, two, one, two")], deflated()), METHOD, &[9]);
    assert_eq!(mount(zip).read("a").unwrap(), "one, two, one, two");
}

#[test]
fn the_rarer_methods_are_read_and_their_damage_is_noticed() {
    let text: String = (0..400).map(|line| format!("line {line}\n")).collect();
    for (name, whole) in [
        ("bzip2", &include_bytes!("../fixtures/bzip2.zip")[..]),
        ("LZMA", include_bytes!("../fixtures/lzma.zip")),
        ("LZMA without an end marker", include_bytes!("../fixtures/lzma-no-end.zip")),
        ("XZ", include_bytes!("../fixtures/xz.zip")),
        ("PPMd", include_bytes!("../fixtures/ppmd.zip")),
        #[cfg(feature = "zstd")]
        ("Zstandard", include_bytes!("../fixtures/zstd.zip")),
    ] {
        let vfs = mount(whole.into());
        assert_eq!(vfs.read("lines.txt").unwrap(), text, "{name}");
        assert_eq!(vfs.read("empty").unwrap(), "", "{name}");
        assert!(vfs.read("zeros").unwrap() == vec![0; 1 << 20], "{name}");
        for at in (0..whole.len()).step_by(3) {
            let mut bytes = whole.to_vec();
            bytes[at] ^= 1 << (at % 8);
            let read = ZipSource::from_bytes(bytes).and_then(|zip| Vfs::new(zip).read("lines.txt"));
            assert!(read.ok().is_none_or(|read| read == text), "{name}, byte {at}");
        }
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
