//! What a loaded FBX file holds.

use lysa_vfs::AssetPathBuf;

use crate::Bytes;
use crate::image::Image;

/// A 4x4 matrix, as four columns.
pub type Matrix = [[f32; 4]; 4];

/// How to load an FBX file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FbxOptions {
    /// Lists a texture file that is missing in [`Model::omissions`], where it would be an error.
    pub allow_missing_textures: bool,
}

impl FbxOptions {
    /// Sets [`allow_missing_textures`](field@Self::allow_missing_textures).
    #[must_use]
    pub const fn allow_missing_textures(self, allow_missing_textures: bool) -> Self {
        Self { allow_missing_textures }
    }
}

/// A whole FBX file. Its parts refer to each other by index.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// The tree, with the root first and every parent before its children.
    pub nodes: Vec<Node>,
    /// The meshes, which nodes may share.
    pub meshes: Vec<Mesh>,
    /// The materials.
    pub materials: Vec<Material>,
    /// The textures, one for each file.
    pub textures: Vec<Texture>,
    /// The animations.
    pub clips: Vec<Clip>,
    /// What the file has that is not loaded, such as cameras, lights and blend shapes.
    pub omissions: Vec<String>,
}

/// A place in the tree.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// Its name.
    pub name: String,
    /// The node above it.
    pub parent: Option<usize>,
    /// Its position in its parent.
    pub translation: [f32; 3],
    /// Its rotation, as a quaternion with w last.
    pub rotation: [f32; 4],
    /// Its scale.
    pub scale: [f32; 3],
    /// From its own space to the model's, before any clip plays.
    pub world: Matrix,
    /// Whether it is a bone of a skeleton.
    pub is_bone: bool,
    /// The mesh that it draws.
    pub mesh: Option<usize>,
    /// The material for each [`Primitive::slot`] of that mesh. It is empty if there are none.
    pub materials: Vec<usize>,
}

/// Geometry, split by material.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Its name.
    pub name: String,
    /// Its parts.
    pub primitives: Vec<Primitive>,
    /// The bones that move it, if it is skinned.
    pub joints: Vec<Joint>,
}

/// Triangles of one material. An attribute has a value for each position, or is empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Primitive {
    /// Its index in [`Node::materials`].
    pub slot: usize,
    /// Three vertices for each triangle, counter-clockwise.
    pub indices: Vec<u32>,
    /// The positions.
    pub positions: Vec<[f32; 3]>,
    /// The normals, generated if the file has none.
    pub normals: Vec<[f32; 3]>,
    /// Each set of texture coordinates.
    pub uv_sets: Vec<Vec<[f32; 2]>>,
    /// The first set of vertex colours.
    pub colors: Vec<[f32; 4]>,
    /// The four strongest bones of each vertex, as indices into [`Mesh::joints`].
    pub joints: Vec<[u32; 4]>,
    /// Their weights, which add up to 1, or to 0 for a vertex that no bone moves.
    pub weights: Vec<[f32; 4]>,
}

/// One bone of a skinned mesh.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// The bone's node.
    pub node: usize,
    /// From the mesh's space to the bone's, in the pose in which they were bound.
    pub inverse_bind: Matrix,
}

/// A surface's look, in metal and roughness terms whatever shader the file uses.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Its name.
    pub name: String,
    /// Its colour and opacity.
    pub base_color: [f32; 4],
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// The light that it gives off.
    pub emissive: [f32; 3],
    /// The texture that stands in for its colour.
    pub base_color_texture: Option<usize>,
    /// Its normal map.
    pub normal_texture: Option<usize>,
    /// All its textures, each with the name of the FBX property that it drives.
    pub textures: Vec<(String, usize)>,
}

/// An embedded or referenced image.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texture {
    /// The file's name as the model has it.
    pub name: String,
    /// The file that was read; `None` if it is embedded.
    pub path: Option<AssetPathBuf>,
    /// The file's content.
    pub encoded: Bytes,
    /// Its pixels, if it is a PNG or JPEG.
    pub image: Option<Image>,
}

/// An animation, baked to keys that blend linearly.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// Its name.
    pub name: String,
    /// Its length in seconds.
    pub duration: f32,
    /// The nodes that it moves.
    pub tracks: Vec<Track>,
}

/// The keys of one node: seconds from the clip's start, each with a value that replaces the node's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Track {
    /// The node.
    pub node: usize,
    /// Keys for [`Node::translation`].
    pub translation: Vec<(f32, [f32; 3])>,
    /// Keys for [`Node::rotation`].
    pub rotation: Vec<(f32, [f32; 4])>,
    /// Keys for [`Node::scale`].
    pub scale: Vec<(f32, [f32; 3])>,
}
