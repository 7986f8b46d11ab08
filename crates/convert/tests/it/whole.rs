//! The whole model, in the tail of version 1 and in version 2.

use std::f32::consts::FRAC_1_SQRT_2;

use lysa_assets_format::model::{
    AlphaMode, Container, Curve, Keys, LightKind, Model, Projection, Surface,
};
use lysa_assets_format::{AssetsPack, CullMode};
use lysa_convert::{LossKind, Target};
use lysa_gltf_test_kit::{Gltf, PRIMITIVE, QUAD, QUAD_UVS, assert_near, flat_png, json};

use crate::materials::tinted;
use crate::{Output, convert, convert_for, probes};

fn in_every_target(gltf: &Gltf, check: impl Fn(Model<'_>)) {
    for &target in Target::ALL {
        check(Model::parse(&convert_for(target, gltf).bytes).unwrap());
    }
}

fn first_surface<'a>(model: &Model<'a>) -> Surface<'a> {
    model.meshes.to_vec()[0].surfaces.to_vec().remove(0)
}

fn has_tail(output: &Output) -> bool {
    Container::parse(&output.bytes).unwrap().chunks().next().is_some()
}

#[test]
fn a_model_that_lysa_shows_in_full_has_no_tail() {
    let slot = |index: usize| json!({ "index": index });
    let pbr = json!({
        "baseColorFactor": [0.5, 1, 1, 1], "baseColorTexture": slot(1), "metallicRoughnessTexture": slot(0),
    });
    let material = json!({
        "pbrMetallicRoughness": pbr, "normalTexture": slot(0), "emissiveTexture": slot(0), "alphaMode": "MASK",
    });
    let textured = Gltf::quad()
        .texture(&flat_png(8, [9, 9, 200, 255]))
        .texture(&flat_png(8, [200; 4]))
        .material(material)
        .set("nodes.1", json!({ "name": "Post", "children": [0], "scale": [1, 2, 3] }));
    let instanced = Gltf::quad()
        .data("nodes.0.extensions.EXT_mesh_gpu_instancing.attributes.TRANSLATION", &QUAD);
    for gltf in [Gltf::quad(), textured, instanced] {
        assert!(!has_tail(&convert(&gltf)));
        assert!(has_tail(&convert(&gltf.set("nodes.0.extras.hp", 3))));
    }
}

#[test]
fn a_skin_keeps_its_joints_and_weights_and_its_mesh_is_not_posed() {
    in_every_target(&probes::character(), |model| {
        let (nodes, skin) = (model.nodes.to_vec(), &model.skins.to_vec()[0]);
        let joints = Vec::from_iter(skin.joints.iter().map(|joint| &nodes[joint.node]));
        assert_eq!((nodes[0].skin, skin.name), (Some(0), "Rig"));
        assert_eq!([joints[0].name, joints[1].name], ["rig:hip", "Knee"]);
        assert_eq!(joints[0].trs.unwrap().scale, [1.0, -2.0, 1.0]);
        assert_eq!(joints[2].transform[3], [3.0, 0.0, 0.0, 1.0], "it is outside the scene");

        let surface = first_surface(&model);
        let last = surface.positions.len() - 1;
        let sets =
            surface.influences.iter().map(|set| (set.joints.get(last), set.weights.get(last)));
        assert_eq!(
            Vec::from_iter(sets),
            [
                (Some([0, 1, 0, 0]), Some([0.5, 0.25, 0.0, 0.0])),
                (Some([2, 0, 0, 0]), Some([0.25, 0.0, 0.0, 0.0]))
            ]
        );
        assert_eq!(surface.positions.get(1), Some([1.0, 0.0, 0.0]));
    });
}

#[test]
fn every_attribute_follows_a_vertex_that_is_split_at_a_crease() {
    in_every_target(&probes::character(), |model| {
        let surface = first_surface(&model);
        let (second_uvs, target) = (surface.uv_sets.to_vec()[1], surface.targets.to_vec()[0]);
        assert_eq!(surface.positions.len(), 6);
        for (vertex, [x, y, z]) in surface.positions.iter().enumerate() {
            assert_eq!(surface.colors.get(vertex), Some([x, y, z, 1.0]));
            assert_eq!(second_uvs.get(vertex), Some([x, y]));
            assert_eq!(target.positions.get(vertex), Some([0.0, 0.0, x]));
        }
    });
}

#[test]
fn morph_targets_keep_their_names_and_weights_and_get_flat_normals() {
    in_every_target(&probes::character(), |model| {
        assert_eq!(model.meshes.to_vec()[0].target_names.to_vec(), ["Lift"]);
        assert_eq!(model.nodes.to_vec()[0].weights.to_vec(), [0.5]);
        let surface = first_surface(&model);
        assert_eq!(surface.normals.get(0), Some([0.0, 0.0, 1.0]));
        let turn = surface.targets.to_vec()[0].normals.get(0).unwrap();
        assert_near(turn, [-FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2 - 1.0]);
    });
}

#[test]
fn clips_keep_their_own_keys_and_curves() {
    in_every_target(&probes::character(), |model| {
        let clip = &model.clips.to_vec()[0];
        assert_eq!((clip.name, clip.extras), ("Kick", r#"{"loop":true}"#));
        let tracks = clip.tracks.iter().map(|t| (t.node, t.curve, Vec::from_iter(t.times.iter())));
        let expected = [
            (1, Curve::Linear, vec![0.0, 0.2]),
            (2, Curve::Cubic, vec![0.1, 0.3]),
            (2, Curve::Step, vec![-0.1, 0.1]),
            (0, Curve::Linear, vec![0.0, 0.4]),
        ];
        assert_eq!(Vec::from_iter(tracks), expected);
        let Keys::Translation(keys) = clip.tracks.to_vec()[1].keys else { panic!("{clip:?}") };
        assert_eq!((keys.len(), keys.get(2)), (6, Some([0.0, 1.0, 0.0])));
    });
}

#[test]
fn instances_follow_the_morph_weights_of_their_node() {
    let gltf = Gltf::quad()
        .set(&format!("{PRIMITIVE}.targets.0.POSITION"), 0)
        .set("nodes.0.weights", json!([0.5]))
        .data("nodes.0.extensions.EXT_mesh_gpu_instancing.attributes.TRANSLATION", &QUAD[..2])
        .channel((0, "weights"), "STEP", &[0.0], &[[1.0_f32]]);
    in_every_target(&gltf, |model| {
        let nodes = model.nodes.iter().map(|node| (node.mesh, node.weights.to_vec()));
        assert_eq!(
            Vec::from_iter(nodes),
            [(None, vec![]), (Some(0), vec![0.5]), (Some(0), vec![0.5])]
        );
        assert_eq!(Vec::from_iter(model.clips.to_vec()[0].tracks.iter().map(|t| t.node)), [1, 2]);
    });
}

#[test]
fn nodes_keep_their_names_properties_visibility_lights_and_cameras() {
    in_every_target(&probes::room(), |model| {
        assert_eq!((model.scene.name, model.scene.extras), ("Hall", r#"{"fog":1}"#));
        let nodes = model.nodes.to_vec();
        assert_eq!((nodes[1].name, nodes[1].extras), (&*"long ".repeat(20), r#"{"hp":3}"#));
        assert_eq!((nodes[2].visible, nodes[2].mesh, nodes[1].mesh), (false, Some(0), Some(0)));
        let light = model.lights.to_vec()[nodes[3].light.unwrap()];
        assert_eq!(light.kind, LightKind::Spot { inner_angle: 0.0, outer_angle: 0.5 });
        assert_eq!(light.range, Some(9.0));
        assert_eq!(
            model.cameras.to_vec()[nodes[4].camera.unwrap()].projection,
            Projection::Orthographic { half_width: 2.0, half_height: 3.0, near: 1.0, far: 8.0 }
        );

        // Lysa's view has copies of the material, which hold the colour and cull the front.
        let [material] = &model.materials.to_vec()[..] else { panic!("{model:?}") };
        assert_eq!((material.base_color, material.cull_mode), ([1.0; 4], CullMode::Back));
        assert_eq!(first_surface(&model).colors.get(0), Some([0.5, 0.25, 1.0, 1.0]));
    });
}

#[test]
fn materials_keep_their_modes_slots_and_extensions() {
    in_every_target(&probes::materials(), |model| {
        assert_eq!((model.nodes.len(), model.meshes.len()), (1, 1));
        let materials = model.materials.to_vec();
        let full = &materials[0];
        assert_eq!(full.slots().map(|slot| slot.uv_set), [0, 0, 0, 1, 1, 1]);
        assert!(full.slots().iter().all(|slot| slot.texture.is_some()));
        assert_eq!((full.normal_scale, full.occlusion_strength), (-2.0, 0.5));
        let sheen = full.extensions.iter().find(|e| e.name == "KHR_materials_sheen").unwrap();
        let color = sheen.factors.iter().find(|f| f.name == "sheenColorFactor").unwrap();
        assert_eq!((color.values.to_vec(), sheen.slots.len()), (vec![1.0, 0.5, 0.0], 2));

        let modes = materials[1..5].iter().map(|m| (m.alpha_mode, m.cull_mode, m.unlit));
        let expected = [
            (AlphaMode::Mask { cutoff: 0.25 }, CullMode::None, false),
            (AlphaMode::Blend, CullMode::Back, false),
            (AlphaMode::Blend, CullMode::Back, true),
            (AlphaMode::Opaque, CullMode::Back, false),
        ];
        assert_eq!(Vec::from_iter(modes), expected);
        assert_eq!((materials[6].emissive, materials[6].emissive_strength), ([1.0, 1.0, 0.0], 3.0));
    });
}

#[test]
fn tangents_follow_the_uv_set_of_the_normal_map() {
    let gltf = Gltf::quad()
        .attribute("TEXCOORD_1", &QUAD_UVS.map(|[u, v]| [1.0 - u, v]))
        .texture(&flat_png(4, [9; 4]))
        .material(json!({
            "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } },
            "normalTexture": { "index": 0, "texCoord": 1 },
        }));
    in_every_target(&gltf, |model| {
        assert_near(first_surface(&model).tangents.get(0).unwrap(), [-1.0, 0.0, 0.0, -1.0]);
    });
    assert_near(convert(&gltf).surface().tangents()[0].xyzw(), [1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn the_tail_shares_lysas_images_and_the_vertices_of_a_skin_at_rest() {
    let gltf = tinted(2)
        .attribute("JOINTS_0", &[[0_u8; 4]; 4])
        .attribute("WEIGHTS_0", &[[1.0_f32, 0.0, 0.0, 0.0]; 4])
        .set("nodes", json!([{ "mesh": 0, "skin": 0 }, { "translation": [0.1, 0.2, 0.3] }]))
        .set("skins.0.joints.0", 1)
        .data(
            "skins.0.inverseBindMatrices",
            &[glam::Mat4::from_translation([-0.1, -0.2, -0.300001].into()).to_cols_array()],
        );
    let (skinned, plain) = (convert(&gltf).report.bytes, convert(&tinted(2)).report.bytes);
    // Four joints and four weights for each of four vertices.
    assert_eq!((skinned.images, skinned.geometry), (plain.images, plain.geometry + 4 * (8 + 16)));
}

#[test]
fn for_the_desktop_a_hundred_tints_of_one_image_are_one_image() {
    let output = convert_for(Target::Desktop, &tinted(100));
    let model = Model::parse(&output.bytes).unwrap();
    assert_eq!((model.images.len(), model.textures.len()), (1, 1));
    assert_eq!(model.materials.to_vec()[25].base_color, [0.25, 1.0, 1.0, 1.0]);
    assert_eq!((output.report.notes, output.report.losses), (vec![], vec![]));
    assert!(AssetsPack::parse(&output.bytes).is_err(), "it has no view for Lysa");
}

#[test]
fn for_the_desktop_only_what_is_really_lost_is_named() {
    let losses = |gltf| {
        let losses = convert_for(Target::Desktop, &gltf).report.losses;
        Vec::from_iter(losses.into_iter().map(|loss| (loss.kind, loss.kept, loss.items.concat())))
    };
    assert_eq!(losses(probes::room()), []);
    let converted = "materials[5] (specular-glossiness)".to_owned();
    assert_eq!(losses(probes::materials()), [(LossKind::Materials, false, converted)]);
}
