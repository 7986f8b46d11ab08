use std::fmt::Write;
use std::fs;

use crate::tree::names_in;
use crate::{EXPECTED, FORMATS, GOLDEN, assets, generate, hex_dump, layout, root, rpack, skap};

/// Each frozen folder, with the CRC-32 of its names and files. Add to this list; never change it.
const FROZEN: [(&str, u32); 1] = [("0.1", 0xde56_fc12)];

fn assert_snapshot(name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(root().join("fixtures/contract/snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

#[test]
fn snapshot_of_layouts() {
    let mut text = String::new();
    for record in layout::all() {
        writeln!(text, "\n{}, {} bytes", record.name, record.size).unwrap();
        for field in record.fields {
            writeln!(text, "{:6} {:4}  {}", field.offset, field.size, field.declaration()).unwrap();
        }
    }
    assert_snapshot("layouts", &text);
}

#[test]
fn snapshot_of_hex_dumps() {
    assert_snapshot("small.assets", &hex_dump::of_assets(&assets::small().unwrap()));
    assert_snapshot("checked.rpack", &hex_dump::of_rpack(&rpack::checked().unwrap()));
    assert_snapshot("small.skap", &hex_dump::of_skap(&skap::small().unwrap()));
}

#[test]
fn the_committed_files_are_the_generated_ones() {
    let drift = generate().unwrap().drift(root()).unwrap();
    assert!(drift.is_empty(), "run `cargo xtask fixtures`; out of date: {drift:?}");
}

#[test]
fn a_changed_missing_or_stray_file_is_drift_until_regenerated() {
    let (tree, folder) = (generate().unwrap(), tempfile::tempdir().unwrap());
    tree.write(folder.path()).unwrap();
    let paths = ["empty.rpack", "small.skap", "stray"].map(|name| format!("{GOLDEN}/{name}"));
    fs::write(folder.path().join(&paths[0]), "changed").unwrap();
    fs::rename(folder.path().join(&paths[1]), folder.path().join(&paths[2])).unwrap();
    assert_eq!(tree.drift(folder.path()).unwrap(), paths);
    assert_eq!(tree.write(folder.path()).unwrap(), 3);
    assert!(tree.drift(folder.path()).unwrap().is_empty());
}

#[test]
fn files_from_every_release_still_read_the_same() {
    let frozen = root().join("fixtures/contract/frozen");
    assert_eq!(names_in(&frozen).unwrap(), FROZEN.map(|(release, _)| release));
    for (release, checksum) in FROZEN {
        let read = |name: &str| fs::read(frozen.join(release).join(name)).unwrap();
        let mut crc = crc32fast::Hasher::new();
        for name in names_in(&frozen.join(release)).unwrap() {
            crc.update(&[name.as_bytes(), &read(&name)].concat());
            let Some(file) = name.strip_suffix(EXPECTED) else { continue };
            let format = FORMATS.iter().find(|format| file.ends_with(format.suffix)).unwrap();
            let expected: serde_json::Value = serde_json::from_slice(&read(&name)).unwrap();
            assert_eq!(format.outcome(&read(file)), expected, "{release}/{file}");
        }
        assert_eq!(crc.finalize(), checksum, "the frozen files of {release} were changed");
    }
}
