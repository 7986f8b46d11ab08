//! The features `draco`, `meshopt`, `webp` and `basis`, on what each format's own encoder wrote.

use lysa_decode::gltf::{GltfOptions, Model};
use lysa_decode::image::Image;
use lysa_decode::{Bytes, Result};
use serde_json::json;

use crate::support::*;

fn load(file: Bytes, side_file: (&str, Bytes)) -> Result<Model> {
    Model::load(&files([("model.gltf", file), side_file]), "model.gltf", &GltfOptions::default())
}

/// The tetrahedron of `make.py`, whatever the order of its vertices and faces.
#[track_caller]
fn assert_is_tetrahedron(model: &Model) {
    let primitive = &model.scene.meshes[0].primitives[0];
    let corners = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 1.0]];
    let corner = |vertex: u32| {
        let position = primitive.positions[vertex as usize];
        let is_near = |corner: &[f32; 3]| (0..3).all(|at| (corner[at] - position[at]).abs() < 1e-3);
        corners.iter().position(is_near).unwrap() + 1
    };
    let face = |vertices: &[u32; 3]| {
        let mut face = vertices.map(corner);
        let lowest = (0..3).min_by_key(|&at| face[at]).unwrap();
        face.rotate_left(lowest);
        face
    };
    let mut faces: Vec<_> = primitive.indices.as_chunks().0.iter().map(face).collect();
    faces.sort();
    assert_eq!(faces, [[1, 2, 4], [1, 3, 2], [1, 4, 3], [2, 3, 4]]);
}

#[test]
fn draco_meshes_are_decoded() {
    let with_stream = |stream: Bytes| {
        let compressed = json!({"bufferView": 0, "attributes": {"POSITION": 0}});
        let gltf = json!({
            "asset": {"version": "2.0"},
            "extensionsRequired": ["KHR_draco_mesh_compression"],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{
                "attributes": {"POSITION": 0},
                "indices": 1,
                "extensions": {"KHR_draco_mesh_compression": compressed}
            }]}],
            "accessors": [
                {"componentType": 5126, "type": "VEC3", "count": 4},
                {"componentType": 5123, "type": "SCALAR", "count": 12}
            ],
            "bufferViews": [{"buffer": 0, "byteLength": stream.len()}],
            "buffers": [{"uri": "mesh.drc", "byteLength": stream.len()}]
        });
        load(json(gltf), ("mesh.drc", stream))
    };
    let stream = fixture("compressed/tetrahedron.drc");
    assert_is_tetrahedron(&with_stream(stream.clone()).unwrap());
    assert_eq!(with_stream(stream.slice(..30)).unwrap_err().asset(), Some("model.gltf"));
}

#[test]
fn meshopt_buffers_are_decoded() {
    let file = fixture("compressed/meshopt.glb");
    assert!(String::from_utf8_lossy(&file).contains("EXT_meshopt_compression"));
    assert_is_tetrahedron(&load(file, ("unused", Bytes::new())).unwrap());
}

/// The image of `make.py`, away from the edge between its halves.
#[track_caller]
fn assert_is_halves(image: &Image, tolerance: u8) {
    assert_eq!((image.width(), image.height()), (16, 16));
    for (x, expected) in [(1, [200, 40, 40, 255]), (14, [40, 40, 200, 128])] {
        let found = image.pixel(x, 9).unwrap();
        assert!((0..4).all(|at| found[at].abs_diff(expected[at]) <= tolerance), "{found:?}");
    }
}

#[test]
fn webp_and_basis_images_are_decoded() {
    for (name, tolerance) in
        [("lossless.webp", 0), ("lossy.webp", 6), ("uastc.ktx2", 1), ("etc1s.ktx2", 6)]
    {
        let file = fixture(&format!("compressed/{name}"));
        assert_is_halves(&Image::decode(&file).unwrap(), tolerance);
        assert_cuts_fail(&file, 7, |file| Image::decode(&file));
    }
}

#[test]
fn a_model_takes_the_image_that_an_extension_names() {
    for (extension, name) in
        [("EXT_texture_webp", "lossless.webp"), ("KHR_texture_basisu", "uastc.ktx2")]
    {
        let game = files(crate::model::triangle());
        let mut gltf: serde_json::Value =
            serde_json::from_slice(&game.read("ship/sail.gltf").unwrap()).unwrap();
        gltf["images"] = json!([gltf["images"][0], {"uri": name}]);
        gltf["textures"][0]["extensions"] = json!({extension: {"source": 1}});
        let game =
            with_file(&game, &format!("ship/{name}"), fixture(&format!("compressed/{name}")));
        let game = with_file(&game, "ship/sail.gltf", json(gltf));
        let model = Model::load(&game, "ship/sail.gltf", &GltfOptions::default()).unwrap();
        assert_is_halves(&model.images[0], 1);
    }
}
