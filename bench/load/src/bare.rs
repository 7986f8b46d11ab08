//! The floor: one `memcpy` of the file into a staging buffer, and one submission. Everything else
//! is worked out before the clock starts.

use lysa_assets_gpu::format::AssetsPack;
use lysa_assets_gpu::wgpu31::{GpuScene, Uploader};
use wgpu::BufferUsages;

pub struct Transfer {
    /// The image data, then the rest of the file.
    bytes: Vec<u8>,
    image_bytes: u64,
    textures: Vec<(wgpu::TextureDescriptor<'static>, Vec<wgpu::TexelCopyBufferLayout>)>,
}

impl Transfer {
    pub fn of(pack: &AssetsPack<'_>, scene: &GpuScene, file: &[u8]) -> Self {
        let textures = pack.images().zip(scene.images()).map(|(image, gpu)| {
            let layouts = image.levels().map(|level| wgpu::TexelCopyBufferLayout {
                offset: level.offset(),
                bytes_per_row: Some(level.layout().pitch as u32),
                rows_per_image: None,
            });
            assert!(gpu.texture.format().is_bcn(), "the floor needs a device with BC support");
            (
                crate::texture(gpu.texture.format(), gpu.texture.size(), image.level_count()),
                layouts.collect(),
            )
        });
        let mut bytes = file.to_vec();
        bytes.rotate_right(pack.image_data().len());
        Self { bytes, image_bytes: pack.image_data().len() as u64, textures: textures.collect() }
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
