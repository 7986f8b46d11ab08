//! Lysa's nodes: the scene's own, at the same indices, then those that conversion adds.

use std::ops::Range;

use glam::DMat4;
use lysa_assets_format::{IDENTITY, Matrix, write};
use lysa_gltf_import::{Property, Scene};

use super::curve::Curve;
use super::names::{self, Request, Rule};
use crate::geometry::precise_matrix;
use crate::loss::Losses;

pub(super) struct Node {
    name: String,
    transform: Matrix,
    parent: Option<usize>,
    children: Vec<usize>,
    mesh: Option<usize>,
}

/// One place where a mesh is drawn.
pub(super) struct Placement {
    /// The output node that draws it.
    pub node: usize,
    /// The scene's node, which says what is drawn.
    pub owner: usize,
    pub mesh: usize,
    pub winding: Winding,
    /// From the scene's space to the node's, if the mesh is skinned.
    pub skin_space: Option<DMat4>,
}

/// What a node's place in the scene does to the order of its triangles' corners.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Winding {
    Kept,
    Reversed,
    /// Some clip turns the node inside out.
    Changing,
}

pub(super) struct Tree {
    pub nodes: Vec<Node>,
    pub placements: Vec<Placement>,
}

impl Tree {
    /// A hidden node stays, for clips and scripts to find, but draws nothing.
    pub fn new(scene: &Scene) -> Self {
        let nodes = scene.nodes.iter().map(|node| Node {
            name: node.name.clone(),
            transform: node.transform.matrix(),
            parent: node.parent,
            children: node.children.clone(),
            mesh: None,
        });
        let mut tree = Self { nodes: nodes.collect(), placements: Vec::new() };
        let hidden = inherited(scene, scene.nodes.iter().map(|node| !node.visible).collect());
        let flips = inherited(scene, flipped_by_clips(scene));
        for (owner, node) in scene.nodes.iter().enumerate().filter(|&(owner, _)| !hidden[owner]) {
            if let Some(mesh) = node.mesh.filter(|&m| !scene.meshes[m].primitives.is_empty()) {
                tree.place(scene, owner, mesh, flips[owner]);
            }
        }
        tree
    }

    fn place(&mut self, scene: &Scene, owner: usize, mesh: usize, flips: bool) {
        let source = &scene.nodes[owner];
        let mut world = precise_matrix(&source.world);
        let mut node = owner;
        let is_skinned = source.skin.is_some()
            && scene.meshes[mesh].primitives.iter().any(|p| !p.influences.is_empty());
        // A skin ignores its node's transform, and one that flattens cannot be undone in the mesh.
        if is_skinned && world.as_mat4().try_inverse().is_none_or(|inverse| !inverse.is_finite()) {
            node = self.add(names::suffixed(&source.name, "_skin"), None, IDENTITY);
            world = DMat4::IDENTITY;
        }
        let skin_space = is_skinned.then(|| world.inverse());
        let at_rest = if world.determinant() < 0.0 { Winding::Reversed } else { Winding::Kept };
        let winding = if flips { Winding::Changing } else { at_rest };
        self.placements.push(Placement { node, owner, mesh, winding, skin_space });
    }

    /// A node has one mesh, so each after the first goes to a new child.
    pub fn attach(&mut self, node: usize, mut meshes: Range<usize>) {
        self.nodes[node].mesh = meshes.next();
        for (mesh, number) in meshes.zip(2..) {
            let name = names::suffixed(&self.nodes[node].name, &format!("_part{number}"));
            let child = self.add(name, Some(node), IDENTITY);
            self.nodes[child].mesh = Some(mesh);
        }
    }

    fn add(&mut self, name: String, parent: Option<usize>, transform: Matrix) -> usize {
        let index = self.nodes.len();
        self.nodes.push(Node { name, transform, parent, children: Vec::new(), mesh: None });
        if let Some(parent) = parent {
            self.nodes[parent].children.push(index);
        }
        index
    }

    /// Lysa finds a track's node by its path of names, so those along such a path are held to more.
    pub fn fit_names(&mut self, scene: &Scene, losses: &mut Losses) {
        let mut rules = vec![Rule::Any; self.nodes.len()];
        let channels = scene.clips.iter().flat_map(|clip| &clip.channels);
        for curve in channels.filter_map(Curve::new) {
            let mut next = Some(curve.node());
            while let Some(node) = next.filter(|&node| rules[node] == Rule::Any) {
                rules[node] = Rule::PathPart(scene.nodes[node].source_index);
                next = self.nodes[node].parent;
            }
        }
        let roots = (0..self.nodes.len()).filter(|&node| self.nodes[node].parent.is_none());
        self.fit_siblings(&roots.collect::<Vec<_>>(), &rules, losses);
        for parent in 0..self.nodes.len() {
            self.fit_siblings(&self.nodes[parent].children.clone(), &rules, losses);
        }
    }

    fn fit_siblings(&mut self, siblings: &[usize], rules: &[Rule], losses: &mut Losses) {
        let request = |&node: &usize| Request { name: &self.nodes[node].name, rule: rules[node] };
        let requests: Vec<_> = siblings.iter().map(request).collect();
        for (&node, name) in siblings.iter().zip(names::fit("node", &requests, losses)) {
            self.nodes[node].name = name;
        }
    }
}

impl Node {
    pub fn record(&self) -> write::Node<'_> {
        let Self { name, transform, children, mesh, .. } = self;
        write::Node { name, mesh: *mesh, transform: *transform, children }
    }
}

/// Which nodes some clip turns inside out, through their own scale.
fn flipped_by_clips(scene: &Scene) -> Vec<bool> {
    let mut flips = vec![false; scene.nodes.len()];
    let channels = scene.clips.iter().flat_map(|clip| &clip.channels);
    for curve in
        channels.filter(|channel| channel.property == Property::Scale).filter_map(Curve::new)
    {
        let is_mirrored =
            precise_matrix(&scene.nodes[curve.node()].transform.matrix()).determinant() < 0.0;
        let mut volumes = curve.values().map(|scale| scale.truncate().element_product());
        flips[curve.node()] |= volumes.any(|volume| volume != 0.0 && (volume < 0.0) != is_mirrored);
    }
    flips
}

/// Passes each node's flag on to all below it.
fn inherited(scene: &Scene, mut flags: Vec<bool>) -> Vec<bool> {
    let mut pending = scene.roots.clone();
    while let Some(node) = pending.pop() {
        flags[node] |= scene.nodes[node].parent.is_some_and(|parent| flags[parent]);
        pending.extend(&scene.nodes[node].children);
    }
    flags
}
