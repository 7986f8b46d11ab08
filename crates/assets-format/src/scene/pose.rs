use alloc::vec;
use alloc::vec::Vec;
use core::array;

use super::animation::{Animation, Channel};
use super::curve::{lerp, slerp};
use super::graph::{SceneGraph, SceneNode};
use super::matrix::multiply;
use crate::keys::Rest;
use crate::{IDENTITY, Matrix, TrackKind};

/// Where every node of a [`SceneGraph`] is at one moment, and how its mesh is morphed.
///
/// Make one for each animated copy and keep it: only the calls that return a `Vec` allocate.
///
/// ```
/// # use lysa_assets_format::scene::{Animation, SceneGraph};
/// # fn frame(graph: &SceneGraph, walk: &Animation, run: &Animation, seconds: f32) {
/// let (mut pose, mut running) = (graph.pose(), graph.pose());
/// let mut world = pose.world_matrices();
///
/// // Once a frame:
/// running.reset().play(run, seconds % run.duration());
/// pose.reset().play(walk, seconds % walk.duration()).mix(&running, 0.25);
/// pose.write_world_matrices(&mut world);
/// for matrix in graph.skins()[0].joint_matrices(&world) {
///     // Copy it to the GPU.
/// }
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Pose<'graph> {
    graph: &'graph SceneGraph,
    /// `None` for a node that no clip has moved, whose matrix is then used untouched.
    moved: Vec<Option<Local>>,
    /// Those of all nodes, back to back.
    weights: Vec<f32>,
    /// Where each node's weights start, and where the last one's end.
    weight_starts: Vec<usize>,
}

/// A node's transform in parts. It keeps its own axes, which may be sheared, until it is turned.
#[derive(Clone, Copy, Debug)]
struct Local {
    parts: Rest,
    rotation: Option<[f32; 4]>,
}

impl SceneGraph {
    /// Every node at rest.
    pub fn pose(&self) -> Pose<'_> {
        let (mut weights, mut weight_starts) = (Vec::new(), vec![0]);
        for node in self.nodes() {
            weights.extend(&node.weights);
            weight_starts.push(weights.len());
        }
        Pose { graph: self, moved: vec![None; self.nodes().len()], weights, weight_starts }
    }
}

impl Pose<'_> {
    /// Puts every node back at rest.
    pub fn reset(&mut self) -> &mut Self {
        self.moved.fill(None);
        let at_rest = self.graph.nodes().iter().flat_map(|node| &node.weights);
        self.weights.iter_mut().zip(at_rest).for_each(|(weight, &at_rest)| *weight = at_rest);
        self
    }

    /// Moves what `animation` animates to where it is at `time` seconds. Everything else stays, so
    /// several clips can play together. To loop, pass `time % animation.duration()`.
    pub fn play(&mut self, animation: &Animation, time: f32) -> &mut Self {
        self.blend(animation, time, 1.0)
    }

    /// Like [`play`](Self::play), but going only `share` of the way there, from 0 to 1.
    pub fn blend(&mut self, animation: &Animation, time: f32, share: f32) -> &mut Self {
        for channel in animation.weight_channels() {
            let Some(&[start, end, ..]) = self.weight_starts.get(channel.node()..) else {
                continue;
            };
            for (weight, to) in self.weights[start..end].iter_mut().zip(channel.sample(time)) {
                *weight = lerp(*weight, to, share);
            }
        }
        self.apply(animation, share, |channel| channel.sample(time))
    }

    /// Like [`play`](Self::play), but showing what Lysa's own player would.
    pub fn play_unblended(&mut self, animation: &Animation, time: f32) -> &mut Self {
        self.apply(animation, 1.0, |channel| channel.sample_unblended(time))
    }

    /// Moves everything `share` of the way, from 0 to 1, to another pose of the same graph. This
    /// fades from one clip to another even where they animate different nodes.
    pub fn mix(&mut self, other: &Pose<'_>, share: f32) -> &mut Self {
        for ((own, other), node) in self.moved.iter_mut().zip(&other.moved).zip(self.graph.nodes())
        {
            if own.is_some() || other.is_some() {
                let target = other.unwrap_or_else(|| Local::at_rest(node));
                let own = own.get_or_insert_with(|| Local::at_rest(node));
                for kind in [TrackKind::Translation, TrackKind::Rotation, TrackKind::Scale] {
                    if kind != TrackKind::Rotation || own.rotation.or(target.rotation).is_some() {
                        own.approach(kind, target.get(kind), share);
                    }
                }
            }
        }
        for (weight, &to) in self.weights.iter_mut().zip(&other.weights) {
            *weight = lerp(*weight, to, share);
        }
        self
    }

    fn apply(
        &mut self,
        animation: &Animation,
        share: f32,
        sample: impl Fn(Channel<'_>) -> [f32; 4],
    ) -> &mut Self {
        for channel in animation.channels() {
            // A clip from another file may name nodes that this one lacks.
            let Some(moved) = self.moved.get_mut(channel.node()) else { continue };
            let local =
                moved.get_or_insert_with(|| Local::at_rest(&self.graph.nodes()[channel.node()]));
            local.approach(channel.kind(), sample(channel), share);
        }
        self
    }

    /// The weight of each morph target of a node's mesh.
    ///
    /// # Panics
    ///
    /// If the graph has no such node.
    pub fn morph_weights(&self, node: usize) -> &[f32] {
        &self.weights[self.weight_starts[node]..self.weight_starts[node + 1]]
    }

    /// Each node's transform, relative to its parent.
    pub fn local_matrices(&self) -> Vec<Matrix> {
        (0..self.moved.len()).map(|node| self.local_matrix(node)).collect()
    }

    /// Each node's transform, relative to the scene.
    pub fn world_matrices(&self) -> Vec<Matrix> {
        let mut matrices = vec![IDENTITY; self.moved.len()];
        self.write_world_matrices(&mut matrices);
        matrices
    }

    /// Like [`world_matrices`](Self::world_matrices), into memory that you keep.
    ///
    /// # Panics
    ///
    /// If `matrices` is shorter than the graph's nodes.
    pub fn write_world_matrices(&self, matrices: &mut [Matrix]) {
        for &node in &self.graph.order {
            let local = self.local_matrix(node);
            let parent = self.graph.nodes()[node].parent;
            matrices[node] = parent.map_or(local, |parent| multiply(&matrices[parent], &local));
        }
    }

    /// One node's transform, relative to its parent.
    ///
    /// # Panics
    ///
    /// If the graph has no such node.
    pub fn local_matrix(&self, node: usize) -> Matrix {
        self.moved[node].map_or(self.graph.nodes()[node].transform, |local| local.parts.to_matrix())
    }
}

impl Local {
    fn at_rest(node: &SceneNode) -> Self {
        let mut local = Self { parts: Rest::of(&node.transform), rotation: None };
        if let Some(trs) = node.trs {
            local.approach(TrackKind::Rotation, trs.rotation, 1.0);
            local.approach(TrackKind::Scale, widened(trs.scale), 1.0);
        }
        local
    }

    fn get(&self, kind: TrackKind) -> [f32; 4] {
        match kind {
            TrackKind::Translation => widened(self.parts.translation()),
            TrackKind::Rotation => self.rotation.unwrap_or_else(|| self.parts.rotation()),
            TrackKind::Scale => widened(self.parts.scale()),
        }
    }

    fn approach(&mut self, kind: TrackKind, target: [f32; 4], share: f32) {
        let value = match kind {
            _ if share == 1.0 => target,
            TrackKind::Rotation => slerp(self.get(kind), target, share),
            _ => {
                let from = self.get(kind);
                array::from_fn(|i| lerp(from[i], target[i], share))
            }
        };
        self.parts = self.parts.with(kind, value);
        if kind == TrackKind::Rotation {
            self.rotation = Some(value);
        }
    }
}

fn widened([x, y, z]: [f32; 3]) -> [f32; 4] {
    [x, y, z, 0.0]
}
