//! Flaws of real exporters that viewers pass over.

use lysa_gltf_import::{AlphaMode, OmissionKind, Options, Sampler, Scene, check};
use lysa_gltf_test_kit::{Gltf, PRIMITIVE, QUAD, QUAD_UVS, assert_near, json};

use crate::{omitted, read, read_bytes};

const NAN: f32 = f32::NAN;

/// Reads a file that `check` must pass too, with one note of a mend for each of `mended`.
#[track_caller]
fn take(gltf: &Gltf, mended: &[&str]) -> Scene {
    check(gltf.glb(), &Options::default()).unwrap();
    let scene = read(gltf);
    let notes = omitted(&scene, OmissionKind::Mended);
    let agree = notes.iter().zip(mended).all(|(note, part)| note.contains(part));
    assert!(agree && notes.len() == mended.len(), "{notes:?} is not {mended:?}");
    scene
}

fn skinned(weights: [f32; 4]) -> Gltf {
    (Gltf::quad().attribute("JOINTS_0", &[[0_u8, 1, 0, 0]; 4]))
        .attribute("WEIGHTS_0", &[weights; 4])
        .set("nodes", json!([{ "mesh": 0, "skin": 0 }, { "translation": [0, 3, 0] }, {}]))
        .set("skins.0.joints", json!([1, 2]))
}

#[test]
fn a_parent_outside_the_scene_does_not_move_its_root() {
    let gltf = (Gltf::quad().set("nodes.0.translation", json!([2, 0, 0])))
        .set("nodes.1", json!({ "children": [0], "translation": [0, 9, 0] }))
        .set("scenes.0.nodes.0", 0);
    let scene = take(&gltf, &["parent is not in the scene"]);
    assert_eq!((scene.nodes.len(), scene.nodes[0].parent, scene.omissions.len()), (1, None, 1));
    assert_eq!(scene.nodes[0].world[3], [2.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_node_that_is_listed_again_is_drawn_once_under_its_parent() {
    let gltf = (Gltf::quad().set("nodes.1", json!({ "children": [0, 0], "scale": [2, 2, 2] })))
        .set("scenes.0.nodes", json!([0, 1, 1]));
    let scene = take(&gltf, &["nodes[1].children[1]", "scenes[0].nodes"]);
    assert_eq!((&*scene.roots, &*scene.nodes[1].children), (&[1][..], &[0][..]));
    assert_eq!(scene.nodes[0].world[0][0], 2.0);
}

#[test]
fn nothing_that_the_scene_does_not_use_can_refuse_it() {
    let edits = [
        ("textures.0.source", json!(0)),
        ("materials.0", json!({ "normalTexture": { "index": 5 }, "alphaMode": 7 })),
        ("images.0", json!({ "bufferView": 99 })),
        ("accessors.3", json!({ "bufferView": 99 })),
        ("bufferViews.3", json!("gone")),
        ("buffers.1", json!({ "uri": 5 })),
        ("meshes.1.primitives.0.indices", json!(99)),
        ("skins.0.joints.0", json!(99)),
        ("scenes.1.nodes.0", json!(99)),
        ("nodes.1", json!({ "mesh": 99, "scale": [1e39, 0, 0] })),
        ("nodes.1.children", json!([1, 0])),
        ("meshes.0.primitives.0.attributes.COLOR_1", json!(99)),
        ("animations", json!({})),
    ];
    for (path, value) in edits {
        let gltf = Gltf::quad().set("scenes.0.nodes.0", 0).set(path, value);
        check(gltf.glb(), &Options::default()).unwrap();
        assert_eq!(read(&gltf).meshes[0].primitives[0].positions, QUAD, "{path}");
    }
}

#[test]
fn what_is_not_set_may_be_spelled_as_minus_one_or_as_empty() {
    let node = json!({ "mesh": 0, "skin": -1, "camera": -1, "matrix": [], "name": 7 });
    let gltf = (Gltf::quad().set("nodes.0", node).set("scene", -1))
        .set(&format!("{PRIMITIVE}.material"), -1)
        .set(&format!("{PRIMITIVE}.attributes.NORMAL"), -1)
        .set(&format!("{PRIMITIVE}.targets.0"), json!({ "POSITION": 0, "TANGENT": -1 }))
        .set("accessors.0.sparse", json!({ "count": 0 }))
        .set("buffers.0", json!({ "uri": "" }))
        .set("asset.version", 2.0);
    let scene = take(&gltf, &[]);
    assert_eq!((&*scene.nodes[0].name, scene.omissions.len()), ("7", 0));
    assert_eq!(scene.meshes[0].primitives[0].targets[0].positions, QUAD);
}

#[test]
fn an_empty_accessor_may_lie_anywhere() {
    let empty = json!({ "bufferView": 0, "byteOffset": 999, "count": 0, "type": "VEC3", "componentType": 5126 });
    let gltf = (Gltf::quad().set("accessors.3", empty))
        .set(&format!("{PRIMITIVE}.attributes.NORMAL"), 3)
        .set("meshes.0.primitives.1", json!({ "attributes": { "POSITION": 3 }, "indices": 2 }));
    let primitives = take(&gltf, &[]).meshes.remove(0).primitives;
    assert_eq!((primitives.len(), primitives[0].normals.len()), (1, 0));
}

#[test]
fn a_used_texture_whose_image_was_stripped_is_left_out_and_named() {
    let gltf = Gltf::quad().texture(b"png").material(json!({ "normalTexture": { "index": 0 } }));
    let edits = [
        ("images", json!([])),
        ("textures", json!([])),
        ("images.0", json!({})),
        ("images.0", json!({ "uri": "data:image/png;base64," })),
        ("bufferViews.3.byteLength", json!(0)),
    ];
    for (path, value) in edits {
        let scene = take(&gltf.clone().set(path, value), &[]);
        assert!(scene.materials[0].normal_texture.is_none() && scene.images.is_empty());
        assert_eq!(omitted(&scene, OmissionKind::Texture), ["materials[0]"]);
    }
}

#[test]
fn a_wrong_value_in_a_material_gives_way_to_what_was_meant_or_the_default() {
    let pbr = json!({ "baseColorFactor": [0.5, 0, 0], "metallicFactor": "0.25", "roughnessFactor": [] , "baseColorTexture": { "index": 0 }});
    let material = json!({ "pbrMetallicRoughness": pbr, "doubleSided": 1, "alphaMode": "blend", "emissiveFactor": "red" });
    let gltf = Gltf::quad().texture(b"png").material(material).set("textures.0.sampler", 3);
    let material =
        take(&gltf, &["baseColorFactor", "sampler", "emissiveFactor"]).materials.remove(0);
    assert_eq!((material.base_color, material.metallic), ([0.5, 0.0, 0.0, 1.0], 0.25));
    assert_eq!((material.alpha_mode, material.double_sided), (AlphaMode::Blend, true));
    assert_eq!(material.base_color_texture.unwrap().sampler, Sampler::default());
}

#[test]
fn attributes_that_are_not_finite_become_neutral() {
    let gltf = (Gltf::quad().attribute("TANGENT", &[[NAN, NAN, NAN, 1.0]; 4]))
        .attribute("NORMAL", &[[0.0, 0.0, 1.0], [f32::INFINITY; 3], [0.0; 3], [0.0; 3]])
        .attribute("TEXCOORD_0", &[[NAN, 0.5]; 4])
        .attribute("COLOR_0", &[[NAN; 3]; 4])
        .data(&format!("{PRIMITIVE}.targets.0.NORMAL"), &[[NAN; 3]; 4]);
    let mended = ["targets[0].NORMAL", "NORMAL: 1 of 4", "TANGENT", "TEXCOORD_0", "COLOR_0"];
    let primitive = take(&gltf, &mended).meshes.remove(0).primitives.remove(0);
    assert_eq!(primitive.normals[..2], [[0.0, 0.0, 1.0], [0.0; 3]]);
    assert_eq!((primitive.tangents[0], primitive.colors[0]), ([0.0; 4], [1.0; 4]));
    assert_eq!((primitive.uv_sets[0][0], primitive.targets[0].normals[0]), ([0.0; 2], [0.0; 3]));
}

#[test]
fn a_few_triangles_that_are_nowhere_are_dropped() {
    let positions = [[NAN; 3], QUAD[0], QUAD[1], QUAD[2], QUAD[3]];
    let gltf = Gltf::mesh(&positions).indices(&[1_u8, 2, 3, 0, 1, 2, 1, 3, 4]);
    let primitive = take(&gltf, &["1 of 3 triangles"]).meshes.remove(0).primitives.remove(0);
    assert_eq!((&*primitive.positions, &*primitive.indices), (&QUAD[..], &[0, 1, 2, 0, 2, 3][..]));
}

#[test]
fn attributes_may_be_wider_or_longer_than_needed() {
    let uvs = [0, 1, 2, 3, 0].map(|corner| [QUAD_UVS[corner][0], QUAD_UVS[corner][1], 9.0]);
    let gltf = Gltf::quad().attribute("TEXCOORD_0", &uvs).attribute("TANGENT", &QUAD);
    let primitive = take(&gltf, &["TANGENT", "5 values"]).meshes.remove(0).primitives.remove(0);
    assert_eq!((&*primitive.uv_sets[0], primitive.tangents.len()), (&QUAD_UVS[..], 0));
}

#[test]
fn too_few_normals_are_left_out() {
    let gltf = Gltf::quad().attribute("NORMAL", &[[0.0_f32, 0.0, 1.0]; 3]);
    let primitive = take(&gltf, &["3 values for 4"]).meshes.remove(0).primitives.remove(0);
    assert_eq!((primitive.positions.len(), primitive.normals.len()), (4, 0));
}

#[test]
fn values_after_the_last_key_are_ignored() {
    let values = [[1.0_f32; 3], [2.0; 3], [9.0; 3]];
    let gltf = Gltf::quad().channel((0, "scale"), "LINEAR", &[0.0, 1.0], &values);
    let scene = take(&gltf, &["3 values for 2 keys"]);
    assert_eq!(scene.clips[0].channels[0].values, values[..2].concat());
}

#[test]
fn indices_may_be_signed_or_floats_and_may_restart_a_strip() {
    let indices = |gltf: Gltf| take(&gltf, &[]).meshes.remove(0).primitives.remove(0).indices;
    assert_eq!(indices(Gltf::quad().indices(&[2_i16, 0, 1])), [2, 0, 1]);
    assert_eq!(indices(Gltf::quad().indices(&[2.0_f32, 0.0, 1.0])), [2, 0, 1]);
    let int = Gltf::quad().indices(&[2_u32, 0, 1]).set("accessors.3.componentType", 5124);
    assert_eq!(indices(int), [2, 0, 1]);
    let strips = Gltf::quad().indices(&[0_u8, 1, 2, 255, 0, 2, 3]);
    assert_eq!(indices(strips.set(&format!("{PRIMITIVE}.mode"), 5)), [0, 1, 2, 0, 2, 3]);
}

#[test]
fn skin_weights_are_scaled_to_one_over_all_their_sets() {
    let weights = |gltf: &Gltf, mended| {
        let sets = take(gltf, mended).meshes.remove(0).primitives.remove(0).influences;
        sets.iter().map(|set| set.weights[0]).collect::<Vec<_>>()
    };
    let scaled = &["do not add up to 1"][..];
    assert_near(
        weights(&skinned([1.0, 0.75, 0.0, 0.0]), scaled)[0],
        [4.0 / 7.0, 3.0 / 7.0, 0.0, 0.0],
    );
    assert_eq!(weights(&skinned([0.495, 0.495, -0.1, 0.0]), &[]), [[0.5, 0.5, 0.0, 0.0]]);
    let two = (skinned([1.0, 0.0, 0.0, 0.0]).attribute("JOINTS_1", &[[1_u8; 4]; 4]))
        .attribute("WEIGHTS_1", &[[0.25_f32; 4]; 4]);
    assert_eq!(weights(&two, scaled), [[0.5, 0.0, 0.0, 0.0], [0.125; 4]]);
}

#[test]
fn a_joint_without_a_finite_bind_pose_is_bound_where_it_stands() {
    let gltf = skinned([1.0, 0.0, 0.0, 0.0]).data("skins.0.inverseBindMatrices", &[[NAN; 16]; 2]);
    let scene = take(&gltf, &["inverseBindMatrices"]);
    assert_eq!(scene.skins[0].joints[0].inverse_bind[3], [0.0, -3.0, 0.0, 1.0]);
}

#[test]
fn a_skin_that_can_bend_nothing_is_dropped() {
    let no_joints = skinned([1.0; 4]).set("skins.0", json!({}));
    let no_influences = Gltf::quad().set("nodes.0.skin", 0).set("skins.0.joints.0", 0);
    for scene in [read(&no_joints), read(&no_influences)] {
        assert_eq!((scene.nodes[0].skin, scene.skins.len()), (None, 0));
    }
}

#[test]
fn keys_are_sorted_and_those_that_are_not_finite_dropped() {
    let values = [[2.0; 3], [NAN; 3], [1.0; 3]];
    let gltf = (Gltf::quad().channel((0, "scale"), "SMOOTH", &[2.0, 3.0, 1.0], &values)).channel(
        (0, "translation"),
        "STEP",
        &[],
        &[[0.0_f32; 3]; 0],
    );
    let scene = take(&gltf, &["taken as LINEAR", "1 of 3 keys", "sorted"]);
    let [channel] = &scene.clips[0].channels[..] else { panic!("one channel has keys") };
    assert_eq!(channel.times, [1.0, 2.0]);
    assert_eq!(channel.values, [1.0, 1.0, 1.0, 2.0, 2.0, 2.0]);
    assert_eq!(omitted(&scene, OmissionKind::Channel), ["animations[0]"]);
}

#[test]
fn null_in_a_transform_is_the_default() {
    let gltf = Gltf::quad().set("nodes.0.rotation", json!([null, null, null, null]));
    assert_eq!(take(&gltf, &["nodes[0].rotation"]).nodes[0].world[0], [1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_length_may_be_wrong_if_no_used_byte_is_missing() {
    let gltf = Gltf::quad().set("buffers.0.byteLength", 500).set("bufferViews.2.byteLength", 400);
    let scene = take(&gltf, &["buffers[0].byteLength", "bufferViews[2].byteLength"]);
    assert_eq!(scene.meshes[0].primitives[0].indices, [0, 1, 2, 0, 2, 3]);
    for length in [4, u32::MAX] {
        let mut glb = Gltf::quad().glb();
        glb[8..12].copy_from_slice(&length.to_le_bytes());
        let scene = read_bytes(glb).unwrap();
        assert_eq!(scene.meshes[0].primitives[0].positions, QUAD);
        assert!(omitted(&scene, OmissionKind::Mended)[0].contains("GLB header"));
    }
}

#[test]
fn a_glb_chunk_may_leave_its_padding_out_of_its_length() {
    let files = ["a", "ab"].map(|name| Gltf::quad().set("nodes.0.name", name));
    for gltf in files {
        let mut glb = gltf.glb();
        glb[12..16].copy_from_slice(&(gltf.text().len() as u32).to_le_bytes());
        assert_eq!(read_bytes(glb).unwrap().meshes[0].primitives[0].positions, QUAD);
    }
}

#[test]
fn literals_that_browsers_parse_are_taken() {
    let text = br#"{"asset": {"version": "2.0"},
        "nodes": [{"name": "\\ud83d \"1e999\" \ud83d\ude00\ud83d", "camera": 0}],
        "cameras": [{"perspective": {"yfov": 1, "znear": 1, "zfar": 1e99999}}]}"#;
    let scene = read_bytes(text.to_vec()).unwrap();
    assert_eq!(scene.nodes[0].name, "\\ud83d \"1e999\" \u{1f600}\u{fffd}");
    assert!(format!("{:?}", scene.cameras[0].projection).contains("z_far: None"));
}

#[test]
fn an_instance_that_is_nowhere_is_dropped() {
    let at = "nodes.0.extensions.EXT_mesh_gpu_instancing.attributes.TRANSLATION";
    let scene = take(&Gltf::quad().data(at, &[[NAN; 3], [2.0; 3]]), &["1 of 2 instances"]);
    assert_eq!(
        scene.nodes[0].instances.iter().map(|i| i.translation).collect::<Vec<_>>(),
        [[2.0; 3]]
    );
}

#[test]
fn joints_are_whole_numbers_even_if_flagged_as_normalised() {
    let gltf = skinned([0.5, 0.5, 0.0, 0.0]).set("accessors.3.normalized", true);
    assert_eq!(take(&gltf, &[]).meshes[0].primitives[0].influences[0].joints[0], [0, 1, 0, 0]);
}
