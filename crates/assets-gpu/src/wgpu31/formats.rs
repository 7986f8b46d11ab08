//! Other people's format numbers, as wgpu's formats.

use lysa_assets_format::ImageFormat;

use super::wgpu::TextureFormat as Gpu;
use crate::pixels::Codec;

pub fn of_assets(format: ImageFormat) -> Option<Gpu> {
    Some(match format {
        ImageFormat::R8 => Gpu::R8Unorm,
        ImageFormat::RG8 => Gpu::Rg8Unorm,
        ImageFormat::RGBA8 => Gpu::Rgba8Unorm,
        ImageFormat::RGBA8_SRGB => Gpu::Rgba8UnormSrgb,
        ImageFormat::BGRA8 => Gpu::Bgra8Unorm,
        ImageFormat::BGRA8_SRGB => Gpu::Bgra8UnormSrgb,
        ImageFormat::RGBA16_FLOAT => Gpu::Rgba16Float,
        ImageFormat::RGBA32_FLOAT => Gpu::Rgba32Float,
        ImageFormat(code) => *BC.get(code.checked_sub(ImageFormat::BC1.0)? as usize)?,
    })
}

/// Lysa and Vulkan both number the BC formats in this order.
const BC: [Gpu; 14] = [
    Gpu::Bc1RgbaUnorm,
    Gpu::Bc1RgbaUnormSrgb,
    Gpu::Bc2RgbaUnorm,
    Gpu::Bc2RgbaUnormSrgb,
    Gpu::Bc3RgbaUnorm,
    Gpu::Bc3RgbaUnormSrgb,
    Gpu::Bc4RUnorm,
    Gpu::Bc4RSnorm,
    Gpu::Bc5RgUnorm,
    Gpu::Bc5RgSnorm,
    Gpu::Bc6hRgbUfloat,
    Gpu::Bc6hRgbFloat,
    Gpu::Bc7RgbaUnorm,
    Gpu::Bc7RgbaUnormSrgb,
];

/// By `VkFormat` number, which is how KTX2 names formats.
#[cfg(feature = "texture")]
pub fn of_vulkan(number: u32) -> Option<Gpu> {
    use super::wgpu::AstcBlock::*;
    use super::wgpu::AstcChannel::{Unorm, UnormSrgb};
    const ETC: [Gpu; 10] = [
        Gpu::Etc2Rgb8Unorm,
        Gpu::Etc2Rgb8UnormSrgb,
        Gpu::Etc2Rgb8A1Unorm,
        Gpu::Etc2Rgb8A1UnormSrgb,
        Gpu::Etc2Rgba8Unorm,
        Gpu::Etc2Rgba8UnormSrgb,
        Gpu::EacR11Unorm,
        Gpu::EacR11Snorm,
        Gpu::EacRg11Unorm,
        Gpu::EacRg11Snorm,
    ];
    let astc = [
        B4x4, B5x4, B5x5, B6x5, B6x6, B8x5, B8x6, B8x8, B10x5, B10x6, B10x8, B10x10, B12x10, B12x12,
    ];
    Some(match number as usize {
        9 => Gpu::R8Unorm,
        10 => Gpu::R8Snorm,
        16 => Gpu::Rg8Unorm,
        17 => Gpu::Rg8Snorm,
        37 => Gpu::Rgba8Unorm,
        38 => Gpu::Rgba8Snorm,
        43 => Gpu::Rgba8UnormSrgb,
        44 => Gpu::Bgra8Unorm,
        50 => Gpu::Bgra8UnormSrgb,
        64 => Gpu::Rgb10a2Unorm,
        70 => Gpu::R16Unorm,
        76 => Gpu::R16Float,
        77 => Gpu::Rg16Unorm,
        83 => Gpu::Rg16Float,
        91 => Gpu::Rgba16Unorm,
        97 => Gpu::Rgba16Float,
        100 => Gpu::R32Float,
        103 => Gpu::Rg32Float,
        109 => Gpu::Rgba32Float,
        122 => Gpu::Rg11b10Ufloat,
        123 => Gpu::Rgb9e5Ufloat,
        // wgpu has no BC1 without alpha.
        n @ 131..=132 => BC[n - 131],
        n @ 133..=146 => BC[n - 133],
        n @ 147..=156 => ETC[n - 147],
        n @ 157..=184 => {
            Gpu::Astc { block: astc[(n - 157) / 2], channel: [Unorm, UnormSrgb][(n - 157) % 2] }
        }
        _ => return None,
    })
}

/// How to turn `format` into RGBA8, if that loses nothing.
pub fn codec(format: Gpu) -> Option<Codec> {
    Some(match format.remove_srgb_suffix() {
        Gpu::Bc1RgbaUnorm => Codec::Bc1,
        Gpu::Bc2RgbaUnorm => Codec::Bc2,
        Gpu::Bc3RgbaUnorm => Codec::Bc3,
        Gpu::Bc4RUnorm => Codec::Bc4,
        Gpu::Bc5RgUnorm => Codec::Bc5,
        Gpu::Bc7RgbaUnorm => Codec::Bc7,
        _ => return None,
    })
}
