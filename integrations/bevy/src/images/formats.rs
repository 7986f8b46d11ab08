//! Our formats under wgpu's names.

use bevy::image::{CompressedImageFormatSupport, CompressedImageFormats};
use bevy::prelude::World;
use bevy::render::render_resource::{AstcBlock, AstcChannel, TextureFormat as Gpu};
use lysa_texture_format::{ColorSpace, TextureFormat};

/// What the GPU has, or nothing if there is no renderer.
pub fn gpu_support(world: &World) -> CompressedImageFormats {
    let support = world.get_resource::<CompressedImageFormatSupport>();
    support.map_or(CompressedImageFormats::NONE, |support| support.0)
}

/// Only formats that every GPU can filter, or that `CompressedImageFormats` knows about.
pub fn gpu_format(format: TextureFormat) -> Option<Gpu> {
    let astc = |block| Gpu::Astc { block, channel: AstcChannel::Unorm };
    let linear = match format.in_color_space(ColorSpace::Linear)? {
        TextureFormat::R8 => Gpu::R8Unorm,
        TextureFormat::RG8 => Gpu::Rg8Unorm,
        TextureFormat::RGBA8 => Gpu::Rgba8Unorm,
        TextureFormat::BGRA8 => Gpu::Bgra8Unorm,
        TextureFormat::RGBA16_FLOAT => Gpu::Rgba16Float,
        TextureFormat::RGB9E5 => Gpu::Rgb9e5Ufloat,
        TextureFormat::BC1_RGB | TextureFormat::BC1_RGBA => Gpu::Bc1RgbaUnorm,
        TextureFormat::BC2 => Gpu::Bc2RgbaUnorm,
        TextureFormat::BC3 => Gpu::Bc3RgbaUnorm,
        TextureFormat::BC4 => Gpu::Bc4RUnorm,
        TextureFormat::BC4_SIGNED => Gpu::Bc4RSnorm,
        TextureFormat::BC5 => Gpu::Bc5RgUnorm,
        TextureFormat::BC5_SIGNED => Gpu::Bc5RgSnorm,
        TextureFormat::BC6H => Gpu::Bc6hRgbUfloat,
        TextureFormat::BC6H_SIGNED => Gpu::Bc6hRgbFloat,
        TextureFormat::BC7 => Gpu::Bc7RgbaUnorm,
        TextureFormat::ASTC_4X4 => astc(AstcBlock::B4x4),
        TextureFormat::ASTC_5X5 => astc(AstcBlock::B5x5),
        TextureFormat::ASTC_6X6 => astc(AstcBlock::B6x6),
        TextureFormat::ASTC_8X8 => astc(AstcBlock::B8x8),
        _ => return None,
    };
    if format.is_srgb() {
        Some(linear.add_srgb_suffix()).filter(Gpu::is_srgb)
    } else {
        Some(linear)
    }
}
