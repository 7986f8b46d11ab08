use std::f32::consts::FRAC_PI_2;

use glam::{Mat4, Quat, Vec3, Vec4};
use lysa_assets_format::Interpolation;
use lysa_convert::LossKind;
use lysa_gltf_test_kit::{Gltf, assert_near, json};

use crate::{Output, convert};

fn along_x(interpolation: &str, times: &[f32], xs: &[f32]) -> Gltf {
    let values: Vec<_> = xs.iter().map(|&x| [x, 0.0, 0.0]).collect();
    Gltf::quad().channel((0, "translation"), interpolation, times, &values)
}

/// The times and stored keys of a track of the first clip.
fn keys(output: &Output, track: usize) -> Vec<(f32, [f32; 4])> {
    let track = output.pack().clips().next().unwrap().tracks().nth(track).unwrap();
    track.times().iter().zip(track.keys()).map(|(time, key)| (time.get(), key.xyzw())).collect()
}

fn xs(output: &Output) -> Vec<(f32, f32)> {
    keys(output, 0).into_iter().map(|(time, key)| (time, key[0])).collect()
}

#[test]
fn a_linear_gap_is_subdivided_and_keys_are_relative_to_rest() {
    let output = convert(
        &along_x("LINEAR", &[0.0, 0.125, 0.15], &[10.0, 13.0, 0.0])
            .set("nodes.0.translation", [10, 0, 0]),
    );
    let expected = [[0.0, 0.0], [0.125 / 3.0, 1.0], [0.25 / 3.0, 2.0], [0.125, 3.0], [0.15, -10.0]];
    assert_eq!(xs(&output).len(), expected.len());
    xs(&output)
        .into_iter()
        .zip(expected)
        .for_each(|(key, expected)| assert_near(key.into(), expected));
}

#[test]
fn a_step_is_held_until_just_before_it() {
    let output = convert(&along_x("STEP", &[0.5, 1.0], &[1.0, 2.0]));
    assert_eq!(xs(&output), [(0.0, 1.0), (0.5, 1.0), (1.0_f32.next_down(), 1.0), (1.0, 2.0)]);
    let track = output.pack().clips().next().unwrap().tracks().next().unwrap();
    assert_eq!(track.interpolation(), Interpolation::Step);
}

#[test]
fn cubic_tangents_shape_the_curve_and_are_not_values() {
    let (zero, one, three) = ([0.0_f32; 3], [1.0; 3], [3.0; 3]);
    let eased = Gltf::quad().channel(
        (0, "scale"),
        "CUBICSPLINE",
        &[0.0, 1.0],
        &[zero, one, zero, zero, three, zero],
    );
    let scale_at = |time| convert(&eased).worlds(Some(time))[0].x_axis.x;
    assert_near([0.0, 0.25, 1.0].map(scale_at), [1.0, 1.3125, 3.0]);

    // Equal keys, between which the tangents alone make an arch: x = 4t(2 - t)/2.
    let arch = convert(&along_x("CUBICSPLINE", &[0.0, 2.0], &[0.0, 0.0, 4.0, -4.0, 0.0, 0.0]));
    xs(&arch).into_iter().for_each(|(time, x)| assert_near([x], [2.0 * time * (2.0 - time)]));
    assert!(xs(&arch).len() > 40);
}

#[test]
fn one_key_and_short_tracks_last_as_long_as_their_clip() {
    assert_eq!(xs(&convert(&along_x("LINEAR", &[0.0], &[5.0]))), [(0.0, 5.0), (0.05, 5.0)]);
    let gltf =
        along_x("LINEAR", &[1.0], &[5.0]).channel((0, "scale"), "STEP", &[3.0], &[[2.0_f32; 3]]);
    assert_eq!(xs(&convert(&gltf)), [(0.0, 5.0), (1.0, 5.0), (3.0, 5.0)]);
}

#[test]
fn repeated_and_negative_times_become_rising_ones() {
    let jump = convert(&along_x("LINEAR", &[0.01, 0.01], &[1.0, 2.0]));
    assert_eq!(xs(&jump), [(0.0, 1.0), (0.01, 1.0), (0.01_f32.next_up(), 2.0)]);
    let early = convert(&along_x("LINEAR", &[-0.01, 0.01], &[0.0, 2.0]));
    assert_eq!(xs(&early), [(0.0, 1.0), (0.01, 2.0)]);
    assert_eq!(early.lost(LossKind::Animation), ["animations[0] (keys before time 0)"]);
}

#[test]
fn rotations_take_the_short_way_evenly_and_stay_on_one_side() {
    let turn = [[0_i16, 0, 0, 32767], [0, -23170, 0, -23170]];
    let output = convert(&Gltf::quad().channel((0, "rotation"), "LINEAR", &[0.0, 0.04], &turn));
    let quaternions: Vec<_> =
        keys(&output, 0).iter().map(|(_, key)| Vec4::from(*key) + Vec4::W).collect();
    assert!(quaternions.windows(2).all(|pair| pair[0].dot(pair[1]) > 0.0));
    for share in [0.2, 0.5, 1.0] {
        let expected = Mat4::from_rotation_y(share * FRAC_PI_2);
        assert!(output.worlds(Some(share * 0.04))[0].abs_diff_eq(expected, 2e-3));
    }
}

#[test]
fn a_node_whose_matrix_hides_its_rest_parts_still_plays_right() {
    let (rest, turned) = (Quat::from_rotation_z(1.0), Quat::from_rotation_x(0.5));
    let node = |scale: [f32; 3]| {
        Gltf::quad().set("nodes.0.rotation", rest.to_array()).set("nodes.0.scale", scale)
    };
    let pose = |gltf: Gltf| convert(&gltf).worlds(Some(0.0))[0];
    let expected = |scale: [f32; 3], rotation| {
        Mat4::from_scale_rotation_translation(scale.into(), rotation, Vec3::ZERO)
    };

    let mirrored =
        node([1.0, -2.0, 1.0]).channel((0, "rotation"), "STEP", &[0.0], &[turned.to_array()]);
    assert!(pose(mirrored).abs_diff_eq(expected([1.0, -2.0, 1.0], turned), 1e-5));
    let growing = node([0.0; 3]).channel((0, "scale"), "STEP", &[0.0], &[[2.0_f32; 3]]);
    assert!(pose(growing).abs_diff_eq(expected([2.0; 3], rest), 1e-5));
}

#[test]
fn clips_that_move_a_node_are_kept_in_order_under_unique_names() {
    let gltf = along_x("STEP", &[0.0], &[1.0])
        .set("meshes.0.primitives.0.targets.0.POSITION", 0)
        .channel((0, "weights"), "STEP", &[0.0], &[[1.0_f32]]);
    let clip = |name: &str, channel: usize| {
        let source = &gltf.json["animations"][0];
        json!({ "name": name, "samplers": source["samplers"], "channels": [source["channels"][channel]] })
    };
    let clips = [clip("Walk", 0), clip("Smile", 1), clip("Walk", 0), clip("", 0)];
    let output = convert(&gltf.set("animations", clips));
    assert_eq!(
        output.pack().clips().map(|clip| clip.name()).collect::<Vec<_>>(),
        ["Walk", "Walk~2", "3"]
    );
    assert_eq!(output.lost(LossKind::MorphTargets), ["meshes[0]", "clip Smile"]);
}

#[test]
fn a_clip_too_long_to_subdivide_keeps_its_own_keys() {
    let output = convert(&along_x("LINEAR", &[0.0, 1e30], &[0.0, 1.0]));
    assert_eq!(xs(&output), [(0.0, 0.0), (1e30, 1.0)]);
    assert!(output.lost(LossKind::Animation)[0].contains("are its times in seconds?"));
}

#[test]
fn tracks_that_lysas_player_ignores_or_distorts_are_named() {
    let arm = |scale: [f32; 3]| Gltf::quad().set("nodes.0.name", "Arm").set("nodes.0.scale", scale);
    let scaled = |to: f32| arm([2.0; 3]).channel((0, "scale"), "STEP", &[0.0], &[[to; 3]]);
    let turned = |scale| arm(scale).channel((0, "rotation"), "STEP", &[0.0], &[[0.5_f32; 4]]);
    let distorted = "Arm (its rotation track distorts it, as it is mirrored or unevenly scaled)";
    let cases = [
        (scaled(3.0), Some("Arm (its scale track is ignored)")),
        (scaled(2.000001), None),
        (turned([2.0; 3]), None),
        (turned([1.0, 2.0, 1.0]), Some(distorted)),
        (turned([-1.0; 3]), Some(distorted)),
    ];
    for (gltf, item) in cases {
        assert_eq!(convert(&gltf).lost(LossKind::Animation), Vec::from_iter(item));
    }
}
