//! The floor: one `memcpy` of the file into a staging buffer, and one submission. Everything else
//! is worked out before the clock starts.

use lysa_assets_gpu::format::model::Model;
use lysa_assets_gpu::wgpu31::{GpuModel, Uploader};
use wgpu::BufferUsages;

pub struct Transfer {
    /// As long as the file: the images with aligned rows, then filler for the rest.
    bytes: Vec<u8>,
    image_bytes: u64,
    textures: Vec<(wgpu::TextureDescriptor<'static>, Vec<wgpu::TexelCopyBufferLayout>)>,
}

impl Transfer {
    pub fn of(model: &Model<'_>, uploaded: &GpuModel, file: &[u8]) -> Self {
        let (mut bytes, mut textures) = (Vec::new(), Vec::new());
        for (image, gpu) in model.images.iter().zip(uploaded.images()) {
            assert_eq!(uploaded.stats().decompressed_images, 0, "the floor needs BC support");
            let layouts = image.levels().map(|level| {
                let pitch = level.layout().row_bytes.next_multiple_of(256) as usize;
                let offset = bytes.len() as u64;
                for row in level.rows() {
                    bytes.extend(row);
                    bytes.resize(bytes.len() + pitch - row.len(), 0);
                }
                wgpu::TexelCopyBufferLayout {
                    offset,
                    bytes_per_row: Some(pitch as u32),
                    rows_per_image: None,
                }
            });
            let texture =
                crate::texture(gpu.texture.format(), gpu.texture.size(), image.level_count());
            textures.push((texture, layouts.collect()));
        }
        let image_bytes = bytes.len();
        bytes.resize(file.len().max(image_bytes + 4).next_multiple_of(4), 1);
        Self { bytes, image_bytes: image_bytes as u64, textures }
    }

    pub fn to_textures(&self, gpu: &Uploader) {
        let (staging, mut encoder, _rest) = self.stage(gpu, self.image_bytes);
        for (descriptor, layouts) in &self.textures {
            let texture = gpu.device().create_texture(descriptor);
            for (&layout, mip_level) in layouts.iter().zip(0..) {
                let size = descriptor.size.mip_level_size(mip_level, descriptor.dimension);
                encoder.copy_buffer_to_texture(
                    wgpu::TexelCopyBufferInfo { buffer: &staging, layout },
                    wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
                    size.physical_size(descriptor.format),
                );
            }
        }
        crate::submit_and_wait(gpu, Some(encoder.finish()));
    }

    pub fn to_buffer(&self, gpu: &Uploader) {
        let (_staging, encoder, _all) = self.stage(gpu, 0);
        crate::submit_and_wait(gpu, Some(encoder.finish()));
    }

    /// Fills a staging buffer, and records a copy of its bytes from `start` on into a new buffer.
    fn stage(
        &self,
        gpu: &Uploader,
        start: u64,
    ) -> (wgpu::Buffer, wgpu::CommandEncoder, wgpu::Buffer) {
        let buffer = |size, usage, mapped_at_creation| {
            gpu.device().create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage,
                mapped_at_creation,
            })
        };
        let size = self.bytes.len() as u64;
        let staging = buffer(size, BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC, true);
        staging.get_mapped_range_mut(..).expect("it is mapped").copy_from_slice(&self.bytes);
        staging.unmap();
        let target = buffer(size - start, BufferUsages::VERTEX | BufferUsages::COPY_DST, false);
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&staging, start, &target, 0, size - start);
        (staging, encoder, target)
    }
}
