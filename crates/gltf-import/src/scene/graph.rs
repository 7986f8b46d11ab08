//! The scene and its tree of nodes.

use super::clip::Clip;
use super::fittings::{Camera, Light};
use super::material::Material;
use super::mesh::{Mesh, Skin};
use super::omission::Omission;
use super::texture::Image;
use super::transform::{Matrix, Transform, Trs};

/// One scene of a file, with only what it uses. Each list keeps the file's order.
///
/// A file that has meshes but no nodes is a mesh library, and all its meshes are here.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// Its name, which may be empty, like every other name.
    pub name: String,
    /// Its custom properties as JSON text with sorted keys, or empty if it has none.
    pub extras: String,
    /// The nodes that have no parent.
    pub roots: Vec<usize>,
    /// The nodes. They form a forest.
    pub nodes: Vec<Node>,
    /// The meshes that nodes draw.
    pub meshes: Vec<Mesh>,
    /// The materials of those meshes.
    pub materials: Vec<Material>,
    /// The images of those materials.
    pub images: Vec<Image>,
    /// The skins that bend the meshes.
    pub skins: Vec<Skin>,
    /// The cameras that nodes carry.
    pub cameras: Vec<Camera>,
    /// The lights that nodes carry.
    pub lights: Vec<Light>,
    /// The clips that have a channel on one of the nodes.
    pub clips: Vec<Clip>,
    /// What the file holds and this scene does not, and what was mended.
    pub omissions: Vec<Omission>,
}

/// A place in the tree.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node {
    /// As in the file.
    pub name: String,
    /// See [`Scene::extras`].
    pub extras: String,
    /// Its index in the file's `nodes`.
    pub source_index: usize,
    /// `None` for a root.
    pub parent: Option<usize>,
    /// In the file's order.
    pub children: Vec<usize>,
    /// Its place relative to its parent.
    pub transform: Transform,
    /// Its place in the scene before any clip plays.
    pub world: Matrix,
    /// Its own `KHR_node_visibility` flag. `false` hides its mesh and light, and those below it.
    pub visible: bool,
    /// The camera that looks down its negative Z axis.
    pub camera: Option<usize>,
    /// The light that it carries, which shines down its negative Z axis.
    pub light: Option<usize>,
    /// The mesh that it draws.
    pub mesh: Option<usize>,
    /// The skin that bends the mesh, in which case the node's own place is ignored.
    pub skin: Option<usize>,
    /// A weight for each morph target in place of the mesh's own, or none.
    pub weights: Vec<f32>,
    /// If this is not empty, the mesh is drawn at each of these places, relative to the node.
    pub instances: Vec<Trs>,
}
