//! Checks that the nodes form a forest, and picks a scene. Nothing here recurses, as trees can be
//! very deep.

use glam::{DMat4, Mat4};
use gltf::json::{Node, Root};

use super::Subset;
use crate::document::label;
use crate::error::{Result, ensure_finite, invalid};
use crate::{Error, Matrix, Omission, OmissionKind, Transform, Trs};

/// The file's nodes, by their index in the file, and which of them the chosen scene has.
pub(super) struct Tree {
    pub name: String,
    pub roots: Vec<usize>,
    pub nodes: Subset,
    pub parents: Vec<Option<usize>>,
    pub transforms: Vec<Transform>,
    pub worlds: Vec<Matrix>,
}

impl Tree {
    pub fn new(root: &Root, wanted: Option<&str>, omissions: &mut Vec<Omission>) -> Result<Self> {
        let parents = parents(root)?;
        let parentless: Vec<usize> = (0..parents.len()).filter(|&i| parents[i].is_none()).collect();
        let order = descendants(root, &parentless);
        refuse_cycles(&parents, &order)?;
        let transforms =
            root.nodes.iter().enumerate().map(transform).collect::<Result<Vec<_>>>()?;
        let worlds = worlds(&order, &parents, &transforms)?;

        let scene = choose_scene(root, wanted)?;
        let roots = match scene {
            Some(scene) => scene_roots(root, scene, &parents)?,
            None => parentless.clone(),
        };
        note_left_out(root, scene, &parentless, omissions);
        let name = scene.and_then(|scene| root.scenes[scene].name.clone()).unwrap_or_default();
        let nodes = Subset::new(descendants(root, &roots));
        Ok(Self { name, roots, nodes, parents, transforms, worlds })
    }
}

pub(super) fn children(node: &Node) -> impl Iterator<Item = usize> {
    node.children.iter().flatten().map(|child| child.value())
}

fn parents(root: &Root) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; root.nodes.len()];
    for (index, node) in root.nodes.iter().enumerate() {
        for (slot, child) in children(node).enumerate() {
            if let Some(other) = parents[child].replace(index) {
                let cause = format!(
                    "nodes[{child}] is already a child of nodes[{other}]; nodes must form trees, \
                     with no cycle and no shared child"
                );
                return Err(invalid(format!("nodes[{index}].children[{slot}]"), cause));
            }
        }
    }
    Ok(parents)
}

/// `tops` and all below them, parents first.
fn descendants(root: &Root, tops: &[usize]) -> Vec<usize> {
    let mut order = tops.to_vec();
    let mut next = 0;
    while let Some(&node) = order.get(next) {
        order.extend(children(&root.nodes[node]));
        next += 1;
    }
    order
}

/// A node that no parentless node leads to is in a cycle, or hangs from one.
fn refuse_cycles(parents: &[Option<usize>], reached: &[usize]) -> Result<()> {
    if reached.len() == parents.len() {
        return Ok(());
    }
    let reached = Subset::new(reached.iter().copied());
    let stray = (0..parents.len()).find(|&node| reached.find(node).is_none());
    let in_cycle = std::iter::successors(stray, |&node| parents[node]).nth(parents.len());
    let path = format!("nodes[{}].children", in_cycle.unwrap_or_default());
    Err(invalid(path, "the node is its own ancestor; nodes must not form a cycle"))
}

fn transform((index, node): (usize, &Node)) -> Result<Transform> {
    let rest = Trs::default();
    let translation = node.translation.unwrap_or(rest.translation);
    let rotation = node.rotation.map_or(rest.rotation, |rotation| rotation.0);
    let scale = node.scale.unwrap_or(rest.scale);
    ensure_finite(&translation, format_args!("nodes[{index}].translation"))?;
    ensure_finite(&rotation, format_args!("nodes[{index}].rotation"))?;
    ensure_finite(&scale, format_args!("nodes[{index}].scale"))?;
    let Some(matrix) = node.matrix else {
        return Ok(Transform::Trs(Trs { translation, rotation, scale }));
    };
    ensure_finite(&matrix, format_args!("nodes[{index}].matrix"))?;
    Ok(Transform::Matrix(Mat4::from_cols_array(&matrix).to_cols_array_2d()))
}

fn worlds(order: &[usize], parents: &[Option<usize>], locals: &[Transform]) -> Result<Vec<Matrix>> {
    let mut worlds = vec![DMat4::IDENTITY; order.len()];
    for &node in order {
        let above = parents[node].map_or(DMat4::IDENTITY, |parent| worlds[parent]);
        worlds[node] = above * locals[node].precise_matrix();
        if !worlds[node].as_mat4().is_finite() {
            let cause = "with those of its ancestors, its transform is too large to be finite";
            return Err(invalid(format!("nodes[{node}]"), cause));
        }
    }
    Ok(worlds.iter().map(|world| world.as_mat4().to_cols_array_2d()).collect())
}

fn choose_scene(root: &Root, wanted: Option<&str>) -> Result<Option<usize>> {
    let exists = |&index: &usize| index < root.scenes.len();
    let Some(wanted) = wanted else {
        return Ok(Some(root.scene.map_or(0, |scene| scene.value())).filter(exists));
    };
    let named = root.scenes.iter().position(|scene| scene.name.as_deref() == Some(wanted));
    named.or(wanted.parse().ok().filter(exists)).map(Some).ok_or_else(|| {
        let names = root.scenes.iter().map(|scene| scene.name.clone().filter(|n| !n.is_empty()));
        let available = names.enumerate().map(|(i, name)| name.unwrap_or(i.to_string())).collect();
        Error::NoSuchScene { wanted: wanted.to_owned(), available }
    })
}

fn scene_roots(root: &Root, scene: usize, parents: &[Option<usize>]) -> Result<Vec<usize>> {
    let mut is_listed = vec![false; parents.len()];
    let listed = root.scenes[scene].nodes.iter().map(|node| node.value()).enumerate();
    let checked = listed.map(|(slot, node)| {
        let cause = match parents[node] {
            Some(parent) => format!("nodes[{node}] is also a child of nodes[{parent}]"),
            None if std::mem::replace(&mut is_listed[node], true) => {
                format!("nodes[{node}] is listed twice")
            }
            None => return Ok(node),
        };
        Err(invalid(format!("scenes[{scene}].nodes[{slot}]"), cause))
    });
    checked.collect()
}

fn note_left_out(root: &Root, chosen: Option<usize>, tops: &[usize], notes: &mut Vec<Omission>) {
    if chosen.is_none() {
        return;
    }
    let mut note = |item| notes.push(Omission::new(OmissionKind::OutsideScene, item));
    for (index, scene) in root.scenes.iter().enumerate() {
        if chosen != Some(index) && !scene.nodes.is_empty() {
            note(format!("scene {}", label(scene.name.as_deref(), "scenes", index)));
        }
    }
    let placed = Subset::new(root.scenes.iter().flat_map(|s| &s.nodes).map(|node| node.value()));
    for &node in tops.iter().filter(|&&node| placed.find(node).is_none()) {
        note(format!("node {}", label(root.nodes[node].name.as_deref(), "nodes", node)));
    }
}
