//! The whole model of a file, on the GPU.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use lysa_assets_format::model::{Descriptions, Model};
use lysa_assets_format::scene::SceneGraph;
use lysa_assets_format::{Image, Slot, Texture};

use super::device::failure;
use super::geometry::UvSets;
use super::image::{Fitted, Source};
use super::staging::Transfer;
use super::{GpuImage, GpuMesh, Uploader, wgpu};
use crate::{Error, ErrorKind, Result, UploadStats};

/// A model on the GPU. It does not need the file's bytes, and its indices are the file's.
#[derive(Clone, Debug)]
pub struct GpuModel {
    images: Vec<GpuImage>,
    /// While one of these lives, later uploads share its texture.
    _shared: Vec<Arc<GpuImage>>,
    textures: Vec<Option<GpuTexture>>,
    descriptions: Descriptions,
    meshes: Vec<GpuMesh>,
    graph: SceneGraph,
    submission: Option<wgpu::SubmissionIndex>,
    stats: UploadStats,
}

/// What to bind for one of a material's slots. Textures share their images and samplers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GpuTexture {
    /// The image's index.
    pub image: usize,
    /// The image's view.
    pub view: wgpu::TextureView,
    /// The sampler.
    pub sampler: wgpu::Sampler,
}

impl GpuModel {
    /// The images.
    pub fn images(&self) -> &[GpuImage] {
        &self.images
    }

    /// The texture in a material's slot, if it has one.
    pub fn texture(&self, slot: &Slot) -> Option<&GpuTexture> {
        self.textures.get(slot.texture?)?.as_ref()
    }

    /// The materials, lights and cameras.
    pub fn descriptions(&self) -> &Descriptions {
        &self.descriptions
    }

    /// The meshes. Nodes that show the same mesh share it.
    pub fn meshes(&self) -> &[GpuMesh] {
        &self.meshes
    }

    /// The node tree, the skins and the clips.
    pub fn graph(&self) -> &SceneGraph {
        &self.graph
    }

    /// The one submission that carries all the data. WebGPU does not name its submissions.
    pub fn submission(&self) -> Option<&wgpu::SubmissionIndex> {
        self.submission.as_ref()
    }

    /// What the upload took.
    pub fn stats(&self) -> UploadStats {
        self.stats
    }
}

impl Uploader {
    /// Submits the whole model and returns without waiting for the GPU. You can draw it at once,
    /// since later work on the queue runs after the transfer.
    pub fn upload_model(&self, model: &Model<'_>) -> Result<GpuModel> {
        self.submit(model, UvSets::All)
    }

    /// Uploads the whole model in an `.assets` file of any version and waits until it has arrived,
    /// so it is best called on another thread. A browser cannot wait: use
    /// [`upload_model`](Self::upload_model) there.
    pub fn load_model(&self, file: &[u8]) -> Result<GpuModel> {
        let model = self.upload_model(&Model::parse(file)?)?;
        self.wait_for(&model).map(|()| model)
    }

    /// Like [`load_model`](Self::load_model), for a name such as `app://res/models/inn.assets`.
    #[cfg(feature = "vfs")]
    pub fn load_model_from(&self, vfs: &lysa_vfs::Vfs, name: &str) -> Result<GpuModel> {
        self.load_model(&vfs.read(name)?).map_err(|error| error.within(name))
    }

    pub(super) fn wait_for(&self, model: &GpuModel) -> Result<()> {
        let wait =
            wgpu::PollType::Wait { submission_index: model.submission.clone(), timeout: None };
        self.device.poll(wait).map(drop).map_err(|cause| failure(&cause))
    }

    pub(super) fn submit(&self, model: &Model<'_>, uv_sets: UvSets<'_>) -> Result<GpuModel> {
        let graph = model.graph()?;
        let groups = self.group_meshes(model, uv_sets)?;
        let geometry_bytes = groups.iter().map(|group| group.bytes()).sum();
        let (samplers, meshes) = self.guarded(ErrorKind::Device, || {
            let (samplers, mut meshes) = (self.create_samplers(model)?, Vec::new());
            for group in groups {
                meshes.append(&mut self.create_meshes(group, uv_sets)?);
            }
            Ok((samplers, meshes))
        })?;
        let (shared, Transfer { images, submission, stats }) = self.submit_images(model)?;
        let textures = model.textures.iter().zip(samplers).map(|(texture, sampler)| {
            let image = texture.image?;
            Some(GpuTexture { image, view: images[image].view.clone(), sampler })
        });
        Ok(GpuModel {
            textures: textures.collect(),
            images,
            _shared: shared,
            descriptions: model.descriptions(),
            meshes,
            graph,
            submission,
            stats: UploadStats { geometry_bytes, ..stats },
        })
    }

    /// Transfers each image that is not on the GPU yet, once, and gives all of them.
    fn submit_images(&self, model: &Model<'_>) -> Result<(Vec<Arc<GpuImage>>, Transfer)> {
        let key = |image: Image<'_>| (image.content_hash(), self.options.max_texture_side);
        let keys: Vec<_> = model.images.iter().map(key).collect();
        let mut known = self.shared_images.lock();
        let (mut found, mut new_keys, mut fitted) = (HashMap::new(), Vec::new(), Vec::new());
        for (image, &key) in model.images.iter().zip(&keys) {
            if let Entry::Vacant(entry) = found.entry(key)
                && entry.insert(known.get(&key)).is_none()
            {
                let named = |error: Error| error.within(format_args!("image {:?}", image.name()));
                fitted.push(self.fit_image(&image).map_err(named)?);
                new_keys.push(key);
            }
        }
        let mut transfer = self.guarded(ErrorKind::Device, || self.transfer(&fitted))?;
        for (key, image) in new_keys.into_iter().zip(transfer.images) {
            found.insert(key, Some(known.insert(key, image)));
        }
        let shared: Vec<_> = keys.iter().filter_map(|key| found[key].clone()).collect();
        transfer.images = shared.iter().map(|image| GpuImage::clone(image)).collect();
        transfer.stats.shared_images = keys.len() - fitted.len();
        Ok((shared, transfer))
    }

    fn fit_image<'data>(&self, image: &Image<'data>) -> Result<Fitted<'data>> {
        let unknown =
            || Error::new(ErrorKind::Unsupported, format!("{} is unknown", image.format()));
        self.fit(Source {
            label: image.name(),
            format: image.format().texture_format().ok_or_else(unknown)?,
            size: wgpu::Extent3d {
                width: image.width(),
                height: image.height(),
                depth_or_array_layers: 1,
            },
            view_dimension: wgpu::TextureViewDimension::D2,
            levels: image
                .levels()
                .map(|level| (level.data(), level.layout().pitch as usize))
                .collect(),
        })
    }

    /// One for each texture. Equal ones are shared, as a device has only a few thousand.
    fn create_samplers(&self, model: &Model<'_>) -> Result<Vec<wgpu::Sampler>> {
        let mut made = HashMap::new();
        let samplers = model.textures.iter().enumerate().map(|(number, texture)| {
            let sampler = match made.entry(Texture { image: None, ..texture }) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(
                    self.create_sampler(&texture)
                        .map_err(|e| e.within(format_args!("texture {number}")))?,
                ),
            };
            Ok(wgpu::Sampler::clone(sampler))
        });
        samplers.collect()
    }
}
