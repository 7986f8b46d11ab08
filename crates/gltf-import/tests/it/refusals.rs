use lysa_gltf_import::{Options, check};
use lysa_gltf_test_kit::{Gltf, PRIMITIVE, assert_refused, json};

use crate::read_bytes;

#[track_caller]
fn refuse(gltf: Gltf, parts: &[&str]) {
    assert_refused(read_bytes(gltf.glb()), parts);
}

/// For a fault that shows without the data.
#[track_caller]
fn refuse_json(gltf: Gltf, parts: &[&str]) {
    assert_refused(check(gltf.glb(), &Options::default()), parts);
    refuse(gltf, parts);
}

#[test]
fn one_wrong_value_is_named_by_its_json_path() {
    let position = "meshes[0].primitives[0].attributes.POSITION";
    let cases = [
        ("asset.version", json!("1.0"), "asset.version", "glTF 1.0"),
        ("asset.version", json!("3.0"), "asset.version", "glTF 3.0"),
        ("asset.minVersion", json!("2.1"), "asset.minVersion", "2.1"),
        ("extensionsRequired.0", json!("ACME_warp"), "extensionsRequired", "ACME_warp"),
        ("meshes.0.primitives.0.attributes.POSITION", json!(9), position, "out of range"),
        ("meshes.0.primitives.0.attributes.POSITION", json!(1), position, "not 3"),
        ("meshes.0.primitives.0.material", json!(0), "primitives[0].material", "out of range"),
        ("meshes.0.primitives.0.mode", json!(7), "primitives[0].mode", "0 to 6"),
        ("nodes.0.mesh", json!(7), "nodes[0].mesh", "out of range"),
        ("accessors.0.count", json!(u64::MAX), "accessors[0]", "runs past"),
        ("accessors.1.count", json!(3), "attributes.TEXCOORD_0", "3 values for 4 positions"),
        ("accessors.2.count", json!(9), "accessors[2]", "runs past"),
        ("accessors.0.componentType", json!(1), "accessors[0].componentType", "not supported"),
        ("accessors.0.count", json!("four"), "accessors[0].count", "four"),
        ("bufferViews.0.byteStride", json!(8), "bufferViews[0].byteStride", "less than"),
        ("bufferViews.0.byteOffset", json!(u64::MAX), "bufferViews[0]", "run past"),
        ("nodes.0.children", json!([0]), "nodes[0].children", "cycle"),
        ("nodes", json!([{}, { "children": [0] }, { "children": [0] }]), "nodes[2]", "already"),
        ("nodes.0.scale", json!([1e39, 1, 1]), "nodes[0].scale", "finite"),
        ("nodes.0", json!([null, [99]]), "nodes[0]", "must be an object"),
        ("scenes.0.nodes", json!([4]), "scenes[0].nodes[0]", "out of range"),
        ("buffers.0.uri", json!("https://example.org/a.bin"), "buffers[0].uri", "address"),
        ("buffers.0.uri", json!("data:;base64,@"), "buffers[0].uri", "not base64"),
    ];
    for (path, value, json_path, cause) in cases {
        refuse_json(Gltf::quad().set(path, value), &[json_path, cause]);
    }
}

#[test]
fn data_that_could_mean_anything_is_refused() {
    refuse(Gltf::quad().indices(&[0_u8, 1, 4]), &["primitives[0].indices", "4 is out of range"]);
    refuse(Gltf::quad().indices(&[0.0_f32, 1.5, 2.0]), &["primitives[0].indices", "1.5"]);
    let positions = [[0.0; 3], [0.0, f32::NAN, 0.0], [1.0; 3]];
    refuse(Gltf::mesh(&positions), &["attributes.POSITION", "element 1 of accessors[0]", "NaN"]);
    let text = br#"{"asset":{"version":"2.0"},"nodes":[{"translation":[0,NaN,0]}]}"#;
    assert_refused(read_bytes(text.to_vec()), &["nodes[0].translation[1]", "NaN"]);
}

#[test]
fn a_cycle_through_a_root_of_the_scene_is_refused() {
    let nodes = json!([{}, {}, { "children": [3, 1] }, { "children": [2] }]);
    let gltf = Gltf::empty().set("nodes", nodes).set("scenes.0.nodes", json!([0, 2]));
    refuse_json(gltf, &["children", "cycle"]);
}

#[test]
fn data_that_is_cut_off_is_refused() {
    let gltf = Gltf::quad().texture(b"png").material(json!({ "normalTexture": { "index": 0 } }));
    refuse_json(gltf.set("bufferViews.3.byteLength", 99), &["bufferViews[3]", "run past"]);
    let mut short = Gltf::quad();
    short.bin.truncate(84);
    refuse_json(short, &["buffers[0].byteLength", "cut off", "84 of 92"]);
}

#[test]
fn channels_must_fit_their_nodes_and_keys() {
    let moved = |node, interpolation, times: [f32; 2]| {
        Gltf::quad().channel((node, "scale"), interpolation, &times, &[[1.0_f32; 3]; 2])
    };
    refuse_json(
        moved(5, "LINEAR", [0.0, 1.0]),
        &["animations[0].channels[0].target.node", "range"],
    );
    refuse_json(moved(0, "CUBICSPLINE", [0.0, 1.0]), &["samplers[0].output", "2 keys need 6"]);
    let tangents = Gltf::quad().channel((0, "scale"), "LINEAR", &[0.0, 1.0], &[[1.0_f32; 3]; 6]);
    refuse_json(tangents, &["samplers[0].output", "2 keys need 2"]);
    let no_sampler = moved(0, "STEP", [0.0, 1.0]).set("animations.0.channels.0.sampler", 1);
    refuse_json(no_sampler, &["channels[0].sampler", "range"]);
}

#[test]
fn a_skin_must_have_the_joints_that_have_weight() {
    let skinned = |weights: [f32; 4]| {
        (Gltf::quad()
            .attribute("JOINTS_0", &[[0_u8, 9, 0, 0]; 4])
            .attribute("WEIGHTS_0", &[weights; 4]))
        .set("skins.0.joints.0", 0)
        .set("nodes.0.skin", 0)
    };
    refuse(skinned([0.5, 0.5, 0.0, 0.0]), &["nodes[0].skin", "name 9"]);
    assert_eq!(crate::primitive(&skinned([1.0, 0.0, 0.0, 0.0])).influences[0].joints[0], [0; 4]);
}

#[test]
fn counts_that_nothing_stores_are_refused_before_they_are_allocated() {
    let blank = json!({ "componentType": 5126, "type": "VEC3", "count": 4_000_000_000_u64 });
    refuse(Gltf::quad().set("accessors.0", blank.clone()), &["accessors[0]", "limit"]);

    let indices = json!({ "bufferView": 2, "componentType": 5123 });
    let sparse = json!({ "count": 1, "indices": indices, "values": { "bufferView": 0 } });
    let gltf = Gltf::quad().set("accessors.0", blank.clone()).set("accessors.0.sparse", sparse);
    refuse(gltf, &["accessors[0]", "limit"]);

    let instanced = Gltf::quad()
        .set("accessors.3", blank)
        .set("accessors.3.count", 1_000_000)
        .set("nodes.0.extensions.EXT_mesh_gpu_instancing.attributes.TRANSLATION", 3);
    let nodes = vec![instanced.json["nodes"][0].clone(); 1000];
    refuse(
        instanced.set("nodes", nodes),
        &["nodes[1].extensions.EXT_mesh_gpu_instancing", "limit"],
    );

    let stream = json!({ "buffer": 0, "byteLength": 48, "byteStride": 12, "count": 9_000_000, "mode": "ATTRIBUTES" });
    let packed = Gltf::quad().set("bufferViews.0.extensions.EXT_meshopt_compression", stream);
    refuse(packed, &["bufferViews[0]", "meshopt"]);

    let draco = json!({ "bufferView": 0, "attributes": { "POSITION": 0 } });
    let packed =
        Gltf::quad().set(&format!("{PRIMITIVE}.extensions.KHR_draco_mesh_compression"), draco);
    refuse(packed, &["primitives[0].extensions.KHR_draco_mesh_compression", "damaged"]);
}

#[test]
fn one_accessor_cannot_be_multiplied_without_bound() {
    let gltf = Gltf::quad().indices(&[0_u8; 60_000]);
    let primitives = vec![gltf.json["meshes"][0]["primitives"][0].clone(); 2000];
    refuse(gltf.set("meshes.0.primitives", primitives), &["meshes[0].primitives[", "limit"]);
}

#[test]
fn what_is_not_a_whole_gltf_is_called_what_it_is() {
    let glb = Gltf::quad().glb();
    let json_end = glb.len() - Gltf::quad().bin.len() - 8;
    let cases = [
        (Vec::new(), "empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0".to_vec(), "Git LFS"),
        (b"BLENDER-v500".to_vec(), "not glTF"),
        (Gltf::quad().text()[..100].to_vec(), "cut off"),
        (glb[..json_end].to_vec(), "cut off"),
        (glb[..glb.len() - 4].to_vec(), "cut off"),
        ([&br#"{"extras":"#[..], &[b'['; 100_000]].concat(), "the limit is 128 levels"),
    ];
    for (file, cause) in cases {
        assert_refused(read_bytes(file), &[cause]);
    }
}
