//! Picks a scene, and checks that its nodes form a forest. Nothing here recurses, as trees can be
//! very deep.

use std::mem;

use glam::{DMat4, Mat4};
use gltf::json::{Node, Root};

use super::subset::Subset;
use crate::document::Document;
use crate::error::{Error, Result, ensure_finite, invalid};
use crate::notes::{Notes, label};
use crate::scene::{Matrix, OmissionKind, Transform, Trs};

/// The file's nodes, by their index in the file, and which of them the chosen scene has.
pub(super) struct Tree {
    pub scene: Option<usize>,
    pub roots: Vec<usize>,
    pub nodes: Subset,
    pub links: Links,
    /// Only those of the scene's nodes, their skins' joints and the joints' ancestors are filled in.
    pub transforms: Vec<Transform>,
    pub worlds: Vec<Matrix>,
}

pub(super) struct Links {
    pub parents: Vec<Option<usize>>,
    pub children: Vec<Vec<usize>>,
}

impl Tree {
    pub fn new(document: &Document, wanted: Option<&str>, notes: &Notes) -> Result<Self> {
        let root = &document.root;
        let scene = choose_scene(document, wanted, notes)?;
        document.faults.require("scenes", scene)?;
        let listed: Vec<usize> = match scene {
            Some(scene) => root.scenes[scene].nodes.iter().map(|node| node.value()).collect(),
            None => (0..root.nodes.len()).collect(),
        };
        let nodes = reach(root, &listed, |node| stated_children(&root.nodes[node]));
        let mut links = Links::within(root, &nodes, notes)?;
        let mut is_listed = vec![false; root.nodes.len()];
        let mut roots = listed.clone();
        roots.retain(|&node| {
            links.parents[node].is_none() && !mem::replace(&mut is_listed[node], true)
        });
        let has_outside_parent = links.add_the_rest(root, &nodes);
        if let Some(scene) = scene {
            let at = format_args!("scenes[{scene}].nodes");
            if roots.len() < listed.len() {
                notes.mend(at, "it lists a node twice, or with its ancestor; each is drawn once");
            }
            if has_outside_parent {
                notes.mend(at, "it lists a node whose parent is not in the scene; taken as a root");
            }
            note_left_out(root, scene, &nodes, &links, notes);
        }

        let skins =
            Subset::new(nodes.iter().filter_map(|node| Some(root.nodes[node].skin?.value())));
        let joints =
            skins.iter().flat_map(|skin| &root.skins[skin].joints).map(|node| node.value());
        let ends: Vec<usize> = nodes.iter().chain(joints).collect();
        let placed = reach(root, &ends, |node| links.parents[node]);
        document.faults.require("nodes", placed.iter())?;
        let mut transforms = vec![Transform::Trs(Trs::default()); root.nodes.len()];
        for node in placed.iter() {
            transforms[node] = transform(node, &root.nodes[node])?;
        }
        let worlds = worlds(&links.parents_first(&placed)?, &links.parents, &transforms)?;
        Ok(Self { scene, roots, nodes, links, transforms, worlds })
    }
}

fn stated_children(node: &Node) -> impl Iterator<Item = usize> {
    node.children.iter().flatten().map(|child| child.value())
}

/// `starts`, and all the nodes that `next` leads to from them.
fn reach<I>(root: &Root, starts: &[usize], next: impl Fn(usize) -> I) -> Subset
where
    I: IntoIterator<Item = usize>,
{
    let mut is_reached = vec![false; root.nodes.len()];
    let mut pending = starts.to_vec();
    while let Some(node) = pending.pop() {
        if !mem::replace(&mut is_reached[node], true) {
            pending.extend(next(node));
        }
    }
    Subset::new((0..is_reached.len()).filter(|&node| is_reached[node]))
}

impl Links {
    /// The links among the nodes of the scene. What nodes outside it claim does not count.
    fn within(root: &Root, nodes: &Subset, notes: &Notes) -> Result<Self> {
        let count = root.nodes.len();
        let mut links = Self { parents: vec![None; count], children: vec![Vec::new(); count] };
        for parent in nodes.iter() {
            for (slot, child) in stated_children(&root.nodes[parent]).enumerate() {
                let at = format_args!("nodes[{parent}].children[{slot}]");
                match links.parents[child] {
                    None => links.join(parent, child),
                    Some(other) if other == parent => notes.mend(at, "it is repeated; drawn once"),
                    Some(other) => {
                        let cause = format!(
                            "nodes[{child}] is already a child of nodes[{other}]; nodes must form \
                             trees, with no cycle and no shared child"
                        );
                        return Err(invalid(at, cause));
                    }
                }
            }
        }
        Ok(links)
    }

    /// Links the nodes outside the scene, where a skin may have joints. Says whether any of them
    /// claims a node of the scene as its child.
    fn add_the_rest(&mut self, root: &Root, nodes: &Subset) -> bool {
        let mut claims_one = false;
        for parent in (0..root.nodes.len()).filter(|&node| nodes.find(node).is_none()) {
            for child in stated_children(&root.nodes[parent]) {
                if nodes.find(child).is_some() {
                    claims_one = true;
                } else if self.parents[child].is_none() {
                    self.join(parent, child);
                }
            }
        }
        claims_one
    }

    fn join(&mut self, parent: usize, child: usize) {
        self.parents[child] = Some(parent);
        self.children[parent].push(child);
    }

    /// Orders nodes that include all their ancestors.
    fn parents_first(&self, nodes: &Subset) -> Result<Vec<usize>> {
        let mut order: Vec<usize> = nodes.iter().filter(|&n| self.parents[n].is_none()).collect();
        let mut next = 0;
        while let Some(&node) = order.get(next) {
            order.extend(self.children[node].iter().filter(|&&child| nodes.find(child).is_some()));
            next += 1;
        }
        // A node that no parentless node leads to is in a cycle, or hangs from one.
        let reached = Subset::new(order.iter().copied());
        let stray = nodes.iter().find(|&node| reached.find(node).is_none());
        match std::iter::successors(stray, |&node| self.parents[node]).nth(self.parents.len()) {
            Some(node) => Err(invalid(
                format!("nodes[{node}].children"),
                "the node is its own ancestor; nodes must not form a cycle",
            )),
            None => Ok(order),
        }
    }
}

fn transform(index: usize, node: &Node) -> Result<Transform> {
    if let Some(matrix) = node.matrix {
        ensure_finite(&matrix, format_args!("nodes[{index}].matrix"))?;
        return Ok(Transform::Matrix(Mat4::from_cols_array(&matrix).to_cols_array_2d()));
    }
    let rest = Trs::default();
    let translation = node.translation.unwrap_or(rest.translation);
    let rotation = node.rotation.map_or(rest.rotation, |rotation| rotation.0);
    let scale = node.scale.unwrap_or(rest.scale);
    ensure_finite(&translation, format_args!("nodes[{index}].translation"))?;
    ensure_finite(&rotation, format_args!("nodes[{index}].rotation"))?;
    ensure_finite(&scale, format_args!("nodes[{index}].scale"))?;
    Ok(Transform::Trs(Trs { translation, rotation, scale }))
}

fn worlds(order: &[usize], parents: &[Option<usize>], locals: &[Transform]) -> Result<Vec<Matrix>> {
    let mut worlds = vec![DMat4::IDENTITY; locals.len()];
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

fn choose_scene(document: &Document, wanted: Option<&str>, notes: &Notes) -> Result<Option<usize>> {
    let scenes = &document.root.scenes;
    let exists = |&index: &usize| index < scenes.len();
    let Some(wanted) = wanted else {
        let stated = &document.json["scene"];
        let default = stated.as_u64().and_then(|index| index.try_into().ok()).filter(exists);
        return match (default, scenes.len()) {
            (Some(_), _) | (None, 0) => Ok(default),
            _ if stated.is_null() => Ok(Some(0)),
            (None, 1) => {
                notes.mend("scene", "it names no scene; the only one is read");
                Ok(Some(0))
            }
            (None, len) => Err(invalid(
                "scene",
                format!("{stated} is out of range: the file has {len} scenes"),
            )),
        };
    };
    let named = scenes.iter().position(|scene| scene.name.as_deref() == Some(wanted));
    named.or(wanted.parse().ok().filter(exists)).map(Some).ok_or_else(|| {
        let names = scenes.iter().enumerate();
        let available = names.map(|(i, scene)| scene.name.clone().unwrap_or(i.to_string()));
        Error::NoSuchScene { wanted: wanted.to_owned(), available: available.collect() }
    })
}

fn note_left_out(root: &Root, chosen: usize, nodes: &Subset, links: &Links, notes: &Notes) {
    let note = |item| notes.omit(OmissionKind::OutsideScene, item);
    for (index, scene) in root.scenes.iter().enumerate() {
        if index != chosen && !scene.nodes.is_empty() {
            note(format!("scene {}", label(scene.name.as_deref(), "scenes", index)));
        }
    }
    let listed = Subset::new(root.scenes.iter().flat_map(|s| &s.nodes).map(|node| node.value()));
    for (index, node) in root.nodes.iter().enumerate() {
        let is_top = links.parents[index].is_none() && listed.find(index).is_none();
        let only_holds_the_scene = node.mesh.is_none()
            && links.children[index].is_empty()
            && stated_children(node).any(|child| nodes.find(child).is_some());
        if is_top && !only_holds_the_scene {
            note(format!("node {}", label(node.name.as_deref(), "nodes", index)));
        }
    }
}
