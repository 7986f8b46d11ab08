//! The importer, through its public API.

mod accessors;
mod damage;
mod files;
mod flaws;
mod refusals;
mod scenes;
mod whole;

use std::io::ErrorKind;

use lysa_gltf_import::{Error, OmissionKind, Options, Primitive, Scene, import};
use lysa_gltf_test_kit::Gltf;

fn read_bytes(file: Vec<u8>) -> Result<Scene, Error> {
    import(file, |_| Err(ErrorKind::NotFound.into()), &Options::default())
}

#[track_caller]
fn read(gltf: &Gltf) -> Scene {
    read_bytes(gltf.glb()).unwrap()
}

#[track_caller]
fn primitive(gltf: &Gltf) -> Primitive {
    read(gltf).meshes.remove(0).primitives.remove(0)
}

fn omitted(scene: &Scene, kind: OmissionKind) -> Vec<&str> {
    scene.omissions.iter().filter(|o| o.kind == kind).map(|o| o.item.as_str()).collect()
}
