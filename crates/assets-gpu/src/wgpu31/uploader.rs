use super::shared_images::SharedImages;
use super::wgpu;
use crate::UploadOptions;

/// Puts scenes, textures and shaders on one device. Cheap to clone and to send to another thread.
///
/// Scenes that it and its clones load share the textures of equal images, for as long as one of
/// them lives.
///
/// Whatever the device cannot take is an [`Error`](crate::Error), never a wgpu panic.
#[derive(Clone, Debug)]
pub struct Uploader {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) options: UploadOptions,
    pub(super) shared_images: SharedImages,
}

impl Uploader {
    /// An uploader for a device, best created with [`wanted_features`](super::wanted_features).
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let (options, shared_images) = Default::default();
        Self { device: device.clone(), queue: queue.clone(), options, shared_images }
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

    pub(super) fn max_buffer_size(&self) -> u64 {
        self.options.max_buffer_size.min(self.device.limits().max_buffer_size)
    }
}
