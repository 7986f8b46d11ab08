use alloc::string::String;
use alloc::vec::Vec;

use super::animation::Animation;
use super::skin::SceneSkin;
use crate::forest::Forest;
use crate::model::{self, Model, Trs};
use crate::{Matrix, ParseError};

/// A node of a [`SceneGraph`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneNode {
    /// The name, which need not be unique.
    pub name: String,
    /// Custom properties as JSON text, or empty.
    pub extras: String,
    /// Whether it and all its ancestors are visible.
    pub visible: bool,
    /// The index of the mesh that it shows.
    pub mesh: Option<usize>,
    /// The index of the skin that bends the mesh, in which case the node's own place is ignored.
    pub skin: Option<usize>,
    /// The index of the model's light that it carries.
    pub light: Option<usize>,
    /// The index of the model's camera that it carries.
    pub camera: Option<usize>,
    /// At rest, one for each morph target of its mesh.
    pub weights: Vec<f32>,
    /// Its transform at rest, relative to its parent.
    pub transform: Matrix,
    /// What `transform` was made from, where the file says.
    pub trs: Option<Trs>,
    /// The index of its parent.
    pub parent: Option<usize>,
    /// The indices of its children.
    pub children: Vec<usize>,
}

impl SceneNode {
    fn new(node: &model::Node<'_>, parent: Option<usize>, mesh_weights: &[Vec<f32>]) -> Self {
        let mut weights = node.mesh.map_or(Vec::new(), |mesh| mesh_weights[mesh].clone());
        weights.iter_mut().zip(&node.weights).for_each(|(weight, own)| *weight = own);
        let &model::Node { visible, mesh, skin, light, camera, transform, trs, .. } = node;
        Self {
            name: node.name.into(),
            extras: node.extras.into(),
            visible,
            mesh,
            skin,
            light,
            camera,
            weights,
            transform,
            trs,
            parent,
            children: node.children.to_vec(),
        }
    }

    /// A nameless node that only holds `children`.
    pub(super) fn group(children: &[usize]) -> Self {
        Self { children: children.to_vec(), ..Self::new(&model::Node::default(), None, &[]) }
    }
}

/// A file's nodes, skins and clips. Indices are those of the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SceneGraph {
    nodes: Vec<SceneNode>,
    /// Every node after its parent, the roots first.
    pub(super) order: Vec<usize>,
    root_count: usize,
    skins: Vec<SceneSkin>,
    animations: Vec<Animation>,
}

impl Model<'_> {
    /// Checks what `parse` left, in linear time: that every index names a vertex of its mesh and
    /// every joint one of its skin, that the nodes form a forest, and that key times are in order.
    ///
    /// # Panics
    ///
    /// If the model was changed after `parse`, so that a record refers to one that does not exist.
    pub fn graph(&self) -> Result<SceneGraph, ParseError> {
        let Forest { parents, order, root_count } = model::values::check(self)?;
        let mesh_weights: Vec<_> = self.meshes.iter().map(|mesh| mesh.weights.to_vec()).collect();
        let mut nodes: Vec<_> = (self.nodes.iter().zip(parents))
            .map(|(node, parent)| SceneNode::new(&node, parent, &mesh_weights))
            .collect();
        for &node in &order {
            nodes[node].visible &= nodes[node].parent.is_none_or(|parent| nodes[parent].visible);
        }
        let animations = Animation::all(&self.clips, |node| nodes[node].transform)?;
        let skins = self.skins.iter().map(|skin| SceneSkin::new(&skin)).collect();
        Ok(SceneGraph { nodes, order, root_count, skins, animations })
    }
}

impl SceneGraph {
    /// All nodes.
    pub fn nodes(&self) -> &[SceneNode] {
        &self.nodes
    }

    /// The indices of the nodes without a parent.
    pub fn roots(&self) -> &[usize] {
        &self.order[..self.root_count]
    }

    /// The node at a path of names from a root, such as `"Inn/Door"`.
    pub fn find(&self, path: &str) -> Option<usize> {
        let (mut found, mut candidates) = (None, self.roots());
        for name in path.split('/') {
            let node = *candidates.iter().find(|&&node| self.nodes[node].name == name)?;
            (found, candidates) = (Some(node), &self.nodes[node].children);
        }
        found
    }

    /// What [`SceneNode::skin`] refers to.
    pub fn skins(&self) -> &[SceneSkin] {
        &self.skins
    }

    /// All clips. The first is the default.
    pub fn animations(&self) -> &[Animation] {
        &self.animations
    }

    /// The first clip with this name.
    pub fn animation(&self, name: &str) -> Option<&Animation> {
        self.animations.iter().find(|animation| animation.name() == name)
    }
}
