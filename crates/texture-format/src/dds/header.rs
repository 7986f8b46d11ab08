//! The places and values of the header's fields, each of which is a little-endian word.

use crate::error::{Error, part};
use crate::format::TextureFormat;

/// Size, flags, height, width, pitch, depth and number of levels.
pub const EXTENT_AT: usize = 4;
/// Size, flags, four-character code, bits a pixel and four masks.
pub const PIXEL_FORMAT_AT: usize = 76;
/// Two words of flags.
pub const CAPS_AT: usize = 108;
/// The DX10 header may follow: format, dimension, flags, layers and alpha mode.
pub const HEADER_END: usize = 128;
pub const DX10_HEADER_END: usize = 148;

pub const HAS_FOUR_CC: u32 = 0x4;
pub const DX10: [u8; 4] = *b"DX10";

pub const CUBE: u32 = 0x200;
pub const ALL_FACES: u32 = 0xfc00;
pub const VOLUME: u32 = 0x20_0000;

pub const DX10_TEXTURE_3D: u32 = 4;
pub const DX10_CUBE: u32 = 0x4;
pub const DX10_PREMULTIPLIED: u32 = 2;

/// The codes of the old header. Each format's first is the one written.
pub const FOUR_CCS: [([u8; 4], TextureFormat); 18] = [
    (*b"DXT1", TextureFormat::BC1_RGBA),
    (*b"DXT3", TextureFormat::BC2),
    (*b"DXT2", TextureFormat::BC2),
    (*b"DXT5", TextureFormat::BC3),
    (*b"DXT4", TextureFormat::BC3),
    (*b"ATI1", TextureFormat::BC4),
    (*b"BC4U", TextureFormat::BC4),
    (*b"BC4S", TextureFormat::BC4_SIGNED),
    (*b"ATI2", TextureFormat::BC5),
    (*b"BC5U", TextureFormat::BC5),
    (*b"BC5S", TextureFormat::BC5_SIGNED),
    // Direct3D 9 put these formats' numbers in the same field.
    ([36, 0, 0, 0], TextureFormat::RGBA16),
    ([111, 0, 0, 0], TextureFormat::R16_FLOAT),
    ([112, 0, 0, 0], TextureFormat::RG16_FLOAT),
    ([113, 0, 0, 0], TextureFormat::RGBA16_FLOAT),
    ([114, 0, 0, 0], TextureFormat::R32_FLOAT),
    ([115, 0, 0, 0], TextureFormat::RG32_FLOAT),
    ([116, 0, 0, 0], TextureFormat::RGBA32_FLOAT),
];

/// The `N` words at `offset`.
pub fn words<const N: usize>(file: &[u8], offset: usize) -> Result<[u32; N], Error> {
    let bytes = part(file, offset as u64, 4 * N as u64)?.as_chunks().0;
    Ok(core::array::from_fn(|index| u32::from_le_bytes(bytes[index])))
}
