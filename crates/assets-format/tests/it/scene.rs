//! The key rule, clip sampling and the tree builder.

use std::f32::consts::FRAC_1_SQRT_2;

use lysa_assets_format::keys::{KeyRule, Rest};
use lysa_assets_format::scene::{Animation, SceneGraph, SceneNode, TreeBuilder};
use lysa_assets_format::{
    AssetsPack, IDENTITY, ImageFormat, Interpolation, Matrix, TrackKind, write,
};

use crate::{samples, write_file};

const QUARTER_TURN_Z: [f32; 4] = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];
const UNTURNED: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

fn graph_of(scene: &write::Scene<'_>) -> SceneGraph {
    AssetsPack::parse(&write_file(scene, ImageFormat::BC7)).unwrap().index().unwrap().into_graph()
}

/// The sample's child, which has scale (2, 3, 4), with one track whose keys are a second apart.
fn animated(kind: TrackKind, interpolation: Interpolation, keys: &[[f32; 4]]) -> SceneGraph {
    let times = &[0.0, 1.0, 2.0][..keys.len()];
    let mut scene = samples::scene();
    scene.clips[0].tracks = vec![write::Track { node: 1, kind, interpolation, times, keys }];
    graph_of(&scene)
}

fn child_at(graph: &SceneGraph, time: f32) -> Matrix {
    graph.pose().play(&graph.animations()[0], time).local_matrices()[1]
}

#[track_caller]
fn assert_close(actual: [f32; 4], expected: [f32; 4]) {
    assert!((0..4).all(|i| (actual[i] - expected[i]).abs() < 1e-5), "{actual:?} != {expected:?}");
}

fn scaled([x, y, z]: [f32; 3]) -> Rest {
    Rest::of(&Rest::of(&IDENTITY).with(TrackKind::Scale, [x, y, z, 0.0]).to_matrix())
}

#[test]
fn keys_follow_the_rule_in_both_directions() {
    let (rule, rest) = (KeyRule::default(), Rest::of(&samples::scene().nodes[1].transform));
    for (kind, value, key) in [
        (TrackKind::Translation, [5.0, 5.0, 5.0, 0.0], [4.0, 3.0, 2.0, 0.0]),
        (TrackKind::Rotation, [0.5; 4], [0.5, 0.5, 0.5, -0.5]),
        (TrackKind::Scale, [2.0, 6.0, 1.0, 0.0], [1.0, 4.0, -2.0, 0.0]),
    ] {
        assert_eq!(rule.encode(kind, value, &rest), key);
        assert_eq!(rule.decode(kind, key, &rest), value);
    }
}

#[test]
fn a_mirror_is_read_as_a_negative_x() {
    assert!(scaled([-2.0, 3.0, 4.0]).agrees_with(UNTURNED, [-2.0, 3.0, 4.0]));
    assert_eq!(scaled([2.0, -3.0, 4.0]).scale(), [-2.0, 3.0, 4.0]);
    assert_eq!(scaled([1e-30, -1e-30, 1e-30]).scale(), [-1e-30, 1e-30, 1e-30]);
    for scale in [[2.0, -3.0, 4.0], [-1.0, -1.0, 1.0], [0.0, 1.0, 1.0]] {
        assert!(!scaled(scale).agrees_with(UNTURNED, scale));
    }
}

#[test]
fn keys_blend_step_and_hold() {
    let keys = [0.0, 10.0, 30.0].map(|x| [x, 0.0, 0.0, 0.0]);
    let times = [-1.0, 0.25, 1.0, 1.5, 9.0];
    let linear = animated(TrackKind::Translation, Interpolation::Linear, &keys);
    assert_eq!(times.map(|t| child_at(&linear, t)[3][0]), [1.0, 3.5, 11.0, 21.0, 31.0]);
    let step = animated(TrackKind::Translation, Interpolation::Step, &keys);
    assert_eq!(times.map(|t| child_at(&step, t)[3][0]), [1.0, 1.0, 11.0, 11.0, 31.0]);
    let like_lysa = |t| step.pose().play_unblended(&step.animations()[0], t).local_matrices()[1];
    assert_eq!(times.map(|t| like_lysa(t)[3][0]), [1.0, 11.0, 11.0, 31.0, 31.0]);
}

#[test]
fn rotations_turn_evenly_along_the_shorter_arc_and_keep_the_scale() {
    for side in [1.0, -1.0] {
        let [x, y, z, w] = QUARTER_TURN_Z.map(|value| value * side);
        let graph =
            animated(TrackKind::Rotation, Interpolation::Linear, &[[0.0; 4], [x, y, z, w - 1.0]]);
        let (sin, cos) = 30_f32.to_radians().sin_cos();
        let matrix = child_at(&graph, 1.0 / 3.0);
        assert_close(matrix[0], [2.0 * cos, 2.0 * sin, 0.0, 0.0]);
        assert_close(matrix[1], [-3.0 * sin, 3.0 * cos, 0.0, 0.0]);
        assert_close(matrix[3], [1.0, 2.0, 3.0, 1.0]);
    }
}

#[test]
fn a_parent_applies_after_its_child_wherever_it_lies_in_the_file() {
    let mut scene = samples::scene();
    scene.nodes[0].transform =
        Rest::of(&IDENTITY).with(TrackKind::Rotation, QUARTER_TURN_Z).to_matrix();
    scene.nodes[0].children = &[0];
    scene.nodes.swap(0, 1);
    assert_close(graph_of(&scene).pose().world_matrices()[0][3], [-2.0, 1.0, 3.0, 1.0]);
}

struct Outline;

impl TreeBuilder for Outline {
    type Node = String;

    fn node(&mut self, index: Option<usize>, node: &SceneNode) -> String {
        index.map_or("root".into(), |_| node.name.clone())
    }
    fn mesh_node(&mut self, index: usize, node: &SceneNode, mesh: usize) -> String {
        format!("{}#{index}:{mesh}", node.name)
    }
    fn animation_player(&mut self, library: &[Animation]) -> String {
        format!("player:{}", library[0].name())
    }
    fn attach(&mut self, parent: &mut String, child: String) {
        *parent += &format!("({child:.40})");
    }
}

#[test]
fn the_tree_has_a_synthetic_root_and_a_player_only_with_clips() {
    let mut scene = samples::scene();
    let empty = |name| write::Node { name, mesh: None, transform: IDENTITY, children: &[] };
    scene.nodes.extend([empty("first"), empty("alone")]);
    scene.nodes[0].children = &[2, 1];
    let tree = "root(parent(first)(child#1:0))(alone)";
    assert_eq!(graph_of(&scene).build(&mut Outline), format!("{tree}(player:move)"));
    scene.clips.clear();
    assert_eq!(graph_of(&scene).build(&mut Outline), tree);
}

#[test]
fn a_very_deep_tree_needs_no_stack() {
    const DEPTH: usize = 30_000;
    let next: Vec<_> = (1..DEPTH).collect();
    let transform = [IDENTITY[0], IDENTITY[1], IDENTITY[2], [1.0, 0.0, 0.0, 1.0]];
    let node = |i| write::Node {
        name: "n",
        mesh: None,
        transform,
        children: next.get(i..=i).unwrap_or(&[]),
    };
    let graph =
        graph_of(&write::Scene { nodes: (0..DEPTH).map(node).collect(), ..Default::default() });
    assert_eq!(graph.pose().world_matrices()[DEPTH - 1][3][0], DEPTH as f32);
    assert!(graph.build(&mut Outline).starts_with("root(n(n(n"));
}
