//! A layer that deletes from those below it.

use std::fs;

use lysa_vfs::{DirSource, Source, Vfs, source_from_bytes};

use crate::{assert_says, folder, memory, rpack, stored, zipped};

const BASE: [(&str, &str); 5] = [
    ("kept", "base"),
    ("levels/one", "base"),
    ("levels/two", "base"),
    ("old/deep/a", "base"),
    ("ui/gone", "base"),
];
const PATCH: [(&str, &str); 5] = [
    (".wh.old", ""),
    (".wh.ui", ""),
    ("levels/.wh.two", ""),
    ("levels/.wh.absent", ""),
    ("ui/new", "patch"),
];

fn over_base(patch: impl Source) -> Vfs {
    Vfs::builder().layer("patch", patch).layer("base", memory(&BASE)).build()
}

#[test]
fn every_kind_of_layer_deletes_files_and_folders() {
    let loose = folder(&PATCH);
    for vfs in [
        over_base(memory(&PATCH)),
        over_base(DirSource::new(&loose).unwrap()),
        over_base(source_from_bytes(rpack(&PATCH)).unwrap()),
        over_base(source_from_bytes(zipped(&PATCH, stored())).unwrap()),
        over_base(Vfs::new(memory(&PATCH))),
    ] {
        assert_eq!(vfs.walk("").unwrap(), ["kept", "levels/one", "ui/new"]);
        assert!(vfs.list("").unwrap().iter().map(|entry| &entry.path).eq(["kept", "levels", "ui"]));
        assert!(vfs.list("old").unwrap_err().is_not_found() && vfs.files("old/deep").is_empty());
        for name in ["levels/two", "old", "old/deep", "old/deep/a", "ui/gone"] {
            assert!(!vfs.exists(name).unwrap() && vfs.open(name).unwrap_err().is_not_found());
        }
        assert_says(vfs.read("old/deep/a").unwrap_err(), &[".wh.old deletes it", "in patch"]);
        assert_eq!(vfs.read("levels/twa").unwrap_err().suggestion(), None);
    }
}

#[test]
fn a_marker_spares_its_own_layer_and_those_above() {
    let vfs = Vfs::builder()
        .layer("mod", memory(&[("levels/two", "mod")]))
        .layer("patch", memory(&[("levels/.wh.two", ""), (".wh.kept", ""), ("kept", "patch")]))
        .layer("base", memory(&BASE))
        .build();
    assert_eq!(["levels/two", "kept"].map(|name| vfs.read(name).unwrap()), ["mod", "patch"]);
    assert_eq!(vfs.walk("").unwrap(), BASE.map(|(name, _)| name));
}

#[test]
fn a_watcher_is_told_where_a_marker_can_appear() {
    let root = folder(&[("levels/other", "")]);
    let vfs = over_base(DirSource::new(&root).unwrap());
    let places = vfs.deletion_paths("levels/one").unwrap();
    assert_eq!(places.len(), 2);
    for place in places {
        fs::write(&place, "").unwrap();
        assert!(!vfs.exists("levels/one").unwrap());
        assert!(vfs.deletion_paths("levels/one").unwrap().contains(&place));
        fs::remove_file(&place).unwrap();
        assert!(vfs.exists("levels/one").unwrap());
    }
}

#[test]
fn a_miss_for_a_model_points_to_its_cooked_form() {
    let cooked = [("props/coin.assets", ""), ("props/.wh.coin.glb", "")];
    let sources = memory(&[("props/coin.glb", "")]);
    let loose = Vfs::builder().layer("cooked", memory(&cooked)).layer("sources", sources).build();
    for vfs in [loose, Vfs::new(source_from_bytes(rpack(&cooked[..1])).unwrap())] {
        for name in ["props/coin.glb", "props/coin.GLTF"] {
            let error = vfs.read(name).unwrap_err();
            assert_eq!(error.suggestion(), Some("props/coin.assets"));
            assert_says(error, &["not found", "load props/coin.assets"]);
        }
    }
}
