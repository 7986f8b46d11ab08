//! Builds of framed packs, and of packs with Lysa's Zstandard records.

use std::io::{Read, Seek, SeekFrom};

use lysa_lazy_packs::Packs;
use lysa_rpack::{framed, later};
use lysa_vfs::Vfs;

use crate::support::{Build, Log, Packer, finish, lazy_build_with, log, shelve, theme};

const PACKERS: [Packer; 2] =
    [|files| framed::to_vec(files).unwrap(), |files| later::to_vec(files).unwrap()];

fn eager_build_with(pack: Packer) -> Build {
    Build::from([("game.rpack".into(), pack(&[("audio/theme.ogg", theme())]))])
}

#[test]
fn compressed_builds_load_lazy_or_eager_from_a_transport_or_a_folder() {
    for build in
        PACKERS.into_iter().flat_map(|pack| [lazy_build_with(pack), eager_build_with(pack)])
    {
        assert!(build.values().all(|file| file.len() < theme().len() / 10));
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in &build {
            std::fs::write(folder.path().join(name), bytes).unwrap();
        }
        for packs in [Packs::open(shelve(build)), Packs::open_folder(folder.path())] {
            let mut packs = packs.unwrap();
            packs.request("audio", log("audio")).unwrap();
            assert_eq!(finish(&mut packs, "audio"), ["audio ready"]);
            let vfs = Vfs::new(packs.source());
            assert!(vfs.read("audio/theme.ogg").unwrap() == theme());

            let (mut stream, mut end) = (vfs.open("audio/theme.ogg").unwrap(), Vec::new());
            stream.seek(SeekFrom::End(-9)).unwrap();
            stream.read_to_end(&mut end).unwrap();
            assert_eq!(end, theme()[theme().len() - 9..]);
        }
    }
}

#[test]
fn an_eager_build_which_no_hash_covers_serves_no_damaged_file() {
    for pack in PACKERS {
        let mut build = eager_build_with(pack);
        let file = build.get_mut("game.rpack").unwrap();
        let within_the_data = file.len() - 100;
        file[within_the_data] ^= 1;
        let packs = Packs::<Log>::open(shelve(build)).unwrap();
        let error = Vfs::new(packs.source()).read("audio/theme.ogg").unwrap_err();
        assert!(error.to_string().starts_with("audio/theme.ogg"), "{error}");
    }
}
