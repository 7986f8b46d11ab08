//! What Windows does differently, and a game must not notice. These run on every system.

use lysa_vfs::names::windows_fault;
use lysa_vfs::{DirSource, MemorySource, Vfs};

use crate::folder;

#[test]
fn devices_streams_and_aliases_are_recognised() {
    let devices = ["con", "NUL.txt", "aux .png", "com1.a.b", "LPT²", "conout$"];
    for name in devices.iter().chain(&["C:x", "a:b", ".. ", "a.", "a*", "\"a\"", "a\n"]) {
        assert!(windows_fault(name).is_some(), "{name:?}");
    }
    for name in ["console", "com0", "com10", "com", ".con", "a.con", " a b.txt", "木"] {
        assert_eq!(windows_fault(name), None, "{name:?}");
    }
}

#[test]
fn a_folder_serves_no_spelling_that_a_pack_would_miss() {
    let root = folder(&[("Levels/long name.json", "level")]);
    let vfs = Vfs::mount([&root]).unwrap();
    assert_eq!(vfs.read("Levels/long name.json").unwrap(), "level");
    for name in [
        "levels/long name.json",
        "Levels/Long Name.json",
        "Levels/long name.json.",
        "Levels/long name.json ",
        "Levels./long name.json",
        "Levels/long name.json::$DATA",
        "Levels/LONGNA~1.JSO",
    ] {
        assert_eq!(vfs.read_if_exists(name).unwrap(), None, "{name}");
    }
}

#[test]
fn a_folder_hides_no_packed_file_that_is_named_like_a_device() {
    let (root, names) = (folder(&[("sfx/step.wav", "")]), ["nul", "con.txt", "sfx/aux.wav", "a?"]);
    let vfs = Vfs::builder()
        .layer("loose", DirSource::new(&root).unwrap())
        .layer("packed", MemorySource::from_files(names.map(|name| (name, name))).unwrap())
        .build();
    for name in names {
        assert_eq!(vfs.read(name).unwrap(), name);
    }
}
