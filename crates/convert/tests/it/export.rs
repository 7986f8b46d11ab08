//! Round trips: what the importer reads from an export is what it read from the source.

use std::fs;
use std::io::Cursor;

use glam::{Mat4, Quat};
use lysa_assets_format::model::{self, Surface};
use lysa_assets_format::write::{self, Writer};
use lysa_convert::{Options, Target, export};
use lysa_gltf_import::{Scene, Transform, import};
use lysa_gltf_test_kit::{
    Gltf, PRIMITIVE, QUAD, QUAD_UVS, assert_near, assert_refused, fixture, flat_png, json,
};

use crate::{convert, convert_bytes};

fn read(glb: Vec<u8>) -> Scene {
    import(glb, |_| unreachable!(), &Default::default()).unwrap()
}

/// The importer must find nothing to mend or leave out.
fn exported(assets: &[u8]) -> Scene {
    let export = export(assets).unwrap();
    assert_eq!(export.warnings, [""; 0]);
    let scene = read(export.glb);
    assert_eq!(scene.omissions, []);
    scene
}

/// Calls `compare` with the source and its export, for each target.
fn round_trip(glb: &[u8], compare: impl Fn(&Scene, &Scene)) {
    for &target in Target::ALL {
        let mut options = Options::default();
        (options.target, options.max_size) = (target, Some(12));
        let assets = convert_bytes(glb.to_vec(), &options).unwrap().bytes;
        compare(&read(glb.to_vec()), &exported(&assets));
    }
}

/// An attribute at each corner of the first primitive, in an order that no target changes.
fn by_corner<T: Copy>(scene: &Scene, values: &[T]) -> Vec<T> {
    let primitive = &scene.meshes[0].primitives[0];
    let mut corners = primitive.indices.clone();
    corners.sort_by_key(|&at| primitive.positions[at as usize].map(|x| x.round() as i32));
    corners.iter().map(|&at| values[at as usize]).collect()
}

#[test]
fn the_courtyard_keeps_its_tree_fittings_skin_and_clips() {
    let glb = fs::read(fixture("courtyard/camera-light-extras.glb")).unwrap();
    round_trip(&glb, |source, copy| {
        assert_eq!((&source.cameras, &source.lights), (&copy.cameras, &copy.lights));
        assert_eq!((source.lights.len(), source.nodes.len()), (1, copy.nodes.len()));
        for (a, b) in source.nodes.iter().zip(&copy.nodes) {
            assert_eq!((&a.name, &a.extras, a.parent), (&b.name, &b.extras, b.parent));
            assert_eq!((a.skin, a.camera, a.light), (b.skin, b.camera, b.light));
            (0..4).for_each(|column| assert_near(b.world[column], a.world[column]));
        }
        let joints = |scene: &Scene| -> Vec<_> {
            scene.skins[0].joints.iter().map(|joint| (joint.node, joint.inverse_bind)).collect()
        };
        assert_eq!(joints(source), joints(copy));
        let tracks = |scene: &Scene| -> Vec<_> {
            let all = scene.clips.iter().flat_map(|c| c.channels.iter().map(move |t| (c, t)));
            all.map(|(clip, t)| (clip.name.clone(), t.node, t.property, t.interpolation)).collect()
        };
        assert_eq!(tracks(source), tracks(copy));
    });
}

#[test]
fn vertices_keep_their_colours_uv_sets_joints_and_morphs() {
    let colors = QUAD.map(|[x, y, _]| [x, y, 1.0, 1.0]);
    let gltf = (Gltf::quad().attribute("COLOR_0", &colors))
        .attribute("TEXCOORD_1", &QUAD_UVS.map(|[u, v]| [v, u]))
        .attribute("JOINTS_0", &[[1_u8, 0, 0, 0]; 4])
        .attribute("WEIGHTS_0", &[[1.0_f32, 0.0, 0.0, 0.0]; 4])
        .data(&format!("{PRIMITIVE}.targets.1.POSITION"), &QUAD)
        .set("meshes.0.weights", json!([0, 0.5]))
        .set("meshes.0.extras.targetNames", json!(["Idle", "Grow"]))
        .set("nodes", json!([{ "mesh": 0, "skin": 0 }, {}, {}]))
        .set("skins.0.joints", json!([1, 2]))
        .channel((0, "weights"), "CUBICSPLINE", &[0.0, 2.0], &[[0.5_f32]; 12]);
    round_trip(&gltf.glb(), |source, copy| {
        let attributes = |scene: &Scene| {
            let of = &scene.meshes[0].primitives[0];
            let bent = (by_corner(scene, &of.influences[0].joints), of.targets.len());
            let painted = (by_corner(scene, &of.colors), by_corner(scene, &of.uv_sets[1]));
            (bent, painted, by_corner(scene, &of.targets[1].positions))
        };
        assert_eq!(attributes(source), attributes(copy));
        assert_eq!(copy.meshes[0].target_names, ["Idle", "Grow"]);
        assert_eq!(copy.meshes[0].weights, [0.0, 0.5]);
        let keys = |scene: &Scene| format!("{:?}", scene.clips[0].channels);
        assert_eq!(keys(source), keys(copy));
        // The joints had no common root, which glTF demands.
        assert_eq!(copy.roots.len(), 1);
    });
}

#[test]
fn a_material_keeps_its_modes_extensions_and_texture_transforms() {
    let moved = json!({ "offset": [0.5, 0.25], "rotation": 1, "scale": [-2, 3] });
    let slot =
        json!({ "index": 0, "strength": 0.5, "extensions": { "KHR_texture_transform": moved } });
    let coat =
        json!({ "clearcoatFactor": 1, "clearcoatNormalTexture": { "index": 0, "scale": 2 } });
    let gltf = Gltf::quad().texture(&flat_png(4, [128, 128, 255, 255])).material(json!({
        "name": "Glass", "extras": { "breaks": true }, "doubleSided": true,
        "alphaMode": "MASK", "alphaCutoff": 0.25, "occlusionTexture": slot,
        "extensions": { "KHR_materials_clearcoat": coat, "KHR_materials_ior": {} },
    }));
    round_trip(&gltf.glb(), |source, copy| {
        let (a, b) = (&source.materials[0], &copy.materials[0]);
        assert_eq!((&a.name, &a.extras, a.alpha_mode), (&b.name, &b.extras, b.alpha_mode));
        assert_eq!((b.double_sided, b.occlusion_strength, b.extensions.len()), (true, 0.5, 2));
        for (a, b) in a.extensions.iter().zip(&b.extensions) {
            assert_eq!(
                (a.name, &a.factors, a.textures.len()),
                (b.name, &b.factors, b.textures.len())
            );
        }
        let [a, b] = [a, b].map(|material| material.occlusion_texture.unwrap().transform.columns());
        (0..3).for_each(|column| assert_near(b[column], a[column]));
    });
}

#[test]
fn an_image_comes_back_as_a_png_of_its_colours() {
    let color = [200, 40, 90, 128];
    let pbr = json!({ "baseColorTexture": { "index": 0 } });
    let gltf = (Gltf::quad().texture(&flat_png(12, color)))
        .material(json!({ "pbrMetallicRoughness": pbr, "alphaMode": "BLEND" }));
    round_trip(&gltf.glb(), |_, copy| {
        let file = Cursor::new(copy.images[0].data.read().unwrap());
        let mut texels = [0; 12 * 12 * 4];
        png::Decoder::new(file).read_info().unwrap().next_frame(&mut texels).unwrap();
        assert!(
            texels.iter().zip(color.repeat(144)).all(|(a, b)| a.abs_diff(b) <= 1),
            "{texels:?}"
        );
    });
}

#[test]
fn a_sheared_hidden_node_keeps_its_place_through_one_more_node() {
    let matrix = [1.0, 0.0, 0.0, 0.0, 0.5, 2.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 7.0, 8.0, 9.0, 1.0];
    let gltf = (Gltf::quad().set("nodes.0.matrix", matrix))
        .set("nodes.0.extensions.KHR_node_visibility.visible", false);
    round_trip(&gltf.glb(), |_, copy| {
        let node = &copy.nodes[0];
        assert_eq!((node.parent, node.visible, node.mesh), (Some(1), false, Some(0)));
        assert_near(Mat4::from_cols_array_2d(&node.world).to_cols_array(), matrix);
    });
}

#[test]
fn what_gltf_forbids_is_not_written() {
    let surface = Surface {
        indices: [0, 1, 2].as_slice().into(),
        positions: QUAD[..3].into(),
        normals: [[0.0, 2.0, 0.0], [0.0; 3], [0.0; 3]].as_slice().into(),
        uv_sets: vec![Default::default(), QUAD_UVS[..3].into()].into(),
        ..Surface::default()
    };
    let drawn = model::Mesh { surfaces: vec![surface].into(), ..Default::default() };
    let node = |mesh| model::Node { mesh: Some(mesh), ..Default::default() };
    let model = write::Model {
        meshes: vec![model::Mesh::default(), drawn].into(),
        nodes: vec![node(0), node(1)].into(),
        ..Default::default()
    };
    let file = Writer::version_2(Cursor::new(Vec::new()), &model).unwrap().finish().unwrap();
    let scene = exported(file.get_ref());
    assert_eq!((scene.nodes[0].mesh, scene.nodes[1].mesh), (None, Some(0)));
    let primitive = &scene.meshes[0].primitives[0];
    assert_eq!(primitive.normals[..2], [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
    assert_eq!(primitive.uv_sets, [[[0.0; 2]; 3].as_slice(), &QUAD_UVS[..3]]);
}

#[test]
fn an_instance_with_a_short_quaternion_keeps_its_shape_with_whole_ones() {
    let at = "nodes.0.extensions.EXT_mesh_gpu_instancing.attributes.ROTATION";
    round_trip(&Gltf::quad().data(at, &[[0.3_f32, 0.2, 0.0, 0.8]]).glb(), |source, copy| {
        let drawn = copy.nodes.iter().find(|node| node.mesh.is_some()).unwrap();
        let wanted = source.nodes[0].instances[0].matrix();
        (0..4).for_each(|column| assert_near(drawn.world[column], wanted[column]));
        for node in &copy.nodes {
            let Transform::Trs(trs) = node.transform else { panic!("{node:?} has a matrix") };
            assert!(Quat::from_array(trs.rotation).is_normalized());
        }
    });
}

#[test]
fn the_files_of_other_writers_are_exported_or_say_what_is_left_out() {
    let golden =
        |name: &str| fs::read(fixture(&format!("contract/frozen/0.1/{name}.assets"))).unwrap();
    let odd = golden("odd-but-allowed");
    let surfaces = model::Model::parse(&odd).unwrap().meshes.into_iter().flat_map(|m| m.surfaces);
    let triangles: usize = surfaces.map(|surface| surface.indices.len() / 3).sum();
    let scene = read(export(&odd).unwrap().glb);
    let primitives = scene.meshes.iter().flat_map(|mesh| &mesh.primitives);
    assert_eq!(primitives.map(|primitive| primitive.indices.len() / 3).sum::<usize>(), triangles);
    let warnings = export(&golden("every-format")).unwrap().warnings;
    assert!(
        warnings.len() == 6 && warnings.iter().any(|text| text.contains("BC6H")),
        "{warnings:?}"
    );
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let assets = convert(&Gltf::quad()).bytes;
    assert_refused(export(&assets[..assets.len() - 1]), &["cut short"]);
}
