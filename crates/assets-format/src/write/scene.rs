//! What the writer takes. Names may have at most 63 bytes and no NUL.

use alloc::vec::Vec;

use crate::{Interpolation, Material, Matrix, RowPitch, Texture, TrackKind};

/// Everything in a file but the pixels. Records refer to each other by index.
#[derive(Clone, Debug, Default)]
pub struct Scene<'a> {
    /// The images, whose pixels follow through [`Writer::write_image`](crate::write::Writer::write_image).
    pub images: Vec<Image<'a>>,
    /// The textures.
    pub textures: Vec<Texture>,
    /// The materials.
    pub materials: Vec<Material<'a>>,
    /// The meshes.
    pub meshes: Vec<Mesh<'a>>,
    /// The nodes, in any order.
    pub nodes: Vec<Node<'a>>,
    /// The clips. The first is the default.
    pub clips: Vec<Clip<'a>>,
    /// How to pad the images' rows.
    pub row_pitch: RowPitch,
}

/// What must be known of an image before its pixels are.
#[derive(Clone, Copy, Debug)]
pub struct Image<'a> {
    /// Its name.
    pub name: &'a str,
    /// The width of level 0. GPUs need a multiple of 4 for block-compressed formats.
    pub width: u32,
    /// The height of level 0. GPUs need a multiple of 4 for block-compressed formats.
    pub height: u32,
    /// The number of mip levels. Lysa takes at most [`level_count`](crate::level_count).
    pub level_count: u32,
}

/// A mesh.
#[derive(Clone, Debug, Default)]
pub struct Mesh<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its surfaces, in drawing order.
    pub surfaces: Vec<Surface<'a>>,
}

/// An indexed triangle list with one material.
#[derive(Clone, Debug, Default)]
pub struct Surface<'a> {
    /// The material's index.
    pub material: Option<usize>,
    /// Three for each triangle, counting from this *surface's* first vertex. The writer makes them
    /// relative to the mesh.
    pub indices: &'a [u32],
    /// One for each vertex.
    pub positions: &'a [[f32; 3]],
    /// One for each vertex, or none.
    pub normals: &'a [[f32; 3]],
    /// One for each vertex, or none.
    pub tangents: &'a [[f32; 4]],
    /// Any number of sets, each with a UV for each vertex.
    pub uv_sets: Vec<&'a [[f32; 2]]>,
}

/// A node.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    /// Its name.
    pub name: &'a str,
    /// The index of the mesh that it shows.
    pub mesh: Option<usize>,
    /// Its transform, relative to its parent.
    pub transform: Matrix,
    /// The indices of its children.
    pub children: &'a [usize],
}

/// An animation clip.
#[derive(Clone, Debug, Default)]
pub struct Clip<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its tracks.
    pub tracks: Vec<Track<'a>>,
}

/// One animated property of one node.
#[derive(Clone, Copy, Debug)]
pub struct Track<'a> {
    /// The node's index.
    pub node: usize,
    /// The property.
    pub kind: TrackKind,
    /// What it gives between two keys.
    pub interpolation: Interpolation,
    /// The time of each key in seconds, in order.
    pub times: &'a [f32],
    /// The keys, from [`encode`](crate::keys::KeyRule::encode) of the default key rule.
    pub keys: &'a [[f32; 4]],
}
