use lysa_decode::gltf::{GltfOptions, Model};
use lysa_decode::{Bytes, ErrorKind, Vfs};
use serde_json::json;

use crate::support::*;

const SAIL: &str = "ship/sail.gltf";

pub fn triangle() -> [(&'static str, Bytes); 3] {
    let gltf = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"name": "Sail", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "cloth%20%231.png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
            {"bufferView": 0, "componentType": 5126, "type": "VEC2", "count": 3}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "the%20sail.bin", "byteLength": 36}]
    });
    let positions = words(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0].map(f32::to_bits));
    [
        (SAIL, json(gltf)),
        ("ship/the sail.bin", positions.into()),
        ("ship/cloth #1.png", png(1, 1, |_, _| [9, 8, 7, 255])),
    ]
}

fn load(vfs: &Vfs) -> lysa_decode::Result<Model> {
    Model::load(vfs, SAIL, &GltfOptions::default())
}

#[test]
fn gltf_side_files_come_through_the_same_layers() {
    let model = load(&files(triangle())).unwrap();
    assert_eq!(model.scene.meshes[0].primitives[0].positions[2], [0.0, 2.0, 0.0]);
    assert_eq!(model.images[0].pixel(0, 0), Some([9, 8, 7, 255]));
    let modded = with_file(&files(triangle()), "ship/cloth #1.png", png(1, 1, |_, _| [1; 4]));
    assert_eq!(load(&modded).unwrap().images[0].pixel(0, 0), Some([1; 4]));
}

#[test]
fn a_gltf_image_that_is_listed_twice_is_decoded_once() {
    let mut gltf: serde_json::Value = serde_json::from_slice(&triangle()[0].1).unwrap();
    gltf["images"] = json!([gltf["images"][0], gltf["images"][0]]);
    gltf["textures"] = json!([{"source": 0}, {"source": 1}]);
    gltf["materials"][0]["normalTexture"] = json!({"index": 1});
    let images = load(&with_file(&files(triangle()), SAIL, json(gltf))).unwrap().images;
    assert_eq!(images[0].pixels().as_ptr(), images[1].pixels().as_ptr());
}

#[test]
fn gltf_errors_name_the_file_at_fault() {
    let game = files(triangle());
    assert_fails(load(&edited(&game, SAIL, "the%20", "a%20")), ErrorKind::NotFound, "a sail.bin");
    assert_fails(
        load(&edited(&game, SAIL, "the%20", "../../")),
        ErrorKind::Read,
        "leaves the asset root",
    );
    let cut = with_file(&game, "ship/cloth #1.png", triangle()[2].1.slice(..40));
    assert_fails(load(&cut), ErrorKind::Invalid, "ship/cloth #1.png, layer \"edit\": ");
    assert_fails(
        Model::load(&game, SAIL, &GltfOptions::default().scene("x")),
        ErrorKind::NotFound,
        "no scene",
    );
}

#[cfg(not(feature = "fbx"))]
#[test]
fn fbx_says_that_its_feature_is_off() {
    let result = lysa_decode::fbx::Model::load(&files([]), "arm.fbx", &Default::default());
    assert_fails(
        result,
        ErrorKind::FeatureOff,
        "arm.fbx: reading FBX needs lysa-decode's `fbx` feature",
    );
    assert_fails(
        lysa_decode::links::scan("arm.FBX", &fixture("arm.fbx")),
        ErrorKind::FeatureOff,
        "arm.FBX",
    );
}
