//! Packs that stay on disk between runs.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use lysa_lazy_packs::{Catalog, Error, PackInfo, Packs, Transport};
use lysa_rpack::Layout;
use lysa_vfs::Vfs;

use crate::support::{Build, Log, finish, lazy_build, log, shelve, theme};

/// One run of a game that loads its audio. Gives the theme.
fn play(transport: impl Transport + 'static, folder: &Path) -> Vec<u8> {
    let mut packs = Packs::open_keeping(transport, folder).unwrap();
    packs.request("audio", log("audio")).unwrap();
    assert_eq!(finish(&mut packs, "audio"), ["audio ready"]);
    Vfs::new(packs.source()).read("audio/theme.ogg").unwrap().into()
}

/// The files that a run fetches. It must end with `expected` as its theme.
fn fetched(build: Build, folder: &Path, expected: &[u8]) -> Vec<String> {
    let shelf = shelve(build);
    assert!(play(shelf.clone(), folder) == expected);
    shelf.asked.take()
}

#[test]
fn a_second_run_fetches_only_the_catalog() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path().join("packs");
    assert_eq!(fetched(lazy_build(), &folder, &theme()), ["packs.json", "boot.data", "audio.data"]);
    assert_eq!(fetched(lazy_build(), &folder, &theme()), ["packs.json"]);
}

#[test]
fn a_damaged_or_cut_copy_is_fetched_again_and_replaced() {
    let folder = tempfile::tempdir().unwrap();
    play(shelve(lazy_build()), folder.path());
    let flip = |file: &mut Vec<u8>| *file.last_mut().unwrap() ^= 1;
    for spoil in [flip, |file: &mut Vec<u8>| file.truncate(9)] {
        for name in ["boot.data", "audio.data"] {
            let mut file = fs::read(folder.path().join(name)).unwrap();
            spoil(&mut file);
            fs::write(folder.path().join(name), file).unwrap();
            assert_eq!(fetched(lazy_build(), folder.path(), &theme()), ["packs.json", name]);
        }
        assert_eq!(fetched(lazy_build(), folder.path(), &theme()), ["packs.json"]);
    }
}

#[test]
fn a_new_build_replaces_what_changed_and_removes_what_is_gone() {
    let folder = tempfile::tempdir().unwrap();
    play(shelve(lazy_build()), folder.path());
    for name in ["castle.data", "saves.data"] {
        fs::write(folder.path().join(name), "kept").unwrap();
    }
    let (mut build, remix) = (lazy_build(), vec![7; theme().len()]);
    let audio = lysa_rpack::to_vec(&[("audio/theme.ogg", &remix)], Layout::Checked).unwrap();
    let boot = Catalog::parse(&build["packs.json"]).unwrap().packs()[0].clone();
    let info = PackInfo::measure("audio", &audio[..], vec!["audio/theme.ogg".into()]).unwrap();
    build.insert("packs.json".into(), Catalog::new(vec![boot, info]).unwrap().to_json().into());
    build.insert("audio.data".into(), audio);

    assert_eq!(fetched(build, folder.path(), &remix), ["packs.json", "audio.data"]);
    assert!(!folder.path().join("castle.data").exists());
    assert!(folder.path().join("saves.data").exists());
}

#[test]
fn a_game_that_has_run_before_starts_offline() {
    struct Offline;

    impl Transport for Offline {
        fn open(&mut self, _: &str) -> io::Result<Box<dyn Read>> {
            Err(io::ErrorKind::NetworkUnreachable.into())
        }

        fn start(&mut self, _: &PackInfo) -> io::Result<Box<dyn Read>> {
            self.open("")
        }
    }

    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(Packs::<Log>::open_keeping(Offline, folder.path()), Err(Error::Fetch { .. })));
    play(shelve(lazy_build()), folder.path());
    assert!(play(Offline, folder.path()) == theme());
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let error = Packs::<Log>::open_keeping(shelve(lazy_build()), file.path()).unwrap_err();
    assert!(
        error.to_string().starts_with(&format!("cannot keep packs in {}", file.path().display()))
    );
}
