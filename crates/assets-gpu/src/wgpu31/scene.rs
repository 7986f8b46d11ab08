//! Lysa's view of a file, on the GPU.

use std::ops::Deref;

use lysa_assets_format::{AssetsPack, Material};

use super::Uploader;
use super::geometry::UvSets;
use super::model::GpuModel;
use crate::Result;

/// What Lysa sees in a version 1 file, on the GPU: for a renderer that neither skins nor morphs.
///
/// Its meshes are posed already and have one UV set, and its materials have Lysa's meaning. The
/// rest is as in a [`GpuModel`].
#[derive(Clone, Debug)]
pub struct GpuScene {
    model: GpuModel,
    materials: Vec<(String, Material<'static>)>,
}

impl Deref for GpuScene {
    type Target = GpuModel;

    fn deref(&self) -> &GpuModel {
        &self.model
    }
}

impl GpuScene {
    /// The materials.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = Material<'_>> + Clone {
        self.materials.iter().map(|(name, material)| Material { name, ..*material })
    }

    /// The material with this index.
    pub fn material(&self, index: usize) -> Option<Material<'_>> {
        self.materials.get(index).map(|(name, material)| Material { name, ..*material })
    }
}

impl Uploader {
    /// Like [`upload_model`](Self::upload_model), for Lysa's view.
    pub fn upload(&self, pack: &AssetsPack<'_>) -> Result<GpuScene> {
        let uv_sets: Vec<_> =
            pack.materials().map(|material| material.normal_slot.uv_set).collect();
        let model = self.submit(&pack.lysa_model(), UvSets::OneOf(&uv_sets))?;
        let owned =
            |material: Material<'_>| (material.name.into(), Material { name: "", ..material });
        Ok(GpuScene { model, materials: pack.materials().map(owned).collect() })
    }

    /// Like [`load_model`](Self::load_model), for Lysa's view.
    pub fn load(&self, file: &[u8]) -> Result<GpuScene> {
        let scene = self.upload(&AssetsPack::parse(file)?)?;
        self.wait_for(&scene).map(|()| scene)
    }

    /// Like [`upload`](Self::upload), for a name such as `app://res/models/inn.assets`.
    #[cfg(feature = "vfs")]
    pub fn upload_from(&self, vfs: &lysa_vfs::Vfs, name: &str) -> Result<GpuScene> {
        let file = vfs.read(name)?;
        let pack = AssetsPack::parse(&file).map_err(crate::Error::from);
        pack.and_then(|pack| self.upload(&pack)).map_err(|error| error.within(name))
    }

    /// Like [`load`](Self::load), for a name such as `app://res/models/inn.assets`.
    #[cfg(feature = "vfs")]
    pub fn load_from(&self, vfs: &lysa_vfs::Vfs, name: &str) -> Result<GpuScene> {
        self.load(&vfs.read(name)?).map_err(|error| error.within(name))
    }
}
