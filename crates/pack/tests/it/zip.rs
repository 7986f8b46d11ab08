//! Our zips, as the `zip` crate sees them.

use std::fs::File;
use std::io::{Cursor, Read};

use ::zip::{CompressionMethod, ZipArchive};
use lysa_pack::{Archive, Format, PackBuilder, pack_dir};
use lysa_vfs::{ZipSource, conformance};

use crate::{builder, folder};

#[test]
fn another_reader_gets_the_same_files() {
    for format in [Format::Zip, Format::StoredZip] {
        let (mut builder, mut output) = (PackBuilder::new(), Cursor::new(Vec::new()));
        for (name, content) in conformance::files() {
            builder.add_bytes(name, content);
        }
        builder.format(format).write_to(&mut output).unwrap();
        conformance::check(&ZipSource::from_bytes(output.get_ref().clone()).unwrap());

        let mut zip = ZipArchive::new(output).unwrap();
        assert_eq!(zip.len(), conformance::files().len());
        for (name, expected) in conformance::files() {
            let mut content = Vec::new();
            zip.by_name(name).unwrap().read_to_end(&mut content).unwrap();
            assert!(content == expected, "{name}");
        }
    }
}

#[test]
fn a_streaming_reader_needs_no_directory() {
    let files = [("a.txt", "deflated"), ("b.png", "stored"), ("empty", ""), ("é.ogg", "é")];
    let mut output = Cursor::new(Vec::new());
    builder(&files).format(Format::Zip).write_to(&mut output).unwrap();
    let mut stream = &output.get_ref()[..];
    for (name, content) in files {
        let entry = ::zip::read::read_zipfile_from_stream(&mut stream).unwrap().unwrap();
        assert_eq!(entry.name_raw(), name.as_bytes());
        assert_eq!(std::io::read_to_string(entry).unwrap(), content);
    }
}

#[test]
fn more_entries_than_16_bits_count_are_all_there() {
    let (mut builder, mut output) = (PackBuilder::new(), Cursor::new(Vec::new()));
    (0..0x10001).for_each(|number| _ = builder.add_bytes(format!("{number}"), ""));
    builder.format(Format::StoredZip).write_to(&mut output).unwrap();
    assert_eq!(ZipArchive::new(output).unwrap().len(), 0x10001);
}

#[test]
fn only_what_is_not_compressed_already_is_deflated() {
    let root =
        folder(&[("in/a.PNG", "x"), ("in/b.ogg", "x"), ("in/c.mp4", "x"), ("in/d.json", "x")]);
    let output = root.path().join("game.ZIP");
    pack_dir(root.path().join("in"), &output).unwrap();
    let mut zip = ZipArchive::new(File::open(output).unwrap()).unwrap();
    let is_deflated =
        [0, 1, 2, 3].map(|i| zip.by_index(i).unwrap().compression() == CompressionMethod::Deflated);
    assert_eq!(is_deflated, [false, false, false, true]);
    assert_eq!(zip.by_index(0).unwrap().last_modified().unwrap().year(), 1980);
}

#[test]
fn a_name_that_a_zip_would_change_is_refused() {
    let error =
        builder(&[("shots/12:30.png", "")]).format(Format::Zip).write_to(Cursor::new(Vec::new()));
    assert!(error.unwrap_err().to_string().contains("colon"));
}

#[test]
fn a_path_is_written_only_as_deep_as_it_can_be_read() {
    let [deepest, too_deep] = [127, 128].map(|folders| "a/".repeat(folders) + "b");
    let mut output = Cursor::new(Vec::new());
    builder(&[(&deepest, "")]).format(Format::Zip).write_to(&mut output).unwrap();
    lysa_vfs::ZipSource::from_bytes(output.into_inner()).unwrap();

    let error = builder(&[(&too_deep, "")]).format(Format::Zip).write_to(Cursor::new(Vec::new()));
    assert!(error.unwrap_err().to_string().contains("128 levels"));
}

#[test]
fn verification_names_the_damaged_entry() {
    let mut output = Cursor::new(Vec::new());
    builder(&[("a.png", "first"), ("b.png", "second")])
        .format(Format::Zip)
        .write_to(&mut output)
        .unwrap();
    let mut bytes = output.into_inner();
    let at = bytes.windows(6).position(|window| window == b"second").unwrap();
    bytes[at] ^= 4;
    let faults = Archive::from_bytes("test.zip", bytes).unwrap().verify().unwrap().faults;
    assert!(faults.len() == 1 && faults[0].starts_with("b.png: its data is damaged"), "{faults:?}");
}
