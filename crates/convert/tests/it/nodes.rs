use glam::Vec3;
use lysa_assets_format::CullMode;
use lysa_convert::LossKind;
use lysa_gltf_test_kit::{Gltf, PRIMITIVE, QUAD, Value, assert_near, flat_png, json};

use crate::{Output, convert};

fn cull_modes(output: &Output, nodes: &[usize]) -> Vec<CullMode> {
    nodes.iter().map(|&node| output.material_of(&output.surfaces_of(node)[0]).cull_mode).collect()
}

#[test]
fn mirrored_nodes_cull_the_front_and_those_that_flip_cull_nothing() {
    let gltf = Gltf::quad().material(json!({})).set(
        "nodes",
        json!([
            { "mesh": 0 },
            { "mesh": 0, "scale": [-1, 1, 1], "children": [2, 3] },
            { "mesh": 0 },
            { "mesh": 0, "scale": [1, -1, 1] },
        ]),
    );
    let output = convert(&gltf);
    assert_eq!(
        cull_modes(&output, &[0, 1, 2, 3]),
        [CullMode::Back, CullMode::Front, CullMode::Front, CullMode::Back]
    );
    assert_eq!(output.pack().meshes().len(), 2);

    let flipping =
        gltf.clone().channel((0, "scale"), "STEP", &[0.0, 1.0], &[[1.0_f32; 3], [-1.0; 3]]);
    assert_eq!(cull_modes(&convert(&flipping), &[0]), [CullMode::None]);
    assert_eq!(convert(&gltf.set("materials.0.doubleSided", true)).pack().meshes().len(), 1);
}

#[test]
fn hidden_nodes_and_those_below_them_draw_nothing() {
    let hidden = json!({ "KHR_node_visibility": { "visible": false } });
    let nodes = json!([
        { "mesh": 0 },
        { "name": "Collider", "mesh": 0, "extensions": hidden, "children": [2] },
        { "mesh": 0, "extensions": { "KHR_node_visibility": { "visible": true } } },
    ]);
    let gltf = Gltf::quad().set("nodes", nodes).set("extensionsRequired", ["KHR_node_visibility"]);
    let output = convert(&gltf);
    assert_eq!(Vec::from_iter(output.pack().nodes().map(|n| n.mesh())), [Some(0), None, None]);
    let item = "KHR_node_visibility in Collider (it gets no meshes)";
    assert_eq!(output.lost(LossKind::Extensions), [item]);
}

#[test]
fn each_cull_and_transparency_mode_gets_a_mesh_and_a_node_of_its_own() {
    let materials = json!([
        { "alphaMode": "BLEND" }, {}, { "doubleSided": true }, { "alphaMode": "MASK" }, {},
    ]);
    let primitives = (0..5).map(|m| json!({ "attributes": { "POSITION": 0 }, "material": m }));
    let gltf = Gltf::mesh(&QUAD[..3])
        .set("materials", materials)
        .set("meshes.0.primitives", Value::from_iter(primitives))
        .set(
            "nodes",
            json!([{ "name": "Car", "mesh": 0, "translation": [1, 2, 3] }, { "mesh": 0 }]),
        );
    let output = convert(&gltf);
    let materials =
        |node| Vec::from_iter(output.surfaces_of(node).iter().flat_map(|s| s.material()));
    assert_eq!([0, 2, 3].map(materials), [vec![1, 4], vec![2], vec![3, 0]]);
    assert_eq!(output.node_names(), ["Car", "", "Car_part2", "Car_part3", "_part2", "_part3"]);
    assert_eq!(output.worlds(None)[3], output.worlds(None)[0]);
    assert_eq!((output.pack().meshes().len(), &output.report.losses[..]), (3, &[][..]));
}

#[test]
fn a_matrix_that_shears_or_flattens_is_kept_as_it_is() {
    let matrix = [1.0, 0.0, 0.0, 0.0, 0.5, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 1.0];
    assert_eq!(
        convert(&Gltf::quad().set("nodes.0.matrix", matrix)).worlds(None)[0].to_cols_array(),
        matrix
    );
}

#[test]
fn gpu_instances_become_children_that_share_the_mesh() {
    let attributes = "nodes.0.extensions.EXT_mesh_gpu_instancing.attributes";
    let gltf = Gltf::quad()
        .set("nodes.0", json!({ "name": "Reed", "mesh": 0, "scale": [2, 2, 2] }))
        .data(&format!("{attributes}.TRANSLATION"), &[[1.0_f32, 0.0, 0.0], [0.0, 3.0, 0.0]])
        .data(&format!("{attributes}.ROTATION"), &[[0.0_f32, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 0.0]]);
    let output = convert(&gltf);
    assert_eq!(output.node_names(), ["Reed", "Reed_0", "Reed_1"]);
    assert_eq!(
        output.pack().nodes().map(|node| node.mesh()).collect::<Vec<_>>(),
        [None, Some(0), Some(0)]
    );
    assert_near(output.worlds(None)[2].transform_point3(Vec3::X).into(), [-2.0, 6.0, 0.0]);
}

#[test]
fn a_file_without_nodes_becomes_a_mesh_library() {
    let gltf = Gltf::quad().set("nodes", json!([])).set("meshes.0.name", "Plank");
    let twin = gltf.json["meshes"][0].clone();
    let output = convert(&gltf.set("meshes.1", twin).set("meshes.1.name", "Beam"));
    let meshes: Vec<_> =
        output.pack().meshes().map(|mesh| (mesh.name(), mesh.vertex_count())).collect();
    assert_eq!(meshes, [("Plank", 4), ("Beam", 4)]);
    assert_eq!((output.pack().nodes().len(), output.report.losses.len()), (0, 0));
}

#[test]
fn a_chain_of_100_000_nodes_needs_no_stack() {
    const DEPTH: usize = 100_000;
    let gltf = Gltf::quad().channel((DEPTH, "scale"), "STEP", &[0.0], &[[2.0_f32; 3]]);
    let links = (1..=DEPTH).map(|child| json!({ "children": [child] }));
    let output = convert(&gltf.set("nodes", Value::from_iter(links.chain([json!({ "mesh": 0 })]))));
    assert_eq!(output.pack().nodes().len(), DEPTH + 1);
}

fn named(names: &[&str]) -> Gltf {
    Gltf::empty().set("nodes", Value::from_iter(names.iter().map(|name| json!({ "name": name }))))
}

#[test]
fn long_names_are_cut_between_characters_and_stay_apart() {
    let stem = "é".repeat(31);
    let output = convert(&named(&[&format!("{stem}éa"), &format!("{stem}éb"), &stem, "a\0b"]));
    let shorter = "é".repeat(30);
    assert_eq!(
        output.node_names(),
        [&format!("{shorter}~2"), &format!("{shorter}~3"), &stem, "a_b"]
    );
    assert_eq!(output.lost(LossKind::Names).len(), 3);
}

#[test]
fn names_are_held_to_lysas_path_rules_only_along_animated_paths() {
    let gltf = named(&["", "rig:a/b", "leg", "leg", "x/y", "x/y", ""])
        .set("nodes.0.children", [1])
        .set("nodes.1.children", [2, 3])
        .channel((3, "scale"), "STEP", &[0.0], &[[2.0_f32; 3]]);
    let output = convert(&gltf);
    assert_eq!(output.node_names(), ["0", "rig_a_b", "leg", "leg~2", "x/y", "x/y", ""]);
    assert_eq!(
        output.lost(LossKind::Names),
        ["node \"rig:a/b\" to \"rig_a_b\"", "node \"leg\" to \"leg~2\""]
    );
}

#[test]
fn everything_that_is_dropped_or_that_lysa_will_not_show_is_named() {
    let gltf = Gltf::quad()
        .attribute("COLOR_0", &QUAD)
        .attribute("TEXCOORD_1", &[[0.5_f32; 2]; 4])
        .set(&format!("{PRIMITIVE}.targets.0.POSITION"), 0)
        .set("meshes.0.name", "Hull")
        .set("meshes.0.primitives.1", json!({ "attributes": { "POSITION": 0 }, "mode": 0 }))
        .set("meshes.0.primitives.2", json!({ "attributes": { "NORMAL": 0 } }))
        .texture(&flat_png(130, [9; 4]))
        .set("images.0.name", "Grime")
        .material(json!({ "name": "Paint", "occlusionTexture": { "index": 0 }, "normalTexture": { "index": 0 } }))
        .set("materials.0.extensions.KHR_materials_sheen", json!({}))
        .set("nodes.1", json!({ "name": "Eye", "camera": 0, "extras": { "hp": 3 } }))
        .set("nodes.2", json!({ "name": "Sun", "extensions": { "KHR_lights_punctual": { "light": 0 } } }))
        .set("cameras.0", json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 1 } }))
        .set("extensions.KHR_lights_punctual.lights.0.type", "point")
        .set("scenes", json!([{ "nodes": [0, 1, 2] }, { "name": "Night", "nodes": [1] }]));
    let losses = convert(&gltf).report.losses;
    let losses: Vec<_> = losses
        .iter()
        .map(|loss| {
            format!(
                "{}{}: {}",
                if loss.kept { "" } else { "lost " },
                loss.kind,
                loss.items.join(", ")
            )
        })
        .collect();
    let expected = [
        "morph-targets: Hull",
        "vertex-colors: Hull",
        "occlusion: Paint",
        "uv-sets: Hull",
        "lost points-lines: Hull",
        "lost empty-primitives: Hull",
        "cameras: Eye",
        "lights: Sun",
        "extras: Eye",
        "lost scenes: scene Night",
        "lost resampled: Grime (130x130 to 132x132)",
        "extensions: KHR_materials_sheen in Paint",
    ];
    assert_eq!(losses, expected);
}
