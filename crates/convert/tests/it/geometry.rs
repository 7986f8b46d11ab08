use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use glam::{Vec3, Vec4};
use lysa_convert::LossKind;
use lysa_gltf_test_kit::{Gltf, PRIMITIVE, QUAD, QUAD_UVS, assert_near, flat_png, json};

use crate::{convert, corners};

#[test]
fn missing_normals_are_flat_and_split_only_the_creases() {
    let roof = [[0.0_f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let output = convert(&Gltf::mesh(&roof).indices(&[0_u8, 1, 2, 0, 3, 1]));
    let surface = output.surface();
    let normals = corners(&surface, surface.normals());
    assert_eq!(normals, [[[0.0, 0.0, 1.0, 0.0]; 3], [[0.0, 1.0, 0.0, 0.0]; 3]].concat());
    for (normal, tangent) in normals.iter().zip(corners(&surface, surface.tangents())) {
        let (normal, tangent) = (Vec3::from_slice(normal), Vec3::from_slice(&tangent));
        assert_near([normal.dot(tangent), tangent.length()], [0.0, 1.0]);
    }
    assert_eq!(convert(&Gltf::quad()).surface().positions().len(), 4);
}

#[test]
fn stored_vectors_are_made_unit_and_useless_ones_replaced() {
    let output = convert(
        &Gltf::quad()
            .attribute("NORMAL", &[[0.0_f32, 3.0, 4.0], [0.0; 3], [0.0, 0.0, 1.0], [0.0, 0.0, 1.0]])
            .attribute("TANGENT", &[[-2.0_f32, 0.0, 0.0, -0.5], [0.0; 4], [0.0; 4], [0.0; 4]]),
    );
    let surface = output.surface();
    assert_near(surface.normals()[0].xyz(), [0.0, 0.6, 0.8]);
    assert_near(surface.normals()[1].xyz(), [0.0, 0.0, 1.0]);
    assert_near(surface.tangents()[0].xyzw(), [-1.0, 0.0, 0.0, -1.0]);
    assert_near(surface.tangents()[2].xyzw(), [1.0, 0.0, 0.0, 1.0]);
}

/// On an upright image the bitangent, `cross(normal, tangent) * w`, must point up.
#[test]
fn generated_tangents_have_gltfs_handedness() {
    let upright = convert(&Gltf::quad());
    upright.surface().tangents().iter().for_each(|t| assert_near(t.xyzw(), [1.0, 0.0, 0.0, 1.0]));
    let mirrored =
        convert(&Gltf::quad().attribute("TEXCOORD_0", &QUAD_UVS.map(|[u, v]| [1.0 - u, v])));
    mirrored
        .surface()
        .tangents()
        .iter()
        .for_each(|t| assert_near(t.xyzw(), [-1.0, 0.0, 0.0, -1.0]));
}

/// A bumpy sheet whose UVs are warped, and mirrored down the middle.
#[derive(Default)]
struct Sheet {
    indices: Vec<u32>,
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    tangents: Vec<[f32; 4]>,
}

impl Sheet {
    fn new() -> Self {
        let mut sheet = Self::default();
        for vertex in 0..81 {
            let (x, y) = ((vertex % 9) as f32 - 4.0, (vertex / 9) as f32);
            sheet.positions.push([x, y, x.sin() * y.cos()]);
            sheet
                .normals
                .push(Vec3::new(-x.cos() * y.cos(), x.sin() * y.sin(), 1.0).normalize().into());
            sheet.uvs.push([x.abs() + 0.2 * y.sin(), 0.1 * x * x - y]);
            if vertex % 9 < 8 && vertex < 72 {
                sheet.indices.extend([0, 1, 10, 0, 10, 9].map(|step| vertex + step));
            }
        }
        sheet.tangents.resize(sheet.indices.len(), [0.0; 4]);
        sheet
    }

    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.indices[3 * face + corner] as usize
    }
}

/// The reference's V runs upward, as Blender's does.
impl bevy_mikktspace::Geometry for Sheet {
    fn num_faces(&self) -> usize {
        self.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.positions[self.vertex(face, corner)]
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.normals[self.vertex(face, corner)]
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let [u, v] = self.uvs[self.vertex(face, corner)];
        [u, 1.0 - v]
    }

    fn set_tangent(
        &mut self,
        space: Option<bevy_mikktspace::TangentSpace>,
        face: usize,
        corner: usize,
    ) {
        self.tangents[3 * face + corner] = space.unwrap().tangent_encoded();
    }
}

#[test]
fn generated_tangents_are_those_of_the_reference_mikktspace() {
    let mut sheet = Sheet::new();
    bevy_mikktspace::generate_tangents(&mut sheet).unwrap();
    let gltf = Gltf::mesh(&sheet.positions)
        .attribute("NORMAL", &sheet.normals)
        .attribute("TEXCOORD_0", &sheet.uvs)
        .indices(&sheet.indices);
    let output = convert(&gltf);
    let surface = output.surface();
    assert_eq!(surface.positions().len(), 81 + 9, "only the mirror seam is split");
    for (ours, reference) in corners(&surface, surface.tangents()).into_iter().zip(sheet.tangents) {
        assert!(
            Vec4::from(ours).distance(reference.into()) < 2e-3,
            "{ours:?} is not {reference:?}"
        );
    }
}

#[test]
fn a_fan_of_thousands_still_gets_true_tangents() {
    let rim = (0..4000).map(|step| (step as f32 * TAU / 4000.0).sin_cos());
    let positions: Vec<_> = [[0.0; 3]].into_iter().chain(rim.map(|(y, x)| [x, y, 0.0])).collect();
    let uvs: Vec<_> = positions.iter().map(|&[x, y, _]| [y, x]).collect();
    let fan =
        Gltf::mesh(&positions).attribute("TEXCOORD_0", &uvs).set(&format!("{PRIMITIVE}.mode"), 6);
    let output = convert(&fan);
    assert!(output.surface().tangents().iter().all(|t| t.xyzw()[1] > 0.999 && t.xyzw()[3] == 1.0));
}

#[test]
fn triangles_without_area_stay_and_get_valid_vectors() {
    let output =
        convert(&Gltf::mesh(&[[1.0_f32; 3]; 3]).attribute("TEXCOORD_0", &[[0.0_f32; 2]; 3]));
    let surface = output.surface();
    assert_eq!(surface.indices().len(), 3);
    let mut vectors = surface.normals().iter().chain(surface.tangents());
    assert!(vectors.all(|vector| Vec3::from(vector.xyz()).is_normalized()));
}

#[test]
fn the_uv_set_of_the_most_important_texture_is_kept() {
    let second = QUAD_UVS.map(|[u, v]| [u * 2.0, v * 3.0]);
    let gltf = Gltf::quad()
        .attribute("TEXCOORD_1", &second)
        .texture(&flat_png(4, [9; 4]))
        .material(json!({
            "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "texCoord": 1 } },
            "emissiveTexture": { "index": 0 },
        }));
    let output = convert(&gltf);
    let sets = output.surface().uv_sets().map(|set| set.iter().map(|uv| uv.xy()).collect());
    assert_eq!(sets.collect::<Vec<Vec<_>>>(), [second]);
    assert!(output.material().slots().iter().all(|slot| slot.uv_set == 0));
    assert_eq!(
        output.lost(LossKind::UvSets),
        ["meshes[0] (a texture made for set 0 is drawn with set 1)"]
    );
}

#[test]
fn every_attribute_that_is_dropped_is_named_once() {
    let cases = [
        (&["COLOR_1"][..], LossKind::VertexColors, "meshes[0] (attribute COLOR_1)"),
        (&["COLOR_0"], LossKind::VertexColors, "meshes[0]"),
        (&["COLOR"], LossKind::Extras, "meshes[0] (attribute COLOR)"),
        (&["BINORMAL_0"], LossKind::Extras, "meshes[0] (attribute BINORMAL_0)"),
        (&["TEXCOORD_32"], LossKind::Extras, "meshes[0] (attribute TEXCOORD_32)"),
    ];
    for (names, kind, item) in cases {
        let output =
            convert(&names.iter().fold(Gltf::quad(), |gltf, name| gltf.attribute(name, &QUAD)));
        assert_eq!((output.lost(kind), output.report.losses.len()), (vec![item], 1));
    }
}

#[test]
fn each_node_gets_its_own_morph_weights_baked() {
    let gltf = Gltf::quad()
        .attribute("NORMAL", &[[0.0_f32, 0.0, 1.0]; 4])
        .data(&format!("{PRIMITIVE}.targets.0.POSITION"), &[[0.0_f32, 0.0, 4.0]; 4])
        .data(&format!("{PRIMITIVE}.targets.0.NORMAL"), &[[2.0_f32, 0.0, 0.0]; 4])
        .set("meshes.0.weights", json!([0.5]))
        .set(
            "nodes",
            json!([{ "mesh": 0 }, { "mesh": 0, "weights": [0] }, { "mesh": 0, "weights": [0.5] }]),
        );
    let output = convert(&gltf);
    assert_eq!(output.surface().positions()[2].xyz(), [1.0, 1.0, 2.0]);
    assert_near(output.surface().normals()[2].xyz(), [FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2]);
    assert_eq!(output.surfaces_of(1)[0].positions()[2].xyz(), QUAD[2]);
    assert_eq!(output.pack().meshes().len(), 2);
    assert_eq!(output.lost(LossKind::MorphTargets), ["meshes[0]"]);
}

/// The joint is bound at (1, 0, 0), and now stands at (0, 5, 0), turned a quarter about Y.
fn skinned() -> Gltf {
    let inverse_bind = glam::Mat4::from_translation(Vec3::NEG_X).to_cols_array();
    Gltf::quad()
        .attribute("NORMAL", &[[0.0_f32, 0.0, 1.0]; 4])
        .attribute("JOINTS_0", &[[0_u8; 4]; 4])
        .attribute("WEIGHTS_0", &[[0.5_f32, 0.0, 0.0, 0.0]; 4])
        .attribute("JOINTS_1", &[[0_u8; 4]; 4])
        .attribute("WEIGHTS_1", &[[0.0_f32, 0.0, 0.0, 0.5]; 4])
        .data("skins.0.inverseBindMatrices", &[inverse_bind])
        .set("skins.0.joints.0", 1)
        .set("nodes.0", json!({ "name": "Cape", "mesh": 0, "skin": 0, "translation": [7, 7, 7] }))
        .set(
            "nodes.1",
            json!({ "translation": [0, 5, 0], "rotation": [0, FRAC_1_SQRT_2, 0, FRAC_1_SQRT_2] }),
        )
}

#[test]
fn a_skin_is_baked_where_its_joints_put_it_whatever_its_node_does() {
    for scale in [[2, 2, 2], [1, 0, 1]] {
        let output = convert(&skinned().set("nodes.0.scale", scale));
        let node = output.pack().nodes().position(|node| node.mesh().is_some()).unwrap();
        let (surface, world) = (output.surfaces_of(node)[0], output.worlds(None)[node]);
        assert_near(
            world.transform_point3(surface.positions()[3].xyz().into()).into(),
            [0.0, 6.0, 1.0],
        );
        assert_near(surface.normals()[3].xyz(), [1.0, 0.0, 0.0]);
        assert_eq!(output.lost(LossKind::Skins), ["Cape"]);
    }
}

#[test]
fn skin_weights_count_by_their_share() {
    let heavy = skinned().attribute("WEIGHTS_0", &[[1.25_f32, 0.0, 0.0, 0.0]; 4]);
    let position = |gltf| convert(&gltf).surface().positions()[3].xyz();
    assert_near(position(heavy), position(skinned()));
}

#[test]
fn vectors_that_are_not_numbers_are_made_anew() {
    let (mut normals, mut tangents) = ([[0.0_f32, 0.0, 1.0]; 4], [[1.0_f32, 0.0, 0.0, 1.0]; 4]);
    (normals[1][0], tangents[0]) = (f32::INFINITY, [f32::NAN; 4]);
    let output =
        convert(&Gltf::quad().attribute("NORMAL", &normals).attribute("TANGENT", &tangents));
    output.surface().normals().iter().for_each(|n| assert_near(n.xyz(), [0.0, 0.0, 1.0]));
    output.surface().tangents().iter().for_each(|t| assert_near(t.xyzw(), [1.0, 0.0, 0.0, 1.0]));
    assert!(!output.lost(LossKind::Mended).is_empty());
}

#[test]
fn a_pose_that_is_not_finite_is_not_baked() {
    let gltf = Gltf::quad()
        .data(&format!("{PRIMITIVE}.targets.0.POSITION"), &[[1e30_f32; 3]; 4])
        .set("meshes.0.weights", json!([1e30]));
    assert_eq!(convert(&gltf).surface().positions()[2].xyz(), QUAD[2]);
}

#[test]
fn past_the_limit_on_copies_nodes_share_a_pose() {
    // Idle targets count toward the limit, and cost the test no time.
    let gltf = Gltf::mesh(&[[1.0_f32; 3]; 3000])
        .set(&format!("{PRIMITIVE}.targets"), vec![json!({ "POSITION": 0 }); 300])
        .attribute("NORMAL", &[[0.0_f32, 0.0, 1.0]; 3000]);
    let node = |first: u8| json!({ "mesh": 0, "weights": ([vec![first], vec![0; 299]].concat()) });
    let output = convert(&gltf.set("nodes", Vec::from_iter((1..=20).map(node))));
    assert_eq!(output.pack().meshes().len(), 10);
    assert_eq!(output.surfaces_of(19)[0].positions()[0].xyz(), [2.0; 3]);
    assert!(output.lost(LossKind::Capacity)[0].contains("limit of 8388608"));
}
