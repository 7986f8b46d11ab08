//! The output's nodes: the scene's own, at the same indices, then those that conversion adds.

use glam::DMat4;
use lysa_assets_format::{IDENTITY, Matrix, write};
use lysa_gltf_import::{Property, Scene};

use super::curve::Curve;
use super::names::{self, Request, Rule};
use crate::error::{Result, unconvertible};
use crate::geometry::precise_matrix;
use crate::loss::Losses;

pub(super) struct Node {
    name: String,
    transform: Matrix,
    parent: Option<usize>,
    children: Vec<usize>,
    pub mesh: Option<usize>,
}

/// One place where a mesh is drawn.
pub(super) struct Placement {
    /// The output node that draws it.
    pub node: usize,
    /// The scene's node, which says what is drawn.
    pub owner: usize,
    /// Whether its triangles' winding is, or in some clip becomes, reversed.
    pub mirrored: bool,
    /// From the scene's space to the node's, if the mesh is skinned.
    pub skin_space: Option<DMat4>,
}

pub(super) struct Tree {
    pub nodes: Vec<Node>,
    pub placements: Vec<Placement>,
}

impl Tree {
    pub fn new(scene: &Scene, losses: &mut Losses) -> Result<Self> {
        let nodes = scene.nodes.iter().map(|node| Node {
            name: node.name.clone(),
            transform: node.transform.matrix(),
            parent: node.parent,
            children: node.children.clone(),
            mesh: None,
        });
        let mut tree = Self { nodes: nodes.collect(), placements: Vec::new() };
        let flips = flipped_by_clips(scene);
        for (owner, node) in scene.nodes.iter().enumerate() {
            if node.mesh.is_some_and(|mesh| !scene.meshes[mesh].primitives.is_empty()) {
                tree.place(scene, owner, flips[owner])?;
            }
        }
        tree.fit_names(scene, losses);
        Ok(tree)
    }

    fn place(&mut self, scene: &Scene, owner: usize, flips: bool) -> Result<()> {
        let source = &scene.nodes[owner];
        let mut world = precise_matrix(&source.world);
        let mut node = owner;
        let is_skinned = source.skin.is_some()
            && (source.mesh.iter().flat_map(|&mesh| &scene.meshes[mesh].primitives))
                .any(|primitive| !primitive.influences.is_empty());
        // A skin ignores its node's transform, and one that flattens cannot be undone in the mesh.
        if is_skinned && world.as_mat4().try_inverse().is_none_or(|inverse| !inverse.is_finite()) {
            node = self.add(names::suffixed(&source.name, "_skin"), None, IDENTITY);
            world = DMat4::IDENTITY;
        }
        let skin_space = is_skinned.then(|| world.inverse());
        let is_mirrored =
            |local: &Matrix| flips || (world * precise_matrix(local)).determinant() < 0.0;

        if source.instances.is_empty() {
            self.placements.push(Placement {
                node,
                owner,
                mirrored: is_mirrored(&IDENTITY),
                skin_space,
            });
        }
        for (number, instance) in source.instances.iter().enumerate() {
            let local = instance.matrix();
            if !(world * precise_matrix(&local)).as_mat4().is_finite() {
                let cause = format!("the transform of instance {number} is too large to be finite");
                return Err(unconvertible(format!("nodes[{}]", source.source_index), cause));
            }
            let node =
                self.add(names::suffixed(&source.name, &format!("_{number}")), Some(node), local);
            self.placements.push(Placement {
                node,
                owner,
                mirrored: is_mirrored(&local),
                skin_space,
            });
        }
        Ok(())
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
    fn fit_names(&mut self, scene: &Scene, losses: &mut Losses) {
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

/// Which nodes some clip turns inside out, through their own scale or an ancestor's.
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
    let mut pending = scene.roots.clone();
    while let Some(node) = pending.pop() {
        flips[node] |= scene.nodes[node].parent.is_some_and(|parent| flips[parent]);
        pending.extend(&scene.nodes[node].children);
    }
    flips
}
