use std::collections::hash_map::{Entry, HashMap};

use lysa_assets_format::scene::SceneGraph;
use lysa_assets_format::{AssetsPack, Image, Index, Material, Slot, Texture};

use super::device::failure;
use super::image::{Fitted, Source};
use super::staging::Transfer;
use super::{GpuImage, GpuMesh, Uploader, wgpu};
use crate::{Error, ErrorKind, Result, UploadStats};

/// An `.assets` file on the GPU. It no longer needs the file's bytes, and its indices are the file's.
#[derive(Clone, Debug)]
pub struct GpuScene {
    images: Vec<GpuImage>,
    textures: Vec<Option<GpuTexture>>,
    materials: Vec<(String, Material<'static>)>,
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

impl GpuScene {
    /// The images.
    pub fn images(&self) -> &[GpuImage] {
        &self.images
    }

    /// The texture in a material's slot, if it has one.
    pub fn texture(&self, slot: &Slot) -> Option<&GpuTexture> {
        self.textures.get(slot.texture?)?.as_ref()
    }

    /// The materials.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = Material<'_>> + Clone {
        self.materials.iter().map(|(name, material)| Material { name, ..*material })
    }

    /// The material with this index.
    pub fn material(&self, index: usize) -> Option<Material<'_>> {
        self.materials.get(index).map(|(name, material)| Material { name, ..*material })
    }

    /// The meshes. Nodes that show the same mesh share it.
    pub fn meshes(&self) -> &[GpuMesh] {
        &self.meshes
    }

    /// The node tree and the clips.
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
    /// Submits the scene's data and returns without waiting for the GPU. You can draw it at once,
    /// since later work on the queue runs after the transfer.
    pub fn upload(&self, pack: &AssetsPack<'_>) -> Result<GpuScene> {
        let index = pack.index()?;
        let fitted: Vec<_> = (index.images().iter())
            .map(|image| {
                self.fit_image(image)
                    .map_err(|e| e.within(format_args!("image {:?}", image.name())))
            })
            .collect::<Result<_>>()?;
        let groups = self.group_meshes(&index)?;
        self.guarded(ErrorKind::Device, || {
            let samplers = self.create_samplers(&index)?;
            let mut meshes = Vec::new();
            for group in &groups {
                meshes.append(&mut self.create_meshes(group, index.materials())?);
            }
            let Transfer { images, submission, mut stats } = self.transfer(&fitted)?;
            stats.geometry_bytes = groups.iter().map(|group| group.bytes()).sum();

            let textures = (index.textures().iter().zip(samplers))
                .map(|(texture, sampler)| {
                    let image = texture.image?;
                    Some(GpuTexture { image, view: images[image].view.clone(), sampler })
                })
                .collect();
            let materials = (index.materials().iter())
                .map(|material| (material.name.to_owned(), Material { name: "", ..*material }))
                .collect();
            let graph = index.into_graph();
            Ok(GpuScene { images, textures, materials, meshes, graph, submission, stats })
        })
    }

    /// Uploads the bytes of an `.assets` file and waits until they have arrived, so it is best
    /// called on another thread. A browser cannot wait: use [`upload`](Self::upload) there.
    pub fn load(&self, file: &[u8]) -> Result<GpuScene> {
        let scene = self.upload(&AssetsPack::parse(file)?)?;
        let submission_index = scene.submission.clone();
        let wait = wgpu::PollType::Wait { submission_index, timeout: None };
        self.device.poll(wait).map_err(|cause| failure(&cause))?;
        Ok(scene)
    }

    /// Like [`upload`](Self::upload), for a name such as `app://res/models/inn.assets`.
    #[cfg(feature = "vfs")]
    pub fn upload_from(&self, vfs: &lysa_vfs::Vfs, name: &str) -> Result<GpuScene> {
        let file = vfs.read(name)?;
        let pack = AssetsPack::parse(&file).map_err(Error::from);
        pack.and_then(|pack| self.upload(&pack)).map_err(|error| error.within(name))
    }

    /// Like [`load`](Self::load), for a name such as `app://res/models/inn.assets`.
    #[cfg(feature = "vfs")]
    pub fn load_from(&self, vfs: &lysa_vfs::Vfs, name: &str) -> Result<GpuScene> {
        self.load(&vfs.read(name)?).map_err(|error| error.within(name))
    }

    fn fit_image<'data>(&self, image: &Image<'data>) -> Result<Fitted<'data>> {
        let unknown =
            || Error::new(ErrorKind::Unsupported, format!("{} is unknown", image.format()));
        self.fit(Source {
            label: image.name(),
            format: lysa_texture_format::TextureFormat::from_lysa(image.format().0)
                .ok_or_else(unknown)?,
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
    fn create_samplers(&self, index: &Index<'_>) -> Result<Vec<wgpu::Sampler>> {
        let mut made = HashMap::new();
        let samplers = index.textures().iter().enumerate().map(|(number, texture)| {
            let sampler = match made.entry(Texture { image: None, ..*texture }) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(
                    self.create_sampler(texture)
                        .map_err(|e| e.within(format_args!("texture {number}")))?,
                ),
            };
            Ok(wgpu::Sampler::clone(sampler))
        });
        samplers.collect()
    }
}
