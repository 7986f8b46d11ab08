//! The whole model, as the writer takes it.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::check;
use super::scene::{Image, Scene};
use crate::model::{self, Clip, Mesh, Node, Surface, Track};

/// The whole model before its pixels are known.
pub type Model<'a> = model::Model<'a, Vec<ModelImage<'a>>>;

/// Where an image of the whole model gets its pixels.
#[derive(Clone, Copy, Debug)]
pub enum ModelImage<'a> {
    /// It shares those of an image in Lysa's view.
    Lysa {
        /// Its name, of any length.
        name: &'a str,
        /// An index into [`Scene::images`].
        index: usize,
    },
    /// It has its own, which are stored with tight rows. Its name may have any length.
    Own(Image<'a>),
}

impl<'a> From<&Scene<'a>> for Model<'a> {
    /// The whole model that a reader finds in this scene's file when that has no tail.
    fn from(scene: &Scene<'a>) -> Self {
        let images = (scene.images.iter().enumerate())
            .map(|(index, image)| ModelImage::Lysa { name: image.name, index });
        let meshes = scene.meshes.iter().map(|mesh| {
            let surfaces = mesh.surfaces.iter().map(|surface| Surface {
                material: surface.material,
                indices: surface.indices.into(),
                positions: surface.positions.into(),
                normals: surface.normals.into(),
                tangents: surface.tangents.into(),
                uv_sets: surface.uv_sets.iter().map(|&set| set.into()).collect(),
                ..Surface::default()
            });
            Mesh { name: mesh.name, surfaces: surfaces.collect(), ..Mesh::default() }
        });
        let nodes = scene.nodes.iter().map(|node| Node {
            name: node.name,
            mesh: node.mesh,
            transform: node.transform,
            children: node.children.to_vec().into(),
            ..Node::default()
        });
        let clips = scene.clips.iter().map(|clip| {
            let tracks = clip.tracks.iter().map(|t| {
                Track::of_lysa(t.node, t.kind, t.interpolation, t.times.into(), t.keys.into())
            });
            Clip { name: clip.name, extras: "", tracks: tracks.collect() }
        });
        Self {
            images: images.collect(),
            textures: scene.textures.clone().into(),
            materials: scene.materials.iter().map(|&material| material.into()).collect(),
            meshes: meshes.collect(),
            nodes: nodes.collect(),
            clips: clips.collect(),
            ..Self::default()
        }
    }
}

/// Refuses whatever the reader would. `scene` holds the images that the model may share.
pub(super) fn check_model(whole: &Model<'_>, scene: &Scene<'_>) -> Result<(), String> {
    check::each("image", &whole.images, |image| match image {
        ModelImage::Lysa { index, .. } => {
            check::exists("Lysa's image", Some(*index), &scene.images)
        }
        ModelImage::Own(image) => check::image_size(image),
    })?;
    let records = || {
        model::check::tables(whole, whole.images.len())?;
        model::values::check(whole)?;
        model::check::each("clip", &whole.clips, |at, clip| {
            (clip.tracks.iter())
                .try_for_each(|t| model::values::check_times(at, &Vec::from_iter(t.times.iter())))
        })
    };
    records().map_err(|error| error.to_string())
}

/// Whether the model's images are just those of Lysa's view.
pub(super) fn same_images(whole: &Model<'_>, scene: &Scene<'_>) -> bool {
    whole.images.len() == scene.images.len()
        && whole.images.iter().zip(&scene.images).enumerate().all(|(at, (image, lysa))| {
            matches!(*image, ModelImage::Lysa { name, index } if index == at && name == lysa.name)
        })
}
