//! Puts the tables together.

use std::collections::BTreeSet;
use std::ops::Range;

use lysa_assets_format::Slot;
use lysa_assets_format::model::SceneInfo;
use lysa_assets_format::write::{Model, ModelImage};
use lysa_gltf_import::Scene;

use super::meshes::Meshes;
use super::{clips, materials, nodes};
use crate::images::{Images, Request};
use crate::shading::Tint;
use crate::textures::Textures;

pub(crate) struct Whole {
    tint: Tint,
    /// Which of the conversion's requests for images are its own.
    requests: Range<usize>,
}

impl Whole {
    /// Adds the images that it needs to `requests`.
    pub fn of(scene: &Scene, tint: Tint, requests: &mut Vec<Request>) -> Self {
        let first = requests.len();
        materials::all(scene, tint, &mut |request| {
            requests.push(request);
            Slot::default()
        });
        Self { tint, requests: first..requests.len() }
    }

    /// The first `shared` of `images` are those of Lysa's view.
    pub fn record<'a>(&self, scene: &'a Scene, images: &'a Images, shared: usize) -> Model<'a> {
        let used = self.requests.clone().map(|request| images.image_of(request));
        let used = Vec::from_iter(BTreeSet::from_iter(used));
        let mut textures = Textures::default();
        let mut next = self.requests.start;
        let materials = materials::all(scene, self.tint, &mut |Request { texture, .. }| {
            let image = used.partition_point(|&other| other < images.image_of(next));
            next += 1;
            Slot {
                texture: Some(textures.index_of(image, texture.sampler)),
                uv_set: texture.uv_set as u32,
                transform: texture.transform.columns(),
            }
        });
        let images = used.iter().map(|&index| match images.record(index) {
            image if index < shared => ModelImage::Lysa { name: image.name, index },
            image => ModelImage::Own(image),
        });

        let meshes = Meshes::of(scene);
        let (nodes, skins) = nodes::with_skins(scene, &meshes);
        Model {
            scene: SceneInfo { name: &scene.name, extras: &scene.extras },
            images: images.collect(),
            textures: textures.into_list().into(),
            materials: materials.into(),
            nodes: nodes.into(),
            skins: skins.into(),
            lights: scene.lights.iter().map(nodes::light).collect(),
            cameras: scene.cameras.iter().map(nodes::camera).collect(),
            clips: clips::all(scene, &meshes).into(),
            meshes: meshes.into_list().into(),
        }
    }
}
