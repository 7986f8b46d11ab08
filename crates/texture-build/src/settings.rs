//! The options that hold for every image of a plan.

use bcn_encode::{Format, Quality};
use lysa_texture_format::full_chain_len;

use crate::codec::Encoding;

/// Where a mip chain ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mips {
    /// There is only the top level.
    None,
    /// Where the shorter side is 1, as Lysa requires.
    ToShorterSide,
    /// At 1x1.
    Full,
}

impl Mips {
    pub(crate) fn level_count(self, (width, height): (u32, u32)) -> u32 {
        match self {
            Self::None => 1,
            Self::ToShorterSide => full_chain_len(width.min(height)),
            Self::Full => full_chain_len(width.max(height)),
        }
    }
}

/// With a recipe and its sources, these decide an image's bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// For colour images. It is stored as sRGB if it has that form.
    pub color: Encoding,
    /// For data and normal maps.
    pub data: Encoding,
    /// How hard the encoder tries.
    pub quality: Quality,
    /// How much the error in each channel counts.
    pub weights: Option<[f32; 4]>,
    /// Where the chain ends.
    pub mips: Mips,
    /// Resample sides up to whole blocks.
    pub whole_blocks: bool,
    /// An image with a longer side is scaled down to it, in whole blocks.
    pub max_size: Option<u32>,
    /// Let each image's content overrule the above. Alpha that is 255 throughout is dropped, BC1
    /// becomes BC3 where alpha matters, a mask's alpha is kept sharp, and a small image that blocks
    /// would visibly change stays RGBA8.
    pub adaptive: bool,
}

impl Settings {
    /// Just this encoding, at the image's own size, with a full chain.
    pub fn new(encoding: impl Into<Encoding>, quality: Quality) -> Self {
        let encoding = encoding.into();
        Self {
            color: encoding,
            data: encoding,
            quality,
            weights: None,
            mips: Mips::Full,
            whole_blocks: false,
            max_size: None,
            adaptive: false,
        }
    }

    /// For the images of a model. Data and normal maps are BC7.
    pub fn for_models(color: impl Into<Encoding>, quality: Quality, max_size: Option<u32>) -> Self {
        Self {
            data: Format::Bc7.into(),
            mips: Mips::ToShorterSide,
            whole_blocks: true,
            max_size,
            adaptive: true,
            ..Self::new(color, quality)
        }
    }
}
