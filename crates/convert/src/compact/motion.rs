//! Shares the bound on motion among the channels that move one vertex.

use std::collections::BTreeSet;

use lysa_gltf_import::{Channel, Node, Property, Scene};

use super::reach::Reach;

pub(super) struct Budget<'a> {
    reach: &'a Reach,
    /// For each node, the distance in the scene that each of its channels may add.
    shares: Vec<f64>,
}

impl<'a> Budget<'a> {
    /// The channels of all clips count together, since a game may play them in layers.
    pub fn new(scene: &Scene, reach: &'a Reach, bound: f64) -> Self {
        let channels = scene.clips.iter().flat_map(|clip| &clip.channels);
        let played = BTreeSet::from_iter(channels.map(|channel| (channel.node, channel.property)));
        let (mut own, mut morphs) = (vec![0_usize; scene.nodes.len()], 0);
        for (node, property) in played {
            match property {
                // A skinned mesh is morphed whichever chain of joints moves it.
                Property::Weights => morphs = 1,
                _ => own[node] += 1,
            }
        }
        let (mut down_to, mut below) = (own, vec![0; scene.nodes.len()]);
        for &node in &reach.top_down {
            down_to[node] += scene.nodes[node].parent.map_or(0, |parent| down_to[parent]);
        }
        for &node in reach.top_down.iter().rev() {
            let children = scene.nodes[node].children.iter().map(|&child| below[child]);
            below[node] = children.max().unwrap_or(down_to[node]);
        }
        let shares = below.into_iter().map(|chain| bound / (chain + morphs).max(1) as f64);
        Self { reach, shares: shares.collect() }
    }

    /// How far a channel's value may stray: as a distance for a translation, in radians for a
    /// rotation, and in each number for a scale or for weights.
    pub fn tolerance(&self, channel: &Channel, node: &Node) -> f64 {
        let (own, share) = (self.reach.nodes[channel.node], self.shares[channel.node]);
        let lever = own.world_stretch() * own.radius;
        match (channel.property, node.mesh.map(|mesh| self.reach.meshes[mesh])) {
            (Property::Weights, Some(mesh)) => share / (mesh.stretch * mesh.morph_travel).max(1.0),
            _ if lever.is_infinite() => 0.0,
            (Property::Translation, _) => {
                share * lever.max(own.parent_stretch * own.offset).min(1.0) / own.parent_stretch
            }
            (Property::Rotation, _) => share / lever.max(1.0),
            (Property::Scale, _) => share * own.stretch / lever.max(1.0),
            _ => 0.0,
        }
    }
}
