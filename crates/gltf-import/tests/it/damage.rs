//! Seeded damage. Whatever is accepted must keep the scene's promises.

use std::fs;

use lysa_gltf_import::{Options, Scene, check};
use lysa_gltf_test_kit::{Gltf, PRIMITIVE, QUAD, Value, fixture, json};

use crate::{read, read_bytes};

fn rich() -> Gltf {
    Gltf::quad()
        .attribute("JOINTS_0", &[[0_u8; 4]; 4])
        .attribute("WEIGHTS_0", &[[0.25_f32; 4]; 4])
        .data(&format!("{PRIMITIVE}.targets.0.POSITION"), &QUAD)
        .data("nodes.0.extensions.EXT_mesh_gpu_instancing.attributes.SCALE", &QUAD)
        .data("skins.0.inverseBindMatrices", &[[1.0_f32; 16]])
        .set("skins.0.joints.0", 1)
        .set("nodes.0.skin", 0)
        .set("nodes.1.children.0", 0)
        .set("scenes.0.nodes.0", 1)
        .set("accessors.1.sparse.count", 2)
        .set("accessors.1.sparse.indices", json!({ "bufferView": 2, "componentType": 5123 }))
        .set("accessors.1.sparse.values.bufferView", 0)
        .texture(b"png")
        .set("textures.0.sampler", 0)
        .set("samplers.0.wrapS", 33071)
        .material(json!({ "normalTexture": { "index": 0 } }))
        .set("materials.0.extensions.KHR_materials_sheen.sheenColorTexture.index", 0)
        .set("nodes.1.camera", 0)
        .set("cameras.0.perspective.yfov", 1)
        .set("meshes.0.weights.0", 1)
        .channel((0, "weights"), "STEP", &[0.0], &[[1.0_f32]])
        .channel((1, "scale"), "LINEAR", &[0.0, 1.0], &[[1.0_f32; 3]; 2])
}

fn assert_sound(scene: &Scene) {
    for primitive in scene.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        let count = primitive.positions.len();
        assert!(
            primitive.indices.len() % 3 == 0
                && primitive.indices.iter().all(|&i| (i as usize) < count)
        );
        assert!(primitive.positions.as_flattened().iter().all(|number| number.is_finite()));
        assert!(primitive.uv_sets.iter().all(|set| set.is_empty() || set.len() == count));
        assert!(primitive.material.is_none_or(|material| material < scene.materials.len()));
    }
    for (index, node) in scene.nodes.iter().enumerate() {
        assert!(node.mesh.is_none_or(|mesh| mesh < scene.meshes.len()));
        assert!(node.camera.is_none_or(|camera| camera < scene.cameras.len()));
        assert!(node.skin.is_none_or(|skin| skin < scene.skins.len()));
        assert!(node.children.iter().all(|&child| scene.nodes[child].parent == Some(index)));
    }
}

fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
    match value {
        Value::Object(members) => {
            members.iter().for_each(|(key, v)| pointers(v, format!("{at}/{key}"), found))
        }
        Value::Array(items) => {
            (0..).zip(items).for_each(|(i, v)| pointers(v, format!("{at}/{i}"), found))
        }
        _ => {}
    }
    found.push(at);
}

#[test]
fn every_truncation_is_refused() {
    let glb = rich().glb();
    assert_sound(&read(&rich()));
    assert!((0..glb.len()).all(|length| read_bytes(glb[..length].to_vec()).is_err()));
}

#[test]
fn any_json_value_may_be_replaced_by_any_other() {
    let (gltf, mut places) = (rich(), Vec::new());
    pointers(&gltf.json, String::new(), &mut places);
    let strangers = json!([null, 0, 1, 3, -1, u32::MAX, u64::MAX, 1e39, "x", [], [9, 9, 9], {}]);
    for place in &places {
        for stranger in strangers.as_array().unwrap() {
            let mut damaged = gltf.clone();
            *damaged.json.pointer_mut(place).unwrap() = stranger.clone();
            let outcome = read_bytes(damaged.glb());
            outcome.iter().for_each(assert_sound);
            match (check(damaged.glb(), &Options::default()), outcome) {
                (Err(error), outcome) => assert!(outcome.is_err(), "{place}: {stranger}: {error}"),
                (Ok(()), Err(error)) => {
                    let message = error.to_string();
                    let needs_data =
                        ["index", "holds", "JOINTS"].map(|word| message.contains(word));
                    assert!(needs_data.contains(&true), "{place}: {stranger}: {message}");
                }
                (Ok(()), Ok(_)) => {}
            }
        }
    }
}

#[test]
fn any_byte_may_change_even_inside_a_compressed_stream() {
    let mut random = fastrand::Rng::with_seed(4);
    let compressed = ["transform-draco-webp", "gltfpack-meshopt-khr"];
    let compressed =
        compressed.map(|name| (fs::read(fixture(&format!("courtyard/{name}.glb"))).unwrap(), 30));
    for (file, rounds) in compressed.into_iter().chain([(rich().glb(), 500)]) {
        let json_end = 20 + u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
        for round in 0..rounds {
            let mut damaged = file.clone();
            let (start, changes) = if round % 4 == 0 { (0, 1) } else { (json_end + 8, 8) };
            for _ in 0..changes {
                damaged[random.usize(start..file.len())] = random.u8(..);
            }
            read_bytes(damaged).iter().for_each(assert_sound);
        }
    }
}

#[test]
fn a_file_may_lie_at_any_alignment() {
    for offset in 0..16 {
        let shifted = bytes::Bytes::from([vec![0; offset], rich().glb()].concat()).slice(offset..);
        let scene = lysa_gltf_import::import(shifted, |_| unreachable!(), &Default::default());
        assert_eq!(scene.unwrap().meshes[0].primitives[0].positions, QUAD);
    }
}
