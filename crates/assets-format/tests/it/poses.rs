//! Sampling and blending the whole model's clips.

use std::f32::consts::FRAC_1_SQRT_2;

use lysa_assets_format::IDENTITY;
use lysa_assets_format::keys::Rest;
use lysa_assets_format::model::{Clip, Curve, Keys, Model, Node, Track, Trs};
use lysa_assets_format::scene::SceneGraph;
use lysa_assets_format::{TrackKind, write};

use crate::samples::whole::{file_of, stream, version_2};

const STILL: [f32; 4] = [0.0, 0.0, 0.0, 1.0];
const HALF_TURN: [f32; 4] = [0.0, 0.0, 1.0, 0.0];

fn graph_of(file: &[u8]) -> SceneGraph {
    Model::parse(file).unwrap().graph().unwrap()
}

/// One node, and a clip for each track, with keys at 1 and 3 seconds.
fn animated(node: Node<'_>, tracks: &[(Curve, Keys<'_>)]) -> SceneGraph {
    let clips = tracks.iter().map(|&(curve, keys)| {
        let track = Track { node: 0, curve, relative: false, times: stream(&[1.0, 3.0]), keys };
        Clip { tracks: vec![track].into(), ..Clip::default() }
    });
    let model =
        write::Model { nodes: vec![node].into(), clips: clips.collect(), ..Default::default() };
    graph_of(&file_of(&model))
}

#[track_caller]
fn assert_near(found: &[f32], expected: &[f32]) {
    let near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5);
    assert!(near && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

#[test]
fn a_cubic_curve_follows_its_polynomial() {
    // x = t^3, so the slopes are 3 at t = 1 and 27 at t = 3.
    let keys = [99.0, 1.0, 3.0, 27.0, 27.0, 99.0].map(|x| [x, 0.0, 0.0]);
    let graph = animated(Node::default(), &[(Curve::Cubic, Keys::Translation(stream(&keys)))]);
    let x = |time| graph.animations()[0].channels().next().unwrap().sample(time)[0];
    assert_near(&[0.0, 1.5, 2.0, 2.75, 9.0].map(x), &[1.0, 3.375, 8.0, 20.796875, 27.0]);
}

#[test]
fn a_cubic_rotation_is_of_unit_length() {
    let keys = [[0.0; 4], STILL, [0.0; 4], [0.0; 4], HALF_TURN, [0.0; 4]];
    let graph = animated(Node::default(), &[(Curve::Cubic, Keys::Rotation(stream(&keys)))]);
    let halfway = graph.animations()[0].channels().next().unwrap().sample(2.0);
    assert_near(&halfway, &[0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2]);
}

#[test]
fn a_mirrored_node_keeps_its_own_axis_when_it_turns() {
    let trs = Trs { translation: [0.0; 3], rotation: STILL, scale: [1.0, -2.0, 1.0] };
    let mut node = Node { trs: Some(trs), ..Node::default() };
    node.transform[1][1] = -2.0;
    let graph = animated(node, &[(Curve::Step, Keys::Rotation(stream(&[HALF_TURN; 2])))]);
    let [x, y, ..] = graph.pose().play(&graph.animations()[0], 0.0).world_matrices()[0];
    assert_near(&[x, y].concat(), &[-1.0, 0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0]);
}

#[test]
fn clips_and_poses_blend() {
    let slide = (Curve::Linear, Keys::Translation(stream(&[[0.0; 3], [8.0, 0.0, 0.0]])));
    let graph =
        animated(Node::default(), &[slide, (Curve::Step, Keys::Rotation(stream(&[HALF_TURN; 2])))]);
    let [slide, turn] = graph.animations() else { panic!() };

    let layered = graph.pose().play(slide, 2.0).blend(turn, 0.0, 0.5).world_matrices()[0];
    assert_near(&[layered[0], layered[3]].concat(), &[0.0, 1.0, 0.0, 0.0, 4.0, 0.0, 0.0, 1.0]);
    let faded =
        graph.pose().play(slide, 2.0).mix(graph.pose().play(turn, 0.0), 0.5).world_matrices()[0];
    assert_near(&[faded[0], faded[3]].concat(), &[0.0, 1.0, 0.0, 0.0, 2.0, 0.0, 0.0, 1.0]);
    assert_eq!(graph.pose().play(slide, 2.0).reset().world_matrices(), [IDENTITY]);
}

#[test]
fn a_matrix_gives_back_its_rotation() {
    for rotation in
        [STILL, HALF_TURN, [0.5, -0.5, 0.5, 0.5], [0.8, 0.0, 0.36, 0.48], [0.0, 0.8, 0.6, 0.0]]
    {
        let matrix = Rest::of(&IDENTITY).with(TrackKind::Rotation, rotation).to_matrix();
        let cosine: f32 =
            Rest::of(&matrix).rotation().iter().zip(rotation).map(|(a, b)| a * b).sum();
        assert_near(&[cosine.abs()], &[1.0]);
    }
}

#[test]
fn joints_weights_and_visibility_follow_the_file() {
    let graph = graph_of(&version_2());
    assert_eq!(
        graph.nodes().iter().map(|node| node.visible).collect::<Vec<_>>(),
        [true, false, false]
    );
    let mut pose = graph.pose();
    assert_eq!(pose.morph_weights(0), [0.25, 1.0]);
    pose.play(graph.animation("billow").unwrap(), 0.5);
    assert_eq!((pose.morph_weights(0), pose.morph_weights(1)), (&[0.25, 0.75][..], &[][..]));

    let world = pose.play(&graph.animations()[0], 0.0).world_matrices();
    let places: Vec<_> = graph.skins()[0].joint_matrices(&world).map(|matrix| matrix[3]).collect();
    assert_eq!(places, [[1.0, 2.0, 3.0, 1.0]; 2]);
    assert_eq!(pose.reset().morph_weights(0), [0.25, 1.0]);
}

#[test]
fn a_graph_does_not_allocate_for_each_track() {
    let allocations = |count: u16| {
        let keys: Vec<_> = (0..count).map(|x| [[x.into(), 0.0, 0.0]; 2]).collect();
        let tracks = keys.iter().map(|keys| Track {
            node: 0,
            curve: Curve::Linear,
            relative: false,
            times: stream(&[1.0, 3.0]),
            keys: Keys::Translation(stream(keys)),
        });
        let clips = vec![Clip { tracks: tracks.collect(), ..Clip::default() }].into();
        let nodes = vec![Node::default()].into();
        let file = file_of(&write::Model { nodes, clips, ..Default::default() });
        allocation_counter::measure(|| drop(graph_of(&file))).count_total
    };
    assert_eq!(allocations(1000), allocations(1));
}

#[test]
fn parsing_and_posing_allocate_nothing() {
    let file = version_2();
    let graph = graph_of(&file);
    let (mut pose, mut other, clip) = (graph.pose(), graph.pose(), &graph.animations()[0]);
    let mut world = pose.world_matrices();
    let allocations = allocation_counter::measure(|| {
        assert_eq!(
            Model::parse(&file).unwrap().meshes.iter().flat_map(|mesh| mesh.surfaces).count(),
            1
        );
        other.reset().play(clip, 1.5);
        pose.reset().blend(clip, 0.5, 0.5).mix(&other, 0.25).write_world_matrices(&mut world);
        assert_eq!(graph.skins()[0].joint_matrices(&world).count(), pose.morph_weights(0).len());
    });
    assert_eq!(allocations.count_total, 0);
    assert_eq!(allocation_counter::measure(|| drop(pose.world_matrices())).count_total, 1);
}
