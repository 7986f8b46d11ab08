//! What a model has besides its shape.

use std::f32::consts::FRAC_PI_4;

use lysa_gltf_import::{LightKind, OmissionKind, Projection, TextureContent};
use lysa_gltf_test_kit::{Gltf, PRIMITIVE, QUAD, json};

use crate::{omitted, read, read_bytes};

#[test]
fn material_extensions_come_with_their_defaults_and_textures() {
    let extensions = json!({
        "KHR_materials_volume": { "thicknessFactor": 2 },
        "KHR_materials_clearcoat": { "clearcoatNormalTexture": { "index": 1, "scale": 0.5, "texCoord": 1 } },
    });
    let gltf = (Gltf::quad().texture(b"unused").texture(b"coat"))
        .material(json!({ "extensions": extensions }))
        .set("extensionsRequired.0", "KHR_materials_volume");
    let scene = read(&gltf);
    let [coat, volume] = &scene.materials[0].extensions[..] else { panic!("there are two") };
    assert_eq!(coat.factor("clearcoatNormalTexture.scale"), Some(&[0.5][..]));
    let slot = coat.textures[0];
    assert_eq!((slot.content, slot.texture.uv_set), (TextureContent::Normal, 1));
    assert_eq!(scene.images[slot.texture.image].data.read().unwrap(), "coat");
    assert_eq!(volume.factor("thicknessFactor"), Some(&[2.0][..]));
    assert_eq!(volume.factor("attenuationColor"), Some(&[1.0; 3][..]));
    assert_eq!((volume.factor("attenuationDistance"), scene.omissions.len()), (None, 0));
}

#[test]
fn nodes_carry_cameras_lights_and_their_visibility() {
    let extensions = json!({
        "KHR_lights_punctual": { "light": 1 }, "KHR_node_visibility": { "visible": false },
    });
    let lights = json!([{ "type": "point" }, { "type": "spot", "name": "Torch", "range": 9 }]);
    let gltf = (Gltf::empty()
        .set("nodes", json!([{ "camera": 0 }, { "name": "Eye", "camera": 5 }])))
    .set("nodes.0.extensions", extensions)
    .set("cameras.0", json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 2 } }))
    .set("extensions.KHR_lights_punctual.lights", lights)
    .set("extensionsRequired.0", "KHR_node_visibility");
    let scene = read(&gltf);
    let fitted: Vec<_> = scene.nodes.iter().map(|n| (n.camera, n.light, n.visible)).collect();
    assert_eq!(fitted, [(Some(0), Some(0), false), (None, None, true)]);
    let endless =
        Projection::Perspective { y_fov: 1.0, aspect_ratio: None, z_near: 2.0, z_far: None };
    assert_eq!(scene.cameras[0].projection, endless);
    let [light] = &scene.lights[..] else { panic!("one is used") };
    assert_eq!((&*light.name, light.range, light.intensity), ("Torch", Some(9.0), 1.0));
    assert_eq!(light.kind, LightKind::Spot { inner_cone_angle: 0.0, outer_cone_angle: FRAC_PI_4 });
    assert_eq!((omitted(&scene, OmissionKind::Camera), scene.omissions.len()), (vec!["Eye"], 1));
}

#[test]
fn extras_are_kept_as_written_or_else_named() {
    let gltf = (Gltf::quad().material(json!({})))
        .channel((0, "scale"), "STEP", &[0.0], &[[1.0_f32; 3]])
        .set("scenes.0.nodes.0", 0);
    let owners = ["scenes.0", "nodes.0", "meshes.0", "materials.0", "animations.0", "asset"];
    let gltf = owners.iter().fold(gltf, |gltf, at| gltf.set(&format!("{at}.extras.of"), *at));
    let scene = read(&gltf);
    let kept = [
        &scene.extras,
        &scene.nodes[0].extras,
        &scene.meshes[0].extras,
        &scene.materials[0].extras,
        &scene.clips[0].extras,
    ];
    for (extras, owner) in kept.into_iter().zip(owners) {
        assert_eq!(*extras, format!(r#"{{"of":"{owner}"}}"#));
    }
    assert_eq!(omitted(&scene, OmissionKind::Extras), ["asset"]);

    let extras = r#"{"a":[],"b":null,"c":-1,"d":0.21291890726713458,"e":"","extras":{"f":2.0}}"#;
    let file = format!(r#"{{"asset":{{"version":"2.0"}},"nodes":[{{"extras":{extras}}}]}}"#);
    assert_eq!(read_bytes(file.into_bytes()).unwrap().nodes[0].extras, extras);
}

#[test]
fn every_list_of_morph_weights_fits_the_mesh() {
    let gltf = (Gltf::quad().set("meshes.0.primitives.1.attributes.POSITION", 0))
        .set(
            &format!("{PRIMITIVE}.targets"),
            json!([{ "POSITION": 0 }, { "NORMAL": 0, "TEXCOORD_0": 1 }]),
        )
        .set("meshes.0.extras.targetNames", json!(["Smile"]))
        .set("nodes.0.weights", json!([0.5, 0.25, 9]))
        .channel((0, "weights"), "LINEAR", &[0.0, 1.0], &[[0.0_f32], [1.0]]);
    let scene = read(&gltf);
    let mesh = &scene.meshes[0];
    assert_eq!((&*mesh.weights, &*scene.nodes[0].weights), (&[0.0; 2][..], &[0.5, 0.25][..]));
    assert_eq!(omitted(&scene, OmissionKind::Extras), ["meshes[0] (morphed attribute TEXCOORD_0)"]);
    assert_eq!(mesh.target_names, ["Smile", ""]);
    assert_eq!(mesh.primitives[0].targets[1].normals, QUAD);
    assert_eq!(mesh.primitives[1].targets.len(), 2);
    assert_eq!(scene.clips[0].channels[0].values, [0.0, 0.0, 1.0, 0.0]);
}
