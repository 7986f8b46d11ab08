//! The scene that Lysa loads.

use std::collections::HashSet;

use lysa_assets_format::{RowPitch, Texture, write};
use lysa_gltf_import::Scene;

use super::clips::{self, Clip};
use super::materials::Materials;
use super::meshes::{self, Mesh};
use super::tree::{Node, Tree};
use super::{names, unshown};
use crate::images::{Images, Request};
use crate::loss::{LossKind, Losses};
use crate::options::Backend;

pub(crate) struct View {
    nodes: Vec<Node>,
    meshes: Vec<Mesh>,
    materials: Materials,
    clips: Vec<Clip>,
    textures: Vec<Texture>,
    image_names: Vec<String>,
    backend: Backend,
}

impl View {
    /// Makes the first `requests`, for the images that it needs. The vertices of `scene` must be as imported:
    /// normals are made after a pose is baked.
    pub fn of(
        scene: &Scene,
        backend: Backend,
        requests: &mut Vec<Request>,
        losses: &mut Losses,
    ) -> Self {
        unshown::note(scene, losses);
        let mut tree = Tree::new(scene);
        let meshes = meshes::convert(scene, &mut tree, losses);
        tree.fit_names(scene, losses);
        let clips = clips::convert(scene, losses);
        let surfaces = meshes.iter().flat_map(|mesh| &mesh.surfaces);
        let wanted = surfaces.map(|surface| surface.material).collect();
        let materials = Materials::new(scene, &wanted, requests, losses);
        let (textures, image_names) = (Vec::new(), Vec::new());
        Self { nodes: tree.nodes, meshes, materials, clips, textures, image_names, backend }
    }

    /// Makes the textures, once it is known which requests share an image.
    pub fn bind(&mut self, images: &Images, losses: &mut Losses) {
        self.textures = self.materials.bind(images);
        // Its requests came first, so its images do.
        let count = self.textures.iter().filter_map(|t| t.image).max().map_or(0, |last| last + 1);
        let names = (0..count).map(|index| images.record(index).name);
        self.image_names = names::shorten("image", names, losses);
        self.note_capacities(losses);
    }

    pub fn image_count(&self) -> usize {
        self.image_names.len()
    }

    /// By now the vertices of `scene` must be complete.
    pub fn record<'a>(&'a self, scene: &'a Scene, images: &'a Images) -> write::Scene<'a> {
        let named = self.image_names.iter().enumerate();
        let meshes = self.meshes.iter().map(|mesh| mesh.record(scene, &self.materials));
        write::Scene {
            images: named
                .map(|(index, name)| write::Image { name, ..images.record(index) })
                .collect(),
            textures: self.textures.clone(),
            materials: self.materials.records(),
            meshes: meshes.collect(),
            nodes: self.nodes.iter().map(Node::record).collect(),
            clips: self.clips.iter().map(Clip::record).collect(),
            row_pitch: match self.backend {
                Backend::Vulkan => RowPitch::Vulkan,
                Backend::D3d12 => RowPitch::D3d12,
            },
        }
    }

    fn note_capacities(&self, losses: &mut Losses) {
        let samplers: HashSet<_> =
            self.textures.iter().map(|&texture| Texture { image: None, ..texture }).collect();
        let capacities = [
            ("materials", self.materials.len(), 100),
            // Lysa makes one image on the GPU for each texture.
            ("images", self.textures.len(), 500),
            ("meshes", self.meshes.len(), 1000),
            // It has room for 20, has 6 of its own, and takes no more textures once it is full.
            ("samplers", samplers.len(), 13),
        ];
        for (what, count, capacity) in capacities {
            if count > capacity {
                losses.unshown(LossKind::Capacity, format!("{count} {what} (room for {capacity})"));
            }
        }
    }
}
