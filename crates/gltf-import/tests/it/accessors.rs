use lysa_gltf_import::OmissionKind;
use lysa_gltf_test_kit::{Gltf, PRIMITIVE, QUAD, QUAD_UVS, assert_near, json};

use crate::{omitted, primitive, read};

#[test]
fn integer_positions_are_read_as_integers() {
    let gltf = Gltf::mesh(&[[0_i16, 0, 0], [300, 0, 0], [0, -200, 0]])
        .set("extensionsRequired.0", "KHR_mesh_quantization");
    assert_eq!(primitive(&gltf).positions, [[0.0; 3], [300.0, 0.0, 0.0], [0.0, -200.0, 0.0]]);
}

#[test]
fn integer_uvs_are_normalised_only_when_flagged() {
    let unsigned = Gltf::quad().attribute("TEXCOORD_0", &[[3_u16, 65535]; 4]);
    assert_eq!(primitive(&unsigned).uv_sets[0][0], [3.0, 65535.0]);
    let flagged = unsigned.set("accessors.3.normalized", true);
    assert_eq!(primitive(&flagged).uv_sets[0][0], [3.0 / 65535.0, 1.0]);

    let signed = Gltf::quad().attribute("TEXCOORD_0", &[[-128_i8, 127]; 4]);
    assert_eq!(primitive(&signed).uv_sets[0][0], [-128.0, 127.0]);
    assert_eq!(primitive(&signed.set("accessors.3.normalized", true)).uv_sets[0][0], [-1.0, 1.0]);
}

#[test]
fn interleaved_attributes_are_told_apart() {
    let mut gltf = Gltf::quad();
    let vertices = QUAD.iter().zip(QUAD_UVS).flat_map(|(&[x, y, z], [u, v])| [x, y, z, u, v]);
    let view = gltf.view(&vertices.collect::<Vec<f32>>());
    let gltf = gltf
        .set(&format!("bufferViews.{view}.byteStride"), 20)
        .set("accessors.0.bufferView", view)
        .set("accessors.1.bufferView", view)
        .set("accessors.1.byteOffset", 12);
    let primitive = primitive(&gltf);
    assert_eq!(primitive.positions, QUAD);
    assert_eq!(primitive.uv_sets, [QUAD_UVS]);
}

#[test]
fn sparse_values_replace_the_base_or_zeros_in_any_order() {
    let mut gltf = Gltf::quad();
    let (indices, values) = (gltf.view(&[3_u8, 1]), gltf.view(&[7.0_f32, 8.0, 5.0, 6.0]));
    let sparse = json!({
        "count": 2,
        "indices": { "bufferView": indices, "componentType": 5121 },
        "values": { "bufferView": values },
    });
    let gltf = gltf.set("accessors.1.sparse", sparse);
    assert_eq!(primitive(&gltf).uv_sets[0], [[0.0, 1.0], [5.0, 6.0], [1.0, 0.0], [7.0, 8.0]]);
    let gltf = gltf.set("accessors.1.bufferView", json!(null));
    assert_eq!(primitive(&gltf).uv_sets[0], [[0.0; 2], [5.0, 6.0], [0.0; 2], [7.0, 8.0]]);
    assert_eq!(
        primitive(&gltf.indices(&[0_u8, 2, 3])).uv_sets[0],
        [[0.0; 2], [0.0; 2], [7.0, 8.0]]
    );
}

#[test]
fn an_accessor_without_data_is_zeros() {
    let gltf = Gltf::quad().set("accessors.1.bufferView", json!(null));
    assert_eq!(primitive(&gltf).uv_sets[0], [[0.0; 2]; 4]);
}

#[test]
fn strips_and_fans_become_triangles_that_face_one_way() {
    let five = [[0.0_f32; 3]; 5];
    let mode = format!("{PRIMITIVE}.mode");
    assert_eq!(primitive(&Gltf::mesh(&five).set(&mode, 5)).indices, [0, 1, 2, 1, 3, 2, 2, 3, 4]);
    assert_eq!(primitive(&Gltf::mesh(&five).set(&mode, 6)).indices, [1, 2, 0, 2, 3, 0, 3, 4, 0]);
    let strip = Gltf::quad().indices(&[0_u32, 3, 1, 2]).set(&mode, 5);
    assert_eq!(primitive(&strip).indices, [0, 3, 1, 3, 2, 1]);
    assert_eq!(primitive(&Gltf::mesh(&five)).indices, [0, 1, 2]);
}

#[test]
fn a_primitive_takes_only_its_own_vertices_of_a_shared_buffer() {
    for count in [8, 800] {
        let positions: Vec<_> = (0..count).map(|x| [x as f32, 0.0, 0.0]).collect();
        let primitive = primitive(&Gltf::mesh(&positions).indices(&[7_u16, 2, 5]));
        assert_eq!(primitive.indices, [2, 0, 1]);
        assert_eq!(primitive.positions, [[2.0, 0.0, 0.0], [5.0, 0.0, 0.0], [7.0, 0.0, 0.0]]);
    }
}

#[test]
fn a_primitive_without_triangles_is_skipped_and_named() {
    use OmissionKind::{EmptyPrimitive, PointsAndLines};

    let edits = [
        (format!("{PRIMITIVE}.mode"), json!(1), PointsAndLines),
        (format!("{PRIMITIVE}.attributes"), json!({ "TEXCOORD_0": 1 }), EmptyPrimitive),
        ("accessors.2.count".to_owned(), json!(0), EmptyPrimitive),
        ("accessors.2.count".to_owned(), json!(2), EmptyPrimitive),
    ];
    for (path, value, kind) in edits {
        let scene = read(&Gltf::quad().set("meshes.0.name", "Wire").set(&path, value));
        assert!(scene.meshes[0].primitives.is_empty());
        assert_eq!((omitted(&scene, kind), scene.omissions.len()), (vec!["Wire"], 1));
    }
}

#[test]
fn colours_gain_an_alpha_and_custom_attributes_do_no_harm() {
    let gltf = Gltf::quad()
        .attribute("COLOR_0", &[[255_u8, 51, 0]; 4])
        .attribute("_BATCHID", &[[1_u8]; 4]);
    assert_near(primitive(&gltf).colors[3], [1.0, 0.2, 0.0, 1.0]);
}

#[test]
fn whole_numbers_may_be_written_with_a_point() {
    assert_eq!(primitive(&Gltf::quad().set("accessors.0.count", 4.0)).positions, QUAD);
}
