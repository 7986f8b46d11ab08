//! Images, and how they are sampled.

use std::ffi::c_char;

use lysa_assets_format::{AddressMode, Filter, Image, Texture, TextureFormat};
use lysa_texture_decode::{Decoder, Error};

use super::values::index;
use crate::arguments::{element, input, invalid, output, required};
use crate::owner::{LysaOwner, pointer_to};
use crate::status::{Failure, LysaStatus, guarded};

/// An image in a GPU format, with its mip levels.
#[repr(C)]
pub struct LysaImage {
    /// It need not be unique.
    pub name: *const c_char,
    /// The format's name, for messages.
    pub format_name: *const c_char,
    /// Its `VkFormat`, or 0 if this release does not know the format. It then has no levels.
    pub vulkan_format: u32,
    /// Its `DXGI_FORMAT`, or 0 if Direct3D has none.
    pub dxgi_format: u32,
    /// Whether sampling turns its colours from sRGB to linear.
    pub is_srgb: bool,
    /// Of level 0, in pixels.
    pub width: u32,
    /// Of level 0, in pixels.
    pub height: u32,
    /// The same for equal images in any files, so that they can share one texture.
    pub hash: [u8; 16],
    /// Largest first.
    pub levels: *const LysaLevel,
    /// The length of `levels`.
    pub level_count: usize,
}

/// One mip level: rows of blocks, the top one first, at any alignment.
#[repr(C)]
pub struct LysaLevel {
    /// The first row.
    pub data: *const u8,
    /// In bytes, to the end of the last row.
    pub size: usize,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// The rows of blocks.
    pub row_count: usize,
    /// The bytes in one row.
    pub row_size: usize,
    /// The bytes from one row to the next. Files for Lysa pad their rows, so it may exceed `row_size`.
    pub row_pitch: usize,
}

/// An image and how to sample it. Mip levels are always blended.
#[repr(C)]
pub struct LysaTexture {
    /// An index into the model's images, or `LYSA_NONE`.
    pub image: u32,
    /// For a texture drawn smaller than it is.
    pub min_filter: LysaFilter,
    /// For a texture drawn larger than it is.
    pub mag_filter: LysaFilter,
    /// Beyond the left and right edges.
    pub address_u: LysaAddress,
    /// Beyond the top and bottom edges.
    pub address_v: LysaAddress,
}

/// How texels are combined within a mip level.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LysaFilter {
    /// The nearest texel.
    Nearest,
    /// A blend of the four nearest.
    Linear,
}

/// What a texture shows outside 0 to 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LysaAddress {
    /// The image again.
    Repeat,
    /// The image again, every other copy mirrored.
    MirroredRepeat,
    /// The texels at the edge.
    ClampToEdge,
    /// A border colour.
    ClampToBorder,
}

impl LysaImage {
    pub(super) fn new(owner: &mut LysaOwner, image: Image<'_>) -> Self {
        let format = image.format().texture_format();
        let levels = image.levels().map(|level| LysaLevel {
            data: pointer_to(level.data()),
            size: level.data().len(),
            width: level.layout().width,
            height: level.layout().height,
            row_count: level.layout().rows as usize,
            row_size: level.layout().row_bytes as usize,
            row_pitch: level.layout().pitch as usize,
        });
        Self {
            name: owner.text(image.name()),
            format_name: owner.text(&image.format().to_string()),
            vulkan_format: format.map_or(0, TextureFormat::vulkan),
            dxgi_format: format.and_then(TextureFormat::dxgi).unwrap_or(0),
            is_srgb: image.format().is_srgb(),
            width: image.width(),
            height: image.height(),
            hash: image.content_hash().0.to_le_bytes(),
            level_count: levels.clone().count(),
            levels: owner.array(levels),
        }
    }
}

impl From<Texture> for LysaTexture {
    fn from(texture: Texture) -> Self {
        let filter = |filter| match filter {
            Filter::Nearest => LysaFilter::Nearest,
            Filter::Linear => LysaFilter::Linear,
        };
        let address = |mode| match mode {
            AddressMode::Repeat => LysaAddress::Repeat,
            AddressMode::MirroredRepeat => LysaAddress::MirroredRepeat,
            AddressMode::ClampToEdge => LysaAddress::ClampToEdge,
            AddressMode::ClampToBorder => LysaAddress::ClampToBorder,
        };
        Self {
            image: index(texture.image),
            min_filter: filter(texture.min_filter),
            mag_filter: filter(texture.mag_filter),
            address_u: address(texture.address_u),
            address_v: address(texture.address_v),
        }
    }
}

/// Decodes a mip level to tight RGBA8, for a GPU that lacks the format. It takes 4 bytes a pixel,
/// and sRGB stays sRGB. Floating-point formats are not supported.
///
/// # Safety
///
/// `image` is one of a model's, and `rgba` has room for `capacity` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_image_decode(
    image: Option<&LysaImage>,
    level: u32,
    rgba: *mut u8,
    capacity: usize,
) -> LysaStatus {
    guarded(|| {
        let image = required("image", image)?;
        let decoder = TextureFormat::from_vulkan(image.vulkan_format).and_then(Decoder::of);
        let unknown = || Failure::new(LysaStatus::Unsupported, "the image's format is unknown");
        let decoder = decoder.ok_or_else(unknown)?;
        // SAFETY: The model made this array.
        let levels = unsafe { input("levels", image.levels, image.level_count) }?;
        let &LysaLevel { data, size, width, height, row_size, row_pitch, .. } =
            element("mip level", levels, level)?;
        let needed =
            usize::try_from(4 * u128::from(width) * u128::from(height)).map_err(invalid)?;
        // SAFETY: The model made the one, and the caller promises the other.
        let (rows, rgba) =
            unsafe { (input("data", data, size)?, output("rgba", rgba, capacity, needed)?) };
        let tight = Vec::from_iter(rows.chunks(row_pitch).map(|row| &row[..row_size])).concat();
        decoder.rgba8_into(&tight, width, height, rgba).map_err(|error| match error {
            Error::NotRgba8(_) => Failure::new(LysaStatus::Unsupported, error),
            _ => Failure::new(LysaStatus::InvalidData, error),
        })
    })
}
