//! The FBX loader. It is a program of its own, as it needs a C compiler and the other tests do not.

#[allow(dead_code, reason = "the other test program uses the rest")]
#[path = "it/support.rs"]
mod support;

use lysa_decode::fbx::{FbxOptions, Matrix, Model};
use lysa_decode::{ErrorKind, Result, Vfs, links};

use crate::support::*;

const ARM: &str = "models/arm.fbx";

fn game() -> Vfs {
    files([(ARM, fixture("arm.fbx")), ("maps/weave.png", png(1, 1, |_, _| [4, 3, 2, 1]))])
}

fn load(vfs: &Vfs) -> Result<Model> {
    Model::load(vfs, ARM, &FbxOptions::default())
}

fn transform(matrix: &Matrix, [x, y, z]: [f32; 3]) -> [f32; 3] {
    [0, 1, 2]
        .map(|row| matrix[0][row] * x + matrix[1][row] * y + matrix[2][row] * z + matrix[3][row])
}

#[track_caller]
fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N]) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{found:?}");
}

#[test]
fn a_skinned_quad_comes_out_in_metres() {
    let model = load(&game()).unwrap();
    let arm = model.nodes.iter().find(|node| node.name == "Arm").unwrap();
    let mesh = &model.meshes[arm.mesh.unwrap()];
    let [quad] = &mesh.primitives[..] else { panic!("{mesh:?}") };
    assert_eq!((quad.positions.len(), quad.indices.len()), (4, 6));

    let corner = quad.uv_sets[0].iter().position(|&uv| uv == [1.0, 0.0]).unwrap();
    assert_near(transform(&arm.world, quad.positions[corner]), [1.0, 2.0, 0.0]);
    assert_eq!(quad.normals[corner], [0.0, 0.0, 1.0]);
    assert_eq!(quad.weights[corner], [0.75, 0.25, 0.0, 0.0]);

    let joint = &mesh.joints[quad.joints[corner][0] as usize];
    let elbow = &model.nodes[joint.node];
    assert_eq!((&*elbow.name, elbow.is_bone), ("Elbow", true));
    assert_eq!(model.nodes[elbow.parent.unwrap()].name, "Shoulder");
    assert_near(
        transform(&elbow.world, transform(&joint.inverse_bind, quad.positions[corner])),
        [1.0, 2.0, 0.0],
    );
}

#[test]
fn a_clip_is_baked() {
    let model = load(&game()).unwrap();
    let clip = &model.clips[0];
    assert_eq!((&*clip.name, clip.duration), ("Bend", 1.0));
    let track = clip.tracks.iter().find(|track| model.nodes[track.node].name == "Elbow").unwrap();
    for &(time, rotation) in &track.rotation {
        let (sin, cos) = (time * 45f32.to_radians()).sin_cos();
        assert_near(rotation, [0.0, 0.0, sin, cos]);
    }
    assert_eq!(track.rotation.last().unwrap().0, 1.0);
}

#[test]
fn textures_are_referenced_or_embedded() {
    let model = load(&game()).unwrap();
    let cloth = &model.materials[0];
    assert_eq!(cloth.base_color, [1.0, 0.5, 0.25, 0.5]);
    let [weave, bumps] =
        [cloth.base_color_texture, cloth.normal_texture].map(|at| &model.textures[at.unwrap()]);
    assert_eq!(weave.image.as_ref().unwrap().pixel(0, 0), Some([4, 3, 2, 1]));
    assert_eq!((&bumps.encoded[..], &bumps.path, &bumps.image), (&b"embedded!"[..], &None, &None));

    let links = links::scan(ARM, &fixture("arm.fbx")).unwrap().unwrap().links;
    assert_eq!(
        links.into_iter().map(|link| link.follow().unwrap()).collect::<Vec<_>>(),
        ["maps/weave.png"]
    );
}

#[test]
fn a_missing_texture_is_an_error_unless_allowed() {
    let bare = files([(ARM, fixture("arm.fbx"))]);
    assert_fails(
        load(&bare),
        ErrorKind::NotFound,
        "maps/weave.png: not found (needed by models/arm.fbx)",
    );
    let model =
        Model::load(&bare, ARM, &FbxOptions::default().allow_missing_textures(true)).unwrap();
    assert_eq!(model.omissions, [r#"the missing texture "..\maps\weave.png""#]);
    assert_eq!(model.materials[0].base_color_texture, None);
}

#[test]
fn withstands_other_encodings_and_damage() {
    assert_fails(
        load(&with_file(&game(), ARM, "v 0 0 0\nf 1 1 1\n")),
        ErrorKind::Invalid,
        "not an FBX file",
    );
    assert_sturdy_text(&game(), ARM, load);
}
