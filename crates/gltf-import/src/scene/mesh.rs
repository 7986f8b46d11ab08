//! Geometry, and the skins that bend it.

use super::transform::Matrix;

/// Geometry that nodes can share.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mesh {
    /// As in the file.
    pub name: String,
    /// See [`Scene::extras`](crate::Scene::extras). The names of morph targets stay in it.
    pub extras: String,
    /// Its index in the file's `meshes`.
    pub source_index: usize,
    /// Those of its primitives that have triangles, which may be none.
    pub primitives: Vec<Primitive>,
    /// The default weight of each morph target. Every primitive has this many targets.
    pub weights: Vec<f32>,
    /// A name for each morph target, or none at all. Exporters put them in `extras.targetNames`.
    pub target_names: Vec<String>,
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
    /// The normals as stored, which need not be of unit length. One that was not finite is zero.
    pub normals: Vec<[f32; 3]>,
    /// The tangents as stored, with the bitangent's sign last. One that was not finite is zero.
    pub tangents: Vec<[f32; 4]>,
    /// The UV sets, by number. One that the file skips is empty.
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
    /// How much each joint counts. None is negative, and over all its sets a vertex's weights add
    /// up to 1, or to 0 if no joint moves it.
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
    /// As in the file.
    pub name: String,
    /// At least one.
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
