//! One image, as it will be stored.

use std::ops::Range;

use lysa_texture_format::{RowPitch, TextureFormat};

use crate::cache::CacheKey;
use crate::codec::{Codec, stored_len};
use crate::recipe::{INPUTS, Recipe};
use crate::source::Survey;

/// What a file's headers, and a report, need to know of an image before it is made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlannedImage {
    /// The index of the first recipe that asked for it.
    pub first_recipe: usize,
    /// The source to name it after.
    pub source: usize,
    /// What the writer will be given.
    pub format: TextureFormat,
    /// Of the top level.
    pub width: u32,
    /// Of the top level.
    pub height: u32,
    /// At least 1.
    pub mip_levels: u32,
    /// Differs from `(width, height)` if the image is resampled.
    pub source_size: (u32, u32),
    /// `max_size`, and not only the block grid, changed its size.
    pub capped: bool,
    /// BC1 was asked for, but alpha matters, so it is BC3.
    pub promoted: bool,
    /// What was mended in its sources, each as a clause that can follow the file's name.
    pub warnings: Vec<String>,
    /// Images with equal keys have equal bytes.
    pub key: CacheKey,
    pub(crate) recipe: Recipe,
    pub(crate) codec: Codec,
    pub(crate) inputs: [Option<Survey>; INPUTS],
}

impl PlannedImage {
    pub(crate) fn level_size(&self, level: u32) -> (u32, u32) {
        let layout = RowPitch::Tight.layout(self.format, self.width, self.height, level);
        (layout.width, layout.height)
    }

    /// Where each level lies when all are back to back, with tight rows.
    pub(crate) fn level_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.mip_levels).scan(0, |end, level| {
            let start = *end;
            *end += stored_len(self.format, self.level_size(level));
            Some(start..*end)
        })
    }

    pub(crate) fn stored_len(&self) -> usize {
        self.level_ranges().last().map_or(0, |range| range.end)
    }

    pub(crate) fn block_count(&self) -> u64 {
        self.stored_len() as u64 / u64::from(self.format.block().bytes)
    }
}
