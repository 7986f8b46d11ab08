//! FBX models, which ufbx parses and we convert, and their links.

#![no_main]

use lysa_decode::fbx::{FbxOptions, Model};
use lysa_decode::links;
use lysa_fuzz::{bytes, ok};
use lysa_vfs::{MemorySource, Vfs};

lysa_fuzz::target!(|data: &[u8]| {
    ok(links::scan("main.fbx", &bytes(data)));
    let vfs = Vfs::new(MemorySource::from_files([("main.fbx", bytes(data))]).unwrap());
    ok(Model::load(&vfs, "main.fbx", &FbxOptions::default().allow_missing_textures(true)));
});
