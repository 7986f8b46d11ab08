//! The plain scene. Every index in it is in range, and every number is finite.

use crate::{Image, Material, Matrix, Transform, Trs};

/// One scene of a file, with only what it uses. Each list keeps the file's order.
///
/// A file that has meshes but no nodes is a mesh library, and all its meshes are here.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// Its name, which may be empty, like every other name.
    pub name: String,
    /// The nodes that have no parent.
    pub roots: Vec<usize>,
    /// The nodes. They form a forest.
    pub nodes: Vec<Node>,
    /// The meshes.
    pub meshes: Vec<Mesh>,
    /// The materials.
    pub materials: Vec<Material>,
    /// The images.
    pub images: Vec<Image>,
    /// The skins.
    pub skins: Vec<Skin>,
    /// The clips that have a channel on one of the nodes.
    pub clips: Vec<Clip>,
    /// What the file holds and this scene does not.
    pub omissions: Vec<Omission>,
}

/// A place in the tree.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node {
    /// Its name.
    pub name: String,
    /// Its index in the file's `nodes`.
    pub source_index: usize,
    /// Its parent.
    pub parent: Option<usize>,
    /// Its children.
    pub children: Vec<usize>,
    /// Its place relative to its parent.
    pub transform: Transform,
    /// Its place in the scene before any clip plays.
    pub world: Matrix,
    /// The mesh that it draws.
    pub mesh: Option<usize>,
    /// The skin that bends the mesh, in which case the node's own place is ignored.
    pub skin: Option<usize>,
    /// Morph weights that replace those of the mesh, unless this is empty.
    pub weights: Vec<f32>,
    /// If this is not empty, the mesh is drawn at each of these places, relative to the node.
    pub instances: Vec<Trs>,
}

/// Geometry that nodes can share.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mesh {
    /// Its name.
    pub name: String,
    /// Its index in the file's `meshes`.
    pub source_index: usize,
    /// Those of its primitives that have triangles, which may be none.
    pub primitives: Vec<Primitive>,
    /// The default morph weights. A target past the end has weight zero.
    pub weights: Vec<f32>,
}

/// Indexed triangles with one material. Each attribute is empty or has one value for each position.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Primitive {
    /// Its material, or `None` for glTF's default one.
    pub material: Option<usize>,
    /// Three for each triangle, counter-clockwise. Strips and fans are converted.
    pub indices: Vec<u32>,
    /// The positions. Vertices that no triangle uses are left out.
    pub positions: Vec<[f32; 3]>,
    /// The normals as stored, which need not be of unit length.
    pub normals: Vec<[f32; 3]>,
    /// The tangents as stored, with the bitangent's sign last.
    pub tangents: Vec<[f32; 4]>,
    /// The UV sets, by number.
    pub uv_sets: Vec<Vec<[f32; 2]>>,
    /// The linear RGBA colours of `COLOR_0`.
    pub colors: Vec<[f32; 4]>,
    /// The joints that move each vertex, in sets of four.
    pub influences: Vec<Influences>,
    /// The morph targets.
    pub targets: Vec<MorphTarget>,
}

/// Four joints for each vertex.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Influences {
    /// Indices into the joints of the node's skin. One whose weight is zero is zero.
    pub joints: Vec<[u16; 4]>,
    /// How much each joint counts.
    pub weights: Vec<[f32; 4]>,
}

/// What a morph target adds to each vertex at weight 1. An empty list adds nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MorphTarget {
    /// Added to the positions.
    pub positions: Vec<[f32; 3]>,
    /// Added to the normals.
    pub normals: Vec<[f32; 3]>,
    /// Added to the tangents.
    pub tangents: Vec<[f32; 3]>,
}

/// The joints that bend a mesh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Skin {
    /// Its name.
    pub name: String,
    /// Its joints.
    pub joints: Vec<Joint>,
}

/// One joint of a skin. It moves a vertex into the scene by `world * inverse_bind`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Joint {
    /// Its node, unless the exporter left that out of the scene.
    pub node: Option<usize>,
    /// Its place in the scene before any clip plays.
    pub world: Matrix,
    /// From the mesh's space to the joint's.
    pub inverse_bind: Matrix,
}

/// An animation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Clip {
    /// Its name.
    pub name: String,
    /// Its index in the file's `animations`.
    pub source_index: usize,
    /// At least one channel, and at most one for each property of a node.
    pub channels: Vec<Channel>,
}

/// The keys of one property of one node.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Channel {
    /// The node that it changes.
    pub node: usize,
    /// What it changes.
    pub property: Property,
    /// How to get from key to key.
    pub interpolation: Interpolation,
    /// The keys' times in seconds: at least one, and never falling.
    pub times: Vec<f32>,
    /// The keys' values, back to back. A cubic key has three: in-tangent, value and out-tangent.
    pub values: Vec<f32>,
}

/// What a channel changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Property {
    /// Three numbers to a value.
    Translation,
    /// A quaternion, so four numbers to a value.
    Rotation,
    /// Three numbers to a value.
    Scale,
    /// One number for each morph target.
    Weights,
}

/// How a channel gets from key to key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// It holds each value until the next key.
    Step,
    /// Along a line, or for rotations along the shorter arc.
    Linear,
    /// Along a Hermite curve.
    CubicSpline,
}

/// Something in the file that the scene does not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Omission {
    /// What sort of thing it is.
    pub kind: OmissionKind,
    /// Its name or, if it has none, its JSON path.
    pub item: String,
}

/// The sorts of thing that a scene does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OmissionKind {
    /// A node's camera.
    Camera,
    /// A node's light.
    Light,
    /// An application's own data: `extras`, or an attribute that glTF does not define.
    Extras,
    /// Another scene, or a node, mesh or clip that this scene does not use.
    OutsideScene,
    /// A mesh's points or lines.
    PointsAndLines,
    /// A mesh's primitive that has no positions, or no whole triangle.
    EmptyPrimitive,
    /// A mesh's sets of colours other than `COLOR_0`.
    ColorSet,
    /// An extension that was ignored.
    Extension,
    /// A channel that changes something other than a node, or repeats another.
    Channel,
    /// A texture that has no image in a supported form.
    Texture,
    /// Text that is not UTF-8, whose bad bytes were replaced.
    Text,
}

impl Omission {
    pub(crate) fn new(kind: OmissionKind, item: impl Into<String>) -> Self {
        Self { kind, item: item.into() }
    }
}
