//! wgpu's names for the formats.

use lysa_texture_format::TextureFormat as Stored;

use super::wgpu::{AstcBlock, AstcChannel, TextureFormat as Gpu};

/// wgpu has no BC1 without alpha, so both give the one with it.
pub fn of(format: Stored) -> Option<Gpu> {
    let linear = match format.in_color_space(lysa_texture_format::ColorSpace::Linear)? {
        Stored::R8 => Gpu::R8Unorm,
        Stored::R8_SIGNED => Gpu::R8Snorm,
        Stored::RG8 => Gpu::Rg8Unorm,
        Stored::RG8_SIGNED => Gpu::Rg8Snorm,
        Stored::RGBA8 => Gpu::Rgba8Unorm,
        Stored::RGBA8_SIGNED => Gpu::Rgba8Snorm,
        Stored::BGRA8 => Gpu::Bgra8Unorm,
        Stored::RGB10A2 => Gpu::Rgb10a2Unorm,
        Stored::R16 => Gpu::R16Unorm,
        Stored::RG16 => Gpu::Rg16Unorm,
        Stored::RGBA16 => Gpu::Rgba16Unorm,
        Stored::R16_FLOAT => Gpu::R16Float,
        Stored::RG16_FLOAT => Gpu::Rg16Float,
        Stored::RGBA16_FLOAT => Gpu::Rgba16Float,
        Stored::R32_FLOAT => Gpu::R32Float,
        Stored::RG32_FLOAT => Gpu::Rg32Float,
        Stored::RGBA32_FLOAT => Gpu::Rgba32Float,
        Stored::RG11B10_FLOAT => Gpu::Rg11b10Ufloat,
        Stored::RGB9E5 => Gpu::Rgb9e5Ufloat,
        Stored::BC1_RGB | Stored::BC1_RGBA => Gpu::Bc1RgbaUnorm,
        Stored::BC2 => Gpu::Bc2RgbaUnorm,
        Stored::BC3 => Gpu::Bc3RgbaUnorm,
        Stored::BC4 => Gpu::Bc4RUnorm,
        Stored::BC4_SIGNED => Gpu::Bc4RSnorm,
        Stored::BC5 => Gpu::Bc5RgUnorm,
        Stored::BC5_SIGNED => Gpu::Bc5RgSnorm,
        Stored::BC6H => Gpu::Bc6hRgbUfloat,
        Stored::BC6H_SIGNED => Gpu::Bc6hRgbFloat,
        Stored::BC7 => Gpu::Bc7RgbaUnorm,
        Stored::ETC2_RGB => Gpu::Etc2Rgb8Unorm,
        Stored::ETC2_RGBA1 => Gpu::Etc2Rgb8A1Unorm,
        Stored::ETC2_RGBA => Gpu::Etc2Rgba8Unorm,
        Stored::EAC_R => Gpu::EacR11Unorm,
        Stored::EAC_R_SIGNED => Gpu::EacR11Snorm,
        Stored::EAC_RG => Gpu::EacRg11Unorm,
        Stored::EAC_RG_SIGNED => Gpu::EacRg11Snorm,
        other => astc(other)?,
    };
    let gpu = if format.is_srgb() { linear.add_srgb_suffix() } else { linear };
    // Not every sRGB format has a twin in wgpu.
    (gpu.has_srgb_suffix() == format.is_srgb()).then_some(gpu)
}

/// The table's other compressed formats are all ASTC, which the size of a block tells apart.
fn astc(format: Stored) -> Option<Gpu> {
    use AstcBlock::*;
    let blocks = [
        B4x4, B5x4, B5x5, B6x5, B6x6, B8x5, B8x6, B8x8, B10x5, B10x6, B10x8, B10x10, B12x10, B12x12,
    ];
    let block = format.block();
    let mut all = blocks.map(|block| Gpu::Astc { block, channel: AstcChannel::Unorm }).into_iter();
    all.find(|gpu| gpu.block_dimensions() == (block.width, block.height))
        .filter(|_| Stored::ALL.contains(&format))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wgpu_agrees_with_the_table_on_blocks_and_colour_spaces() {
        let pairs: Vec<_> =
            Stored::ALL.iter().filter_map(|&ours| Some((ours, of(ours)?))).collect();
        for &(ours, theirs) in &pairs {
            let block = ours.block();
            assert_eq!(theirs.block_dimensions(), (block.width, block.height), "{ours}");
            assert_eq!(theirs.block_copy_size(None), Some(block.bytes), "{ours}");
            assert_eq!(theirs.has_srgb_suffix(), ours.is_srgb(), "{ours}");
        }
        let compressed = Stored::ALL.iter().filter(|format| format.is_compressed()).count();
        assert_eq!(pairs.iter().filter(|(_, gpu)| gpu.is_compressed()).count(), compressed);
    }
}
