//! Getting a device, and keeping its errors from becoming panics.

use super::{Uploader, wgpu};
use crate::{Error, ErrorKind, Result};

/// The features that make uploads smaller and faster, as far as `adapter` has them. Add them to
/// `required_features` when you request the device. Uploads work without them too.
pub fn wanted_features(adapter: &wgpu::Adapter) -> wgpu::Features {
    let wanted = wgpu::Features::TEXTURE_COMPRESSION_BC
        | wgpu::Features::TEXTURE_COMPRESSION_ETC2
        | wgpu::Features::TEXTURE_COMPRESSION_ASTC
        | wgpu::Features::TEXTURE_COMPRESSION_BC_SLICED_3D
        | wgpu::Features::TEXTURE_COMPRESSION_ASTC_SLICED_3D
        | wgpu::Features::UNRESTRICTED_BYTES_PER_ROW
        | wgpu::Features::ADDRESS_MODE_CLAMP_TO_BORDER;
    adapter.features() & wanted
}

#[cfg(not(target_family = "wasm"))]
impl Uploader {
    /// Opens a device without a window, for tools and tests, with the adapter's own limits.
    /// The environment variable `WGPU_BACKEND` can choose the back end.
    pub fn headless() -> Result<Self> {
        if wgpu::Instance::enabled_backend_features().is_empty() {
            let cause = "wgpu was built without a back end; turn on a feature such as `vulkan`";
            return Err(Error::new(ErrorKind::Device, cause));
        }
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
            .map_err(|cause| failure(&cause))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: wanted_features(&adapter),
            required_limits: adapter.limits(),
            ..Default::default()
        }))
        .map_err(|cause| failure(&cause))?;
        Ok(Self::new(&device, &queue))
    }

    /// Runs `work`, and reports what wgpu refused meanwhile as an error of `kind`.
    pub(super) fn guarded<T>(
        &self,
        kind: ErrorKind,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let [validation, internal, memory] =
            [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let result = work();
        // Outside a browser these futures are ready at once. Lack of memory comes first, since it
        // causes the other errors.
        let errors = [memory, internal, validation].map(|scope| pollster::block_on(scope.pop()));
        match errors.into_iter().flatten().next() {
            Some(error @ wgpu::Error::OutOfMemory { .. }) => Err(failure(&error)),
            Some(error) => Err(Error::new(kind, error.to_string().trim_end())),
            None => result,
        }
    }
}

#[cfg(target_family = "wasm")]
impl Uploader {
    /// A browser reports errors only later, so they are left to the device's own handler.
    pub(super) fn guarded<T>(&self, _: ErrorKind, work: impl FnOnce() -> Result<T>) -> Result<T> {
        work()
    }
}

pub(super) fn failure(cause: &dyn std::error::Error) -> Error {
    Error::new(ErrorKind::Device, cause)
}
