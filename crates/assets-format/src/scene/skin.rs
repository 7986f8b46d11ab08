use alloc::string::String;
use alloc::vec::Vec;

use super::matrix::multiply;
use crate::Matrix;
use crate::model::{Joint, Skin};

/// A skin of a [`SceneGraph`](super::SceneGraph).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneSkin {
    /// The name, which may be empty.
    pub name: String,
    /// What a vertex's joint indices refer to.
    pub joints: Vec<Joint>,
}

impl SceneSkin {
    pub(super) fn new(skin: &Skin<'_>) -> Self {
        Self { name: skin.name.into(), joints: skin.joints.to_vec() }
    }

    /// For each joint, the matrix that takes a vertex from its mesh into the scene.
    ///
    /// # Panics
    ///
    /// If `world` lacks a matrix for each node of the graph, as a [`Pose`](super::Pose) gives them.
    pub fn joint_matrices(&self, world: &[Matrix]) -> impl ExactSizeIterator<Item = Matrix> {
        self.joints.iter().map(|joint| multiply(&world[joint.node], &joint.inverse_bind))
    }
}
