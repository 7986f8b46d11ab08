//! The node tree and the clips as owned values, which outlive the file's bytes.
//!
//! Get a [`SceneGraph`] from [`Index::into_graph`](crate::Index::into_graph). Use it as it is, with
//! a [`Pose`] for each animated copy, or turn it into your engine's nodes with a [`TreeBuilder`].

mod animation;
mod builder;
pub(crate) mod forest;
mod pose;

use alloc::string::String;
use alloc::vec::Vec;

pub use animation::{Animation, Channel};
pub use builder::TreeBuilder;
pub use pose::Pose;

use crate::{AssetsPack, ErrorKind, Matrix, ParseError};
use forest::Forest;

/// A node of a [`SceneGraph`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneNode {
    /// Its name.
    pub name: String,
    /// The index of the mesh that it shows.
    pub mesh: Option<usize>,
    /// Its transform at rest, relative to its parent.
    pub transform: Matrix,
    /// The index of its parent.
    pub parent: Option<usize>,
    /// The indices of its children.
    pub children: Vec<usize>,
}

/// A file's nodes and clips. Indices are those of the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SceneGraph {
    nodes: Vec<SceneNode>,
    /// Every node after its parent, the roots first.
    order: Vec<usize>,
    root_count: usize,
    animations: Vec<Animation>,
}

impl SceneGraph {
    pub(crate) fn new(pack: &AssetsPack<'_>) -> Result<Self, ParseError> {
        let records: Vec<_> = pack.nodes().collect();
        let Forest { parents, order, root_count } =
            Forest::new(records.len(), |node| records[node].children()).map_err(
                |(node, cause)| {
                    ParseError::new(ErrorKind::BadHierarchy, records[node].offset, cause)
                        .within("node", node)
                },
            )?;
        let nodes: Vec<_> = (records.iter().zip(parents))
            .map(|(node, parent)| SceneNode {
                name: node.name().into(),
                mesh: node.mesh(),
                transform: node.transform(),
                parent,
                children: node.children().collect(),
            })
            .collect();
        let animations = (pack.clips().enumerate())
            .map(|(index, clip)| {
                Animation::new(&clip, pack.key_rule(), &nodes).map_err(|e| e.within("clip", index))
            })
            .collect::<Result<_, _>>()?;
        Ok(Self { nodes, order, root_count, animations })
    }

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

    /// All clips. The first is the default.
    pub fn animations(&self) -> &[Animation] {
        &self.animations
    }

    /// The clip with this name.
    pub fn animation(&self, name: &str) -> Option<&Animation> {
        self.animations.iter().find(|animation| animation.name() == name)
    }
}
