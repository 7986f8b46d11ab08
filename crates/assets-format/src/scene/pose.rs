use alloc::vec;
use alloc::vec::Vec;
use core::array;

use super::{Animation, Channel, SceneGraph};
use crate::Matrix;
use crate::keys::Rest;

/// Where every node of a [`SceneGraph`] is at one moment.
#[derive(Clone, Debug)]
pub struct Pose<'graph> {
    graph: &'graph SceneGraph,
    /// `None` for a node that no clip has moved, whose matrix is then used untouched.
    moved: Vec<Option<Rest>>,
}

impl SceneGraph {
    /// Every node at rest.
    pub fn pose(&self) -> Pose<'_> {
        Pose { graph: self, moved: vec![None; self.nodes.len()] }
    }
}

impl Pose<'_> {
    /// Moves what `animation` animates to where it is at `time` seconds. Everything else stays, so
    /// several clips can play together. To loop, pass `time % animation.duration()`.
    pub fn play(&mut self, animation: &Animation, time: f32) -> &mut Self {
        self.apply(animation, |channel| channel.sample(time))
    }

    /// Like [`play`](Self::play), but showing what Lysa's own player would.
    pub fn play_unblended(&mut self, animation: &Animation, time: f32) -> &mut Self {
        self.apply(animation, |channel| channel.sample_unblended(time))
    }

    fn apply(&mut self, animation: &Animation, sample: impl Fn(&Channel) -> [f32; 4]) -> &mut Self {
        for channel in animation.channels() {
            // A clip from another file may name nodes that this one lacks.
            let Some(moved) = self.moved.get_mut(channel.node()) else { continue };
            let now =
                moved.unwrap_or_else(|| Rest::of(&self.graph.nodes[channel.node()].transform));
            *moved = Some(now.with(channel.kind(), sample(channel)));
        }
        self
    }

    /// Each node's transform, relative to its parent.
    pub fn local_matrices(&self) -> Vec<Matrix> {
        (self.moved.iter().zip(&self.graph.nodes))
            .map(|(moved, node)| moved.map_or(node.transform, |moved| moved.to_matrix()))
            .collect()
    }

    /// Each node's transform, relative to the scene.
    pub fn world_matrices(&self) -> Vec<Matrix> {
        let mut matrices = self.local_matrices();
        for &node in &self.graph.order {
            if let Some(parent) = self.graph.nodes[node].parent {
                matrices[node] = multiply(&matrices[parent], &matrices[node]);
            }
        }
        matrices
    }
}

fn multiply(left: &Matrix, right: &Matrix) -> Matrix {
    right.map(|column| array::from_fn(|row| (0..4).map(|k| left[k][row] * column[k]).sum()))
}
