/// How to upload. The defaults use all that the device allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UploadOptions {
    pub(crate) max_buffer_size: u64,
    pub(crate) max_texture_side: u32,
    pub(crate) anisotropy: u16,
}

impl Default for UploadOptions {
    fn default() -> Self {
        Self { max_buffer_size: u64::MAX, max_texture_side: u32::MAX, anisotropy: 1 }
    }
}

impl UploadOptions {
    /// Keeps staging, vertex and index buffers smaller than the device's own limit does.
    #[must_use]
    pub fn max_buffer_size(self, bytes: u64) -> Self {
        Self { max_buffer_size: bytes, ..self }
    }

    /// Leaves out the mips with a side over `pixels`, as a texture quality setting. A texture that
    /// has no mip so small keeps its smallest.
    #[must_use]
    pub fn max_texture_side(self, pixels: u32) -> Self {
        Self { max_texture_side: pixels, ..self }
    }

    /// The anisotropy, from 1 to 16, of a scene's linearly filtered samplers.
    #[must_use]
    pub fn anisotropy(self, samples: u16) -> Self {
        Self { anisotropy: samples.clamp(1, 16), ..self }
    }
}

/// What an upload took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UploadStats {
    /// The staging buffers that the images went through. It is 0 on a GL device without
    /// `UNRESTRICTED_BYTES_PER_ROW`, where wgpu has to stage each level itself.
    pub staging_buffers: usize,
    /// The images that were on the GPU already, for this scene or another. They count nowhere else.
    pub shared_images: usize,
    /// The size of all textures, without the driver's padding.
    pub texture_bytes: u64,
    /// The size of the buffers of vertices, indices and morph targets.
    pub geometry_bytes: u64,
    /// The images that lost their largest mips to a size limit.
    pub reduced_images: usize,
    /// The BC and ASTC images that became RGBA8, or half floats.
    pub decompressed_images: usize,
}
