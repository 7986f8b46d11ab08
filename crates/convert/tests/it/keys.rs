//! The keys of the targets `desktop` and `mobile`, against the exact ones of `lysa`.

use lysa_convert::Bounds;
use lysa_gltf_test_kit::{Gltf, json};

use crate::shapes::{Ring, assert_within, bounds, farthest_apart, rounded, sampled, turn};
use crate::{Output, convert};

/// The times and the numbers of the first track.
fn keys(output: &Output) -> (Vec<f32>, Vec<f32>) {
    let (model, node) = (output.model(), Default::default());
    let track = model.clips.to_vec()[0].tracks.to_vec()[0];
    (track.times.iter().collect(), track.values(&node).collect())
}

fn kept<const N: usize>(path: &str, curve: &str, values: &[[f32; N]], bounds: Bounds) -> Vec<f32> {
    let count = values.len() / if curve == "CUBICSPLINE" { 3 } else { 1 };
    let times = Vec::from_iter((0..count).map(|key| key as f32));
    keys(&rounded(&Gltf::quad().channel((0, path), curve, &times, values), bounds)).0
}

/// How far the keys alone move a vertex of node 0, on the keys and between them.
fn drift(gltf: &Gltf, motion: f32) -> f32 {
    let only_motion = bounds(&[("position", 0.0), ("weight", 0.0), ("motion", motion)]);
    let (exact, got) = (convert(gltf), rounded(gltf, only_motion));
    let times = (0..24).map(|step| Some(step as f32 * 11.0 / 120.0));
    times.map(|t| farthest_apart(&exact.played(0, t), &got.played(0, t))).fold(0.0, f32::max)
}

#[test]
fn the_bound_holds_at_the_end_of_a_long_scaled_chain() {
    const JOINTS: usize = 24;
    let mut gltf = Ring::new(0.5).rigged(JOINTS).set("nodes.1.scale", [3, 3, 3]);
    // Every joint has the same keys, so that their errors add up.
    let (times, turns) = sampled(|time| turn(0.02 * (2.0 * time).sin()));
    let (_, places) = sampled(|time| [0.01 * time.sin(), 0.13, 0.0]);
    for joint in 1..=JOINTS {
        gltf = (gltf.channel((joint, "rotation"), "LINEAR", &times, &turns)).channel(
            (joint, "translation"),
            "LINEAR",
            &times,
            &places,
        );
    }
    for motion in [0.001, 0.05] {
        assert_within(drift(&gltf, motion), motion);
    }
}

#[test]
fn the_bound_holds_for_each_kind_of_key_and_curve() {
    let wave = |time: f32| (1.3 * time).sin();
    let (times, places) = sampled(|time| [wave(time), 0.3 * time * time, 1.1]);
    let (_, turns) = sampled(|time| turn(2.0 * wave(time)));
    let (_, weights) = sampled(|time| [wave(time), 1.0 - wave(time)]);
    let rigid =
        Ring::new(4.0).gltf().set("nodes.1", json!({ "children": [0], "scale": [5, 5, 5] }));
    let rigged = Ring::new(1.0).rigged(4).set("nodes.1.scale", [30, 30, 30]);
    for (curve, elements) in [("LINEAR", 1), ("STEP", 1), ("CUBICSPLINE", 3)] {
        let times = &times[..times.len() / elements];
        let count = times.len() * elements;
        let weights = weights[..count].as_flattened().as_chunks::<1>().0;
        for gltf in [
            rigid.clone().channel((0, "translation"), curve, times, &places[..count]),
            rigid.clone().channel((0, "scale"), curve, times, &places[..count]),
            rigid.clone().channel((0, "rotation"), curve, times, &turns[..count]),
            rigged.clone().channel((0, "weights"), curve, times, weights),
        ] {
            assert_within(drift(&gltf, 0.01), 0.01);
        }
    }
}

#[test]
fn keys_that_change_nothing_go() {
    let along = |xs: &[f32]| Vec::from_iter(xs.iter().map(|&x| [x, 0.0, 0.0]));
    let path = along(&[0.1, 0.1, 0.1, 0.4, 0.7, 1.0, 1.0, 1.0]);
    assert_eq!(kept("translation", "LINEAR", &path, Bounds::default()), [0.0, 2.0, 5.0, 7.0]);
    assert_eq!(kept("translation", "LINEAR", &path, Bounds::EXACT), [0.0, 2.0, 3.0, 4.0, 5.0, 7.0]);
    assert_eq!(kept("translation", "STEP", &path, Bounds::default()), [0.0, 3.0, 4.0, 5.0, 7.0]);
    let still = along(&[0.0, 0.3, 0.0].repeat(4));
    assert_eq!(kept("translation", "CUBICSPLINE", &still, Bounds::default()), [0.0, 3.0]);
    let rippling = along(&[1.0, 0.3, 1.0].repeat(3));
    assert_eq!(kept("translation", "CUBICSPLINE", &rippling, Bounds::default()), [0.0, 1.0, 2.0]);
    assert_eq!(kept("translation", "LINEAR", &path[..1], Bounds::default()), [0.0]);
}

#[test]
fn a_full_turn_keeps_its_way_round() {
    let spin = Vec::from_iter((0..=72).map(|key| turn((5.0 * key as f32).to_radians())));
    let times = kept("rotation", "LINEAR", &spin, Bounds::default());
    assert!(times.len() < 30 && times.windows(2).all(|gap| gap[1] - gap[0] <= 4.0), "{times:?}");

    let halves = [0.1, 3.2415, 6.3].map(turn);
    let gltf = Gltf::quad().channel((0, "rotation"), "LINEAR", &[0.0, 1.0, 2.0], &halves);
    assert_eq!(keys(&rounded(&gltf, Bounds::default())).1, halves.as_flattened());
}

#[test]
fn a_jump_between_keys_of_one_time_stays() {
    let (times, xs) = ([0.0, 1.0, 1.0, 2.0], [0.0_f32, 0.0, 1.0, 1.0]);
    let gltf = Gltf::quad().channel((0, "translation"), "LINEAR", &times, &xs.map(|x| [x; 3]));
    assert_eq!(keys(&rounded(&gltf, Bounds::default())).0, times);
}

#[test]
fn the_ends_of_a_loop_and_the_rest_pose_stay_exact() {
    let (times, mut places) = sampled(|time| [0.123 + (3.0 * time).sin(), 0.777, 0.3 * time]);
    (places[60], places[120]) = ([-7.1, 0.777, 3.3], places[0]);
    let gltf = (Gltf::quad().set("nodes.0.translation", places[60])).channel(
        (0, "translation"),
        "LINEAR",
        &times,
        &places,
    );
    let (kept_times, numbers) = keys(&rounded(&gltf, bounds(&[("motion", 0.05)])));
    let kept = numbers.as_chunks::<3>().0;
    assert!(kept.len() < 30);
    assert_eq!([kept_times[0], kept_times[kept.len() - 1]], [0.0, 2.0]);
    assert_eq!([kept[0], kept[kept.len() - 1]], [places[0]; 2]);
    assert!(kept.contains(&places[60]) && kept.iter().all(|place| place[1] == 0.777));
}

#[test]
fn what_carries_a_camera_is_not_rounded() {
    let (times, turns) = sampled(|time| turn(time.sin()));
    let gltf = (Gltf::quad().set("nodes.0.children", [1]).set("nodes.1.camera", 0))
        .set(
            "cameras.0",
            json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 1 } }),
        )
        .channel((0, "rotation"), "LINEAR", &times, &turns);
    assert_eq!(keys(&rounded(&gltf, Bounds::default())), (times, turns.into_flattened()));
}
