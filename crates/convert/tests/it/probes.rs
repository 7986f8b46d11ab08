//! Small models that between them use every feature of the converter.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::DVec4;
use lysa_gltf_test_kit::{Gltf, PRIMITIVE, QUAD, QUAD_UVS, Value, flat_png, json};

use crate::shapes::{Ring, noise, sampled};

pub fn all() -> Vec<Gltf> {
    vec![Gltf::quad(), character(), room(), materials(), library(), rounded()]
}

/// A closed mesh and a clip in which every number can be rounded.
fn rounded() -> Gltf {
    let ring = Ring::new(0.3);
    let (times, places) = sampled(|time| noise::<3>(time / 20.0));
    let (_, turns) = sampled(|time| {
        DVec4::from(noise(time / 30.0).map(f64::from)).normalize().as_vec4().to_array()
    });
    (ring.rigged(4).attribute("COLOR_0", &ring.each(|n| noise::<3>(n).map(f32::abs))))
        .channel((1, "translation"), "LINEAR", &times, &places)
        .channel((2, "rotation"), "LINEAR", &times, &turns)
        .channel((3, "scale"), "CUBICSPLINE", &times[..4], &places[..12])
}

/// A creased, skinned, morphing and painted mesh without normals, and a clip with every curve.
pub fn character() -> Gltf {
    let roof = [[0.0_f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let turn = [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];
    let nodes = json!([
        { "name": "Body", "mesh": 0, "skin": 0, "weights": [0.5] },
        { "name": "rig:hip", "children": [2], "rotation": turn, "scale": [1, -2, 1] },
        { "name": "Knee", "translation": [0, 1, 0] },
        { "name": "Outside", "translation": [3, 0, 0] },
    ]);
    Gltf::mesh(&roof)
        .indices(&[0_u8, 1, 2, 0, 3, 1])
        .attribute("TEXCOORD_0", &QUAD_UVS)
        .attribute("TEXCOORD_1", &roof.map(|[x, y, _]| [x, y]))
        .attribute("COLOR_0", &roof)
        .attribute("JOINTS_0", &[[0_u8, 1, 0, 0]; 4])
        .attribute("WEIGHTS_0", &[[1.0_f32, 0.5, 0.0, 0.0]; 4])
        .attribute("JOINTS_1", &[[2_u8, 0, 0, 0]; 4])
        .attribute("WEIGHTS_1", &[[0.5_f32, 0.0, 0.0, 0.0]; 4])
        .data(&format!("{PRIMITIVE}.targets.0.POSITION"), &roof.map(|[x, ..]| [0.0, 0.0, x]))
        .set("meshes.0.extras.targetNames", ["Lift"])
        .set("nodes", nodes)
        .set("scenes.0.nodes", [0, 1])
        .set("skins.0", json!({ "name": "Rig", "joints": [1, 2, 3] }))
        .channel((1, "rotation"), "LINEAR", &[0.0, 0.2], &[turn, [0.0, 0.0, 0.0, 1.0]])
        .channel((2, "translation"), "CUBICSPLINE", &[0.1, 0.3], &[&roof[..], &roof[..2]].concat())
        .channel((2, "scale"), "STEP", &[-0.1, 0.1], &[[1.0_f32; 3], [2.0; 3]])
        .channel((0, "weights"), "LINEAR", &[0.0, 0.4], &[[0.0_f32], [1.0]])
        .set("animations.0.name", "Kick")
        .set("animations.0.extras", json!({ "loop": true }))
}

/// Mirrored, hidden, flattened and instanced nodes, with cameras, lights and custom properties.
pub fn room() -> Gltf {
    let lights = json!([
        { "type": "spot", "range": 9, "spot": { "outerConeAngle": 0.5 } },
        { "type": "directional", "color": [1, 0.5, 0], "intensity": 3 },
    ]);
    let cameras = json!([
        { "type": "perspective", "perspective": { "yfov": 1, "znear": 0.5 } },
        { "type": "orthographic", "orthographic": { "xmag": 2, "ymag": 3, "znear": 1, "zfar": 8 } },
    ]);
    let light = |index: usize| json!({ "KHR_lights_punctual": { "light": index } });
    let nodes = json!([
        { "name": "Reed", "mesh": 0 },
        { "name": "long ".repeat(20), "mesh": 0, "scale": [-1, 1, 1], "extras": { "hp": 3 } },
        { "name": "Collider", "mesh": 0, "extensions": { "KHR_node_visibility": { "visible": false } } },
        { "name": "Eye", "camera": 0, "extensions": light(0) },
        { "name": "Sun", "camera": 1, "extensions": light(1), "scale": [0, 1, 1] },
    ]);
    Gltf::quad()
        .attribute("COLOR_0", &[[0.5_f32, 0.25, 1.0]; 4])
        .set("nodes", nodes)
        .data("nodes.0.extensions.EXT_mesh_gpu_instancing.attributes.TRANSLATION", &QUAD[..2])
        .set(
            "scenes.0",
            json!({ "name": "Hall", "extras": { "fog": 1 }, "nodes": [0, 1, 2, 3, 4] }),
        )
        .set("cameras", cameras)
        .set("extensions.KHR_lights_punctual.lights", lights)
}

/// One mesh with a surface for each sort of material. Its images are flat and smaller than a block,
/// so they are stored as RGBA8 whatever the texture encoder does.
pub fn materials() -> Gltf {
    let (first, second) = (json!({ "index": 0 }), json!({ "index": 1, "texCoord": 1 }));
    let turned =
        json!({ "index": 0, "extensions": { "KHR_texture_transform": { "rotation": 1 } } });
    let tinted = json!({ "baseColorTexture": first, "baseColorFactor": [0.5, 1, 1, 0.75] });
    let glass = json!({ "transmissionFactor": 0.5, "transmissionTexture": first });
    let materials = vec![
        json!({
            "name": "Full",
            "pbrMetallicRoughness": { "baseColorTexture": turned, "metallicRoughnessTexture": first },
            "normalTexture": { "index": 1, "texCoord": 1, "scale": -2 },
            "occlusionTexture": { "index": 1, "texCoord": 1, "strength": 0.5 },
            "emissiveTexture": second,
            "emissiveFactor": [1, 0.5, 0],
            "extensions": {
                "KHR_materials_sheen": {
                    "sheenColorFactor": [1, 0.5, 0],
                    "sheenColorTexture": first,
                    "sheenRoughnessTexture": second,
                },
                "KHR_materials_clearcoat": { "clearcoatNormalTexture": first, "clearcoatTexture": first },
            },
        }),
        json!({ "pbrMetallicRoughness": tinted, "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true }),
        json!({ "pbrMetallicRoughness": tinted, "alphaMode": "BLEND" }),
        json!({ "pbrMetallicRoughness": tinted, "alphaMode": "BLEND", "extensions": { "KHR_materials_unlit": {} } }),
        json!({ "pbrMetallicRoughness": { "metallicFactor": 0 }, "extensions": { "KHR_materials_transmission": glass } }),
        json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": { "diffuseTexture": first, "specularFactor": [0.5, 0.5, 0] } } }),
        json!({ "emissiveFactor": [1, 1, 0], "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 3 } } }),
    ];
    let gltf = Gltf::quad()
        .attribute("TEXCOORD_1", &QUAD_UVS.map(|[u, v]| [v, u]))
        .texture(&flat_png(3, [200, 100, 50, 128]))
        .texture(&flat_png(3, [128, 128, 255, 64]))
        .set("textures.1.sampler", 0)
        .set("samplers.0", json!({ "magFilter": 9728, "wrapS": 33071 }));
    quads(gltf, materials)
}

/// Image files of one texel that glTF does not allow and viewers show, with their alpha. The colour
/// is (200, 100, 50). Pillow wrote them, and the PNG's `tRNS` then got a wrong checksum.
pub const ODD_IMAGES: [(&[u8], u8); 3] = [
    (
        b"BM\x3a\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\x01\0\0\0\x01\0\0\0\x01\0\x18\0\0\0\0\0\x04\0\
        \0\0\xc4\x0e\0\0\xc4\x0e\0\0\0\0\0\0\0\0\0\0\x32d\xc8\0",
        255,
    ),
    (
        b"GIF\x38\x37a\x01\0\x01\0\x81\0\0\xc8d\x32\0\0\0\0\0\0\0\0\0\x2c\0\0\0\0\x01\0\x01\0\0\
        \x08\x04\0\x01\x04\x04\0\x3b",
        255,
    ),
    (
        b"\x89PNG\x0d\x0a\x1a\x0a\0\0\0\x0dIHDR\0\0\0\x01\0\0\0\x01\x01\x03\0\0\0\x25\xdbV\xca\0\
        \0\0\x03PLTE\xc8d\x32\xf1\x80\x05\x01\0\0\0\x01tRNS\x80\xac\x5e\x5bF\0\0\0\x0aIDATx\x9c\
        c\x60\0\0\0\x02\0\x01H\xaf\xa4q\0\0\0\0IEND\xaeB\x60\x82",
        128,
    ),
];

pub fn blended(image: &[u8]) -> Gltf {
    let colour = json!({ "baseColorTexture": { "index": 0 } });
    Gltf::quad()
        .texture(image)
        .material(json!({ "pbrMetallicRoughness": colour, "alphaMode": "BLEND" }))
}

/// Meshes and no nodes.
fn library() -> Gltf {
    Gltf::quad().set("nodes", json!([])).set("meshes.0.name", "Plank")
}

/// A copy of the first primitive for each of `materials`, all in one mesh.
pub fn quads(gltf: Gltf, materials: Vec<Value>) -> Gltf {
    let quad = gltf.json["meshes"][0]["primitives"][0].clone();
    let gltf = gltf.set("meshes.0.primitives", vec![quad; materials.len()]);
    (0..materials.len())
        .fold(gltf, |gltf, index| gltf.set(&format!("meshes.0.primitives.{index}.material"), index))
        .set("materials", materials)
}
