//! Nodes and skins. The model's nodes keep their indices, and any that glTF needs come after them.

use glam::Quat;
use lysa_assets_format::model::{Model, Node, Skin, Trs};
use serde_json::Value;

use super::buffer::{Buffer, Usage};
use super::fittings::LIGHTS;
use super::json::{Object, numbers};
use super::placement::decompose;

const AT_REST: Trs = Trs { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] };

pub(super) struct Tree {
    pub nodes: Vec<Value>,
    pub roots: Vec<usize>,
}

/// `nodes` are those of `model`, naming the meshes of the glTF.
pub(super) fn tree(model: &Model<'_>, nodes: &[Node<'_>]) -> Tree {
    let mut is_moved = vec![false; nodes.len()];
    for clip in model.clips.iter() {
        let moving = clip.tracks.iter().filter(|track| track.kind().is_some());
        moving.for_each(|track| is_moved[track.node] = true);
    }
    // What stands for each node among its parent's children.
    let mut tops: Vec<usize> = (0..nodes.len()).collect();
    let mut added = Vec::new();
    let places = nodes.iter().enumerate().map(|(index, node)| {
        // glTF forbids the short quaternion by which gltfpack stands for a shear.
        let is_fit = |trs: &Trs| is_moved[index] || Quat::from_array(trs.rotation).is_normalized();
        match node.trs.filter(is_fit).map_or_else(|| decompose(&node.transform), |trs| (trs, None))
        {
            (outer, Some(rotation)) if !is_moved[index] => {
                tops[index] = nodes.len() + added.len();
                added.push(placed(Object::default(), outer).with("children", [index]).into());
                Trs { rotation, ..AT_REST }
            }
            (trs, _) => trs,
        }
    });
    let places: Vec<Trs> = places.collect();
    let own = nodes.iter().zip(places).map(|(of, trs)| node(of, trs, &tops));
    let mut tree = Tree { nodes: own.chain(added).collect(), roots: Vec::new() };

    let root_of = root_of_each(nodes);
    tree.roots = (0..nodes.len()).filter(|&i| root_of[i] == i).map(|root| tops[root]).collect();
    // glTF wants the joints of a skin under one root.
    let is_scattered = |skin: Skin<'_>| {
        let mut roots = skin.joints.iter().map(|joint| root_of[joint.node]);
        roots.next().is_some_and(|first| roots.any(|other| other != first))
    };
    if model.skins.iter().any(is_scattered) {
        let children = std::mem::replace(&mut tree.roots, vec![tree.nodes.len()]);
        tree.nodes.push(Object::default().with("children", children).into());
    }
    tree
}

fn root_of_each(nodes: &[Node<'_>]) -> Vec<usize> {
    let mut is_child = vec![false; nodes.len()];
    nodes.iter().flat_map(|node| node.children.iter()).for_each(|child| is_child[child] = true);
    let mut root_of: Vec<usize> = (0..nodes.len()).collect();
    let mut pending: Vec<usize> = (0..nodes.len()).filter(|&node| !is_child[node]).collect();
    while let Some(parent) = pending.pop() {
        for child in nodes[parent].children.iter() {
            root_of[child] = root_of[parent];
            pending.push(child);
        }
    }
    root_of
}

fn node(of: &Node<'_>, trs: Trs, tops: &[usize]) -> Value {
    let member = |key, value: Value| Object::default().with(key, value);
    placed(Object::labelled(of.name, of.extras), trs)
        .with("children", of.children.iter().map(|child| tops[child]).collect::<Vec<_>>())
        .with("mesh", of.mesh)
        .with("skin", of.mesh.and(of.skin))
        .with("weights", of.mesh.map(|_| numbers(of.weights.iter())))
        .with("camera", of.camera)
        .with_extension(LIGHTS, of.light.map(|light| member("light", light.into())))
        .with_extension(
            "KHR_node_visibility",
            (!of.visible).then(|| member("visible", false.into())),
        )
        .into()
}

fn placed(node: Object, trs: Trs) -> Object {
    node.with_numbers("translation", trs.translation, AT_REST.translation)
        .with_numbers("rotation", trs.rotation, AT_REST.rotation)
        .with_numbers("scale", trs.scale, AT_REST.scale)
}

pub(super) fn skin(of: &Skin<'_>, buffer: &mut Buffer) -> Value {
    let matrices = of
        .joints
        .iter()
        .map(|joint| -> [f32; 16] { std::array::from_fn(|at| joint.inverse_bind[at / 4][at % 4]) });
    Object::labelled(of.name, "")
        .with("joints", of.joints.iter().map(|joint| joint.node).collect::<Vec<_>>())
        .with("inverseBindMatrices", buffer.accessor(Usage::Other, matrices))
        .into()
}
