//! The uploader for wgpu 31.

mod device;
mod formats;
mod geometry;
mod image;
#[cfg(all(feature = "reload", any(feature = "texture", feature = "wgsl", feature = "spirv")))]
mod reload;
mod sampler;
mod scene;
#[cfg(any(feature = "wgsl", feature = "spirv"))]
mod shader;
mod staging;
#[cfg(feature = "texture")]
mod texture;

pub use device::wanted_features;
pub use geometry::{GpuMesh, GpuSurface, INDEX_FORMAT, VERTEX_LAYOUT};
pub use image::GpuImage;
pub use scene::{GpuScene, GpuTexture};
pub use wgpu_31 as wgpu;

use crate::UploadOptions;

/// Puts scenes, textures and shaders on one device. Cheap to clone and to send to another thread.
///
/// Whatever the device cannot take is an [`Error`](crate::Error), never a wgpu panic.
#[derive(Clone, Debug)]
pub struct Uploader {
    device: wgpu::Device,
    queue: wgpu::Queue,
    options: UploadOptions,
}

impl Uploader {
    /// An uploader for a device, best created with [`wanted_features`].
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self { device: device.clone(), queue: queue.clone(), options: UploadOptions::default() }
    }

    /// Replaces the options.
    #[must_use]
    pub fn with_options(self, options: UploadOptions) -> Self {
        Self { options, ..self }
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// Its queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    fn max_buffer_size(&self) -> u64 {
        self.options.max_buffer_size.min(self.device.limits().max_buffer_size)
    }
}
