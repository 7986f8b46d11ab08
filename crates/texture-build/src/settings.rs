//! The options that hold for every image of a plan.

use astc_encode::Block as AstcBlock;
use bcn_encode::{Format, Quality};
use lysa_texture_format::{Block, full_chain_len};

use crate::encoding::Encoding;

/// A lambda for [`Settings::rdo`] that costs about a decibel.
pub const MILD_RDO: f32 = bcn_encode::MILD_RDO_LAMBDA;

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
    /// For data, such as metallic and roughness.
    pub data: Encoding,
    /// For normal maps.
    pub normal: Encoding,
    /// How hard the encoder tries.
    pub quality: Quality,
    /// How much the error in each channel counts.
    pub weights: Option<[f32; 4]>,
    /// The lambda of rate-distortion optimisation: how much error to accept for blocks that
    /// compress better. 0 is none. Smooth blocks and normal maps are protected. It has no effect on
    /// an encoding without [RDO](Encoding::has_rdo).
    pub rdo: f32,
    /// The blocks go into a framed pack, so RDO aims at its filter and not at plain Zstandard.
    pub framed: bool,
    /// Where the chain ends.
    pub mips: Mips,
    /// Resample sides up to whole blocks.
    pub whole_blocks: bool,
    /// An image with a longer side is scaled down to it, in whole blocks.
    pub max_size: Option<u32>,
    /// Let each image's content overrule the above. Alpha that is 255 throughout is dropped, BC1
    /// becomes BC3 where alpha matters, ASTC becomes 4x4 there and for an image that is not
    /// filtered, a mask's alpha is kept sharp, and a small image that blocks would visibly change
    /// stays RGBA8.
    pub adaptive: bool,
}

impl Settings {
    /// Just this encoding, at the image's own size, with a full chain.
    pub fn new(encoding: impl Into<Encoding>, quality: Quality) -> Self {
        let encoding = encoding.into();
        Self {
            color: encoding,
            data: encoding,
            normal: encoding,
            quality,
            weights: None,
            rdo: 0.0,
            framed: false,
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
            normal: Format::Bc7.into(),
            mips: Mips::ToShorterSide,
            whole_blocks: true,
            max_size,
            adaptive: true,
            ..Self::new(color, quality)
        }
    }

    /// For the images of a model on a phone. Colour and data are ASTC 6x6. Normal maps, whose error
    /// shows in every highlight, are 4x4.
    ///
    /// Sides are resampled to whole blocks, 2,048 to 2,052, since wgpu and WebGPU refuse others.
    /// Clear [`whole_blocks`](Self::whole_blocks) for Vulkan, Metal or OpenGL ES.
    pub fn for_mobile_models(quality: Quality, max_size: Option<u32>) -> Self {
        let settings = Self::for_models(Format::Bc7, quality, max_size);
        Self { normal: AstcBlock::B4x4.into(), ..settings.all_in(AstcBlock::B6x6.into()) }
    }

    pub(crate) fn all_in(self, encoding: Encoding) -> Self {
        Self { color: encoding, data: encoding, normal: encoding, ..self }
    }

    /// The size that an image is stored at, and whether `max_size` made it shrink. Otherwise sides
    /// only grow to whole blocks, which loses no detail.
    pub(crate) fn stored_size(
        &self,
        (width, height): (u32, u32),
        block: Block,
    ) -> ((u32, u32), bool) {
        let (step, max_size) = (block.width.max(block.height), self.max_size.unwrap_or(u32::MAX));
        let (limit, longest) = ((max_size / step * step).max(step), width.max(height));
        if longest > limit && (self.whole_blocks || longest > max_size) {
            let shrink = |side: u32, step: u32| {
                ((side * limit / longest + step / 2) / step * step).max(step)
            };
            ((shrink(width, block.width), shrink(height, block.height)), true)
        } else if self.whole_blocks {
            ((width.next_multiple_of(block.width), height.next_multiple_of(block.height)), false)
        } else {
            ((width, height), false)
        }
    }
}
