//! What a caller chooses, and how far each quality searches.

use crate::Quality;

/// A lambda for shipping, with [`Protection`] on. On models' textures in BC7 it costs about 1 dB.
pub const MILD_RDO_LAMBDA: f32 = 1.3;

pub(super) const WINDOW_BLOCKS: u32 = 4096;

/// The rows of pixels that RDO treats as one window, in an image of this width: a power of two, and
/// at least 4.
///
/// No block depends on another window. So bands that start at multiples of this give the same bytes
/// as the whole image, and an edit changes only the windows that it touches.
///
/// ```
/// assert_eq!(bcn_encode::rdo_window_rows(2048), 32);
/// ```
pub const fn rdo_window_rows(width: u32) -> u32 {
    4 * WINDOW_BLOCKS.div_ceil(width.div_ceil(4).next_power_of_two())
}

/// Where RDO holds back, because the eye sees more than the squared error says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Protection {
    /// Nowhere. This gives the least size for its PSNR, but gradients and skies may band.
    #[default]
    None,
    /// A block may lose only in step with the error that it has without RDO, so smooth blocks
    /// stay smooth.
    Smooth,
    /// The same, at two thirds of the lambda: for normal maps, whose errors highlights magnify.
    Normals,
}

/// What will compress the blocks. Either gains from blocks that were made for the other, but less.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compressor {
    /// Zstandard over the blocks as they are, as in KTX2. It suits deflate and the like too.
    #[default]
    Zstandard,
    /// `lysa-frames`, as in a framed pack, which first sorts the blocks' fields into columns. Only
    /// BC7 is encoded differently for it.
    Frames,
}

#[derive(Clone, Copy)]
pub(in crate::encode) struct Rdo {
    pub lambda: f32,
    pub protection: Protection,
    pub compressor: Compressor,
    pub quality: Quality,
}

#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// How many earlier blocks are ranked.
    pub pool: usize,
    /// How many of each ranking are tried.
    pub finalists: usize,
    /// Whether the ends of one earlier block are tried with the indices of another.
    pub recombines: bool,
    /// How often fresh indices and ends are fitted to each other.
    pub rounds: usize,
    /// How often the shared parts are refitted.
    pub refinements: usize,
}

impl Rdo {
    /// The squared error that a bit is worth in a block that has `plain_error` without RDO.
    #[inline(always)]
    pub(super) fn block_lambda(&self, plain_error: f32) -> f32 {
        // Rounding the source to 8 bits has already cost about 4, so even an exact block has some room.
        let protected = self.lambda.min(self.lambda.sqrt() * (plain_error + 6.0) / 20.0);
        let lambda = match self.protection {
            Protection::None => self.lambda,
            Protection::Smooth => protected,
            Protection::Normals => protected / 1.5,
        };
        // Beyond these nothing changes, and costs would leave the range of floats.
        lambda.clamp(1e-4, 1e7)
    }

    pub(super) fn reach(&self, block_bytes: usize) -> Reach {
        // Small blocks have less to gain, and their plain encoders are much faster.
        let (pool, finalists, recombines, rounds, refinements) = match (self.quality, block_bytes) {
            (Quality::Fastest, _) => (32, 1, false, 1, 0),
            (Quality::Fast, 8) => (32, 1, false, 1, 1),
            (Quality::Fast, _) | (Quality::Balanced, 8) => (64, 1, false, 1, 1),
            (Quality::Balanced, _) => (128, 1, true, 1, 1),
            (Quality::High, _) => (1024, 3, true, 2, 2),
            _ => (2048, 6, true, 3, 3),
        };
        Reach { pool, finalists, recombines, rounds, refinements }
    }
}
