//! The images that are on the GPU, by their content.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use lysa_assets_format::ContentHash;

use super::wgpu;

/// A texture on the GPU, with a view of all its levels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GpuImage {
    /// It can be sampled, copied from and copied to. A scene's may be other scenes' too.
    pub texture: wgpu::Texture,
    /// 2D, unless a KTX2 or DDS file held an array, a cube map or a volume.
    pub view: wgpu::TextureView,
}

/// An image's content, and the longest side that was allowed for it.
pub(super) type Key = (ContentHash, u32);

/// It keeps no texture alive: the scenes do.
#[derive(Clone, Debug, Default)]
pub(super) struct SharedImages(Arc<Mutex<Known>>);

#[derive(Debug, Default)]
pub(super) struct Known(HashMap<Key, Weak<GpuImage>>);

impl SharedImages {
    /// Hold this until new images are submitted, so that no other thread uploads them again or
    /// draws them too early.
    pub fn lock(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Known {
    pub fn get(&self, key: &Key) -> Option<Arc<GpuImage>> {
        self.0.get(key)?.upgrade()
    }

    pub fn insert(&mut self, key: Key, image: GpuImage) -> Arc<GpuImage> {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, image| image.strong_count() > 0);
            self.0.reserve(self.0.len());
        }
        let image = Arc::new(image);
        self.0.insert(key, Arc::downgrade(&image));
        image
    }
}
