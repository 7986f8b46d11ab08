//! GPU instances as child nodes, as neither version of the format has instances.

use std::mem;

use lysa_assets_format::MAX_NAME_LEN;
use lysa_gltf_import::{Channel, Node, Property, Scene, Transform};

use crate::geometry::precise_matrix;
use crate::loss::{LossKind, Losses, label};

/// The most morph weights, at rest and in clips, that are copied from nodes to their instances.
const MAX_COPIED_WEIGHTS: usize = 1 << 22;

/// The children are named `NODE_0`, `NODE_1` and so on, and come after the scene's own nodes.
pub(crate) fn expand(scene: &mut Scene, losses: &mut Losses) {
    let morphs = morph_channels(scene);
    let mut room = MAX_COPIED_WEIGHTS;
    for (parent, morphs) in morphs.into_iter().enumerate() {
        let Some(mut pattern) = take_drawing(&mut scene.nodes[parent]) else { continue };
        let instances = mem::take(&mut pattern.instances);
        let mut channels: Vec<(usize, Channel)> = morphs
            .iter()
            .map(|&(clip, at)| (clip, scene.clips[clip].channels[at].clone()))
            .collect();
        let keys: usize = channels.iter().map(|(_, channel)| channel.values.len()).sum();
        match room.checked_sub((pattern.weights.len() + keys).saturating_mul(instances.len())) {
            Some(left) => room = left,
            None => {
                note_too_many_weights(&pattern, losses);
                (pattern.weights, channels) = Default::default();
            }
        }

        for (number, instance) in instances.into_iter().enumerate() {
            let world = precise_matrix(&pattern.world) * precise_matrix(&instance.matrix());
            // No viewer shows an instance that is too large to be finite.
            if !world.as_mat4().is_finite() {
                continue;
            }
            let (index, mut child) = (scene.nodes.len(), pattern.clone());
            child.name = numbered(&pattern.name, number);
            child.parent = Some(parent);
            child.transform = Transform::Trs(instance);
            child.world = world.as_mat4().to_cols_array_2d();
            scene.nodes.push(child);
            scene.nodes[parent].children.push(index);
            for (clip, channel) in &mut channels {
                channel.node = index;
                scene.clips[*clip].channels.push(channel.clone());
            }
        }
    }
    for clip in &mut scene.clips {
        let has_mesh = |channel: &Channel| scene.nodes[channel.node].mesh.is_some();
        clip.channels.retain(|channel| channel.property != Property::Weights || has_mesh(channel));
    }
    scene.clips.retain(|clip| !clip.channels.is_empty());
}

/// For each node, the clip and the index of each channel that changes its morph weights.
fn morph_channels(scene: &Scene) -> Vec<Vec<(usize, usize)>> {
    let mut found = vec![Vec::new(); scene.nodes.len()];
    for (clip, source) in scene.clips.iter().enumerate() {
        let channels = source.channels.iter().enumerate();
        for (index, channel) in channels.filter(|(_, c)| c.property == Property::Weights) {
            found[channel.node].push((clip, index));
        }
    }
    found
}

/// If `node` has instances, moves what it draws into a node that has nothing else.
fn take_drawing(node: &mut Node) -> Option<Node> {
    if node.instances.is_empty() {
        return None;
    }
    let mut drawing = node.clone();
    (node.mesh, node.skin, node.weights, node.instances) = Default::default();
    (drawing.children, drawing.extras, drawing.camera, drawing.light) = Default::default();
    drawing.name.truncate(drawing.name.floor_char_boundary(MAX_NAME_LEN));
    drawing.visible = true;
    Some(drawing)
}

/// It fits version 1, so that a name which the source never had causes no warning.
fn numbered(name: &str, number: usize) -> String {
    let suffix = format!("_{number}");
    name[..name.floor_char_boundary(MAX_NAME_LEN - suffix.len())].to_owned() + &suffix
}

fn note_too_many_weights(node: &Node, losses: &mut Losses) {
    let item = format!(
        "{} (its instances get the mesh's own morph weights, as copying its would pass the limit \
         of {MAX_COPIED_WEIGHTS})",
        label(&node.name, "nodes", node.source_index)
    );
    losses.lost(LossKind::Animation, item);
}
