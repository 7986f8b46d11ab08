//! `.assets` files of each version, through every loader that takes one.

use std::io::Cursor;
use std::sync::Arc;

use lysa_assets_format::IDENTITY;
use lysa_assets_format::model::Node;
use lysa_assets_format::write::{self, Writer};
use lysa_decode::manager::AssetManager;
use lysa_decode::model::ModelFile;
use lysa_decode::skap::Assets;
use lysa_decode::{Bytes, ErrorKind};

use crate::support::*;

const EXTRAS: &str = r#"{"health":3}"#;

/// One node, in version 1, in version 1 with a tail, and in version 2. Only the first lacks extras.
fn versions() -> [Bytes; 3] {
    let node = write::Node { name: "crate", mesh: None, transform: IDENTITY, children: &[] };
    let scene = write::Scene { nodes: vec![node], ..Default::default() };
    let nodes = vec![Node { name: "crate", extras: EXTRAS, ..Node::default() }].into();
    let model = write::Model { nodes, ..Default::default() };
    let out = || Cursor::new(Vec::new());
    [
        Writer::new(out(), &scene),
        Writer::with_model(out(), &scene, &model),
        Writer::version_2(out(), &model),
    ]
    .map(|writer| writer.unwrap().finish().unwrap().into_inner().into())
}

#[test]
fn every_version_gives_its_whole_model() {
    for (file, extras) in versions().into_iter().zip(["", EXTRAS, EXTRAS]) {
        let vfs = files([("crate.assets", file.clone())]);
        let manager = AssetManager::default();
        manager.set_source(Some(Arc::new(vfs.clone())));
        let loaded = manager.model("crate.assets").unwrap();
        assert_eq!(
            loaded.model().nodes.iter().map(|node| node.extras).collect::<Vec<_>>(),
            [extras]
        );
        assert_eq!(loaded.graph().find("crate"), Some(0));
        assert_eq!(Assets::from_sources(vfs).model("crate.assets").unwrap(), file);
    }
}

#[test]
fn names_what_is_wrong() {
    let load = |file: Bytes| ModelFile::load(&files([("a.assets", file)]), "a.assets");
    assert_fails(load("glTF".into()), ErrorKind::Invalid, "convert it with gltf2lysa");
    let mut newer = versions()[2].to_vec();
    newer[6] = 3;
    assert_fails(load(newer.into()), ErrorKind::Unsupported, "a.assets");
    for file in versions() {
        assert_cuts_fail(&file, 1, ModelFile::decode);
        assert_survives_damage(&file, 100, ModelFile::decode);
    }
}
