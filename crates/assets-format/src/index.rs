//! The second step of reading: what needs memory or a pass over the bulk data.

use alloc::vec::Vec;

use crate::scene::SceneGraph;
use crate::{AssetsPack, Image, Material, Mesh, ParseError, Texture};

/// A fully checked file, with its records at hand by index.
#[derive(Clone, Debug)]
pub struct Index<'data> {
    images: Vec<Image<'data>>,
    textures: Vec<Texture>,
    materials: Vec<Material<'data>>,
    meshes: Vec<Mesh<'data>>,
    graph: SceneGraph,
}

impl<'data> AssetsPack<'data> {
    /// Checks what `parse` left, in linear time: that every index names a vertex of its mesh, that
    /// the nodes form a forest, and that key times are in order.
    pub fn index(&self) -> Result<Index<'data>, ParseError> {
        let graph = self.lysa_model().graph()?;
        Ok(Index {
            images: self.images().collect(),
            textures: self.textures().collect(),
            materials: self.materials().collect(),
            meshes: self.meshes().collect(),
            graph,
        })
    }
}

impl<'data> Index<'data> {
    /// The images, which [`Texture::image`] refers to.
    pub fn images(&self) -> &[Image<'data>] {
        &self.images
    }

    /// The textures, which [`Slot::texture`](crate::Slot::texture) refers to.
    pub fn textures(&self) -> &[Texture] {
        &self.textures
    }

    /// The materials, which [`Surface::material`](crate::Surface::material) refers to.
    pub fn materials(&self) -> &[Material<'data>] {
        &self.materials
    }

    /// The meshes, which nodes refer to.
    pub fn meshes(&self) -> &[Mesh<'data>] {
        &self.meshes
    }

    /// The node tree and the clips.
    pub fn graph(&self) -> &SceneGraph {
        &self.graph
    }

    /// The node tree and the clips, which outlive the file's bytes.
    pub fn into_graph(self) -> SceneGraph {
        self.graph
    }
}
