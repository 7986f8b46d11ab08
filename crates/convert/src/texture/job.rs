//! Making one image: from the cache, in bands, or whole.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Instant;

use bcn_encode::{Encoder, Level};
use lysa_pixels::Reader;
use rayon::prelude::*;

use super::buffers::{OutOfMemory, Pixels, Workspace, fit};
use super::hooks::{self, Comparison};
use super::{Alpha, Hooks, ImageStats, Plan, PlannedImage, SourceFault, Sources};

/// Lysa draws a texel as solid only if its alpha is nearly 255, so a cut-out's must stay sharp.
const CUTOUT_WEIGHTS: [f32; 4] = [1.0, 1.0, 1.0, 64.0];

pub(super) struct Job<'a, 'source> {
    pub plan: &'a Plan,
    pub image: &'a PlannedImage,
    pub sources: &'a Sources<'source>,
    pub hooks: Hooks<'a>,
    /// Takes the number of blocks just finished.
    pub progress: &'a (dyn Fn(usize) -> ControlFlow<()> + Sync),
    pub spare_bands: &'a Mutex<Vec<Vec<u8>>>,
}

/// Why an image was not made.
pub(super) enum Stop {
    Source(SourceFault),
    OutOfMemory,
    /// In practice, it was cancelled after an earlier image failed.
    Encoder(bcn_encode::Error),
}

impl<'source> Job<'_, 'source> {
    pub fn run(&self, Workspace { blocks, pixels }: &mut Workspace) -> Result<ImageStats, Stop> {
        let (start, image) = (Instant::now(), self.image);
        let length = image.level_ranges().last().map_or(0, |range| range.end);
        let hit = self.hooks.cache.and_then(|cache| hooks::fetch(cache, &image.key, length));
        let cached = hit.is_some();
        match hit {
            Some(found) => {
                *blocks = found;
                let _ = (self.progress)(image.block_count() as usize);
            }
            None => fit(blocks, length)?,
        }

        let mut comparison = None;
        match self.streamable_source() {
            _ if cached && !self.hooks.compare => {}
            Some(source) if !self.hooks.compare => self.stream(source, blocks, pixels)?,
            _ => {
                self.load_top_level(pixels)?;
                let Pixels { top, chain, .. } = pixels;
                let levels = chain.build(image.recipe.filter(), top, image.width, image.height)?;
                if !cached {
                    self.encode_levels(&levels[..image.mip_levels as usize], blocks)?;
                }
                if self.hooks.compare {
                    comparison = Some(Comparison::new(image, levels[0], blocks)?);
                }
            }
        }
        if let Some(cache) = self.hooks.cache.filter(|_| !cached) {
            hooks::store(cache, &image.key, blocks);
        }
        Ok(ImageStats { bytes: 0, time: start.elapsed(), cached, comparison })
    }

    /// An encoder that works on the calling thread.
    pub fn encoder(&self) -> Encoder<'_> {
        let encoder = Encoder::new(self.image.blocks, self.plan.settings.quality);
        let encoder = encoder.parallel(false).progress(self.progress);
        match self.image.recipe.alpha() {
            Alpha::Mask { .. } => encoder.weights(CUTOUT_WEIGHTS),
            _ => encoder,
        }
    }

    /// Encodes `levels` back to back into `blocks`, on all threads.
    pub fn encode_levels(&self, levels: &[Level<'_>], mut blocks: &mut [u8]) -> Result<(), Stop> {
        let mut parts = Vec::new();
        for level in levels {
            let length = self.image.blocks.encoded_len(level.width, level.height);
            let part;
            (part, blocks) = blocks.split_at_mut(length);
            parts.push((level, part));
        }
        parts.into_par_iter().try_for_each(|(level, part)| {
            let encoder = self.encoder().parallel(true);
            Ok(encoder.encode_into(level.rgba, level.width, level.height, part)?)
        })
    }

    pub fn fetch(&self, source: usize) -> Result<Cow<'source, [u8]>, Stop> {
        (self.sources)(source).map_err(|cause| Stop::Source(SourceFault { source, cause }))
    }

    /// Opens a source, which must still be the one that was planned for.
    pub fn open<'file>(&self, source: usize, file: &'file [u8]) -> Result<Reader<'file>, Stop> {
        let reader = Reader::new(file).map_err(|cause| Stop::at(source, cause))?;
        let planned = &self.plan.surveys[&source];
        // Other pixels at the same size do harm only if a cache keeps them under the old key.
        let is_cached = self.hooks.cache.is_some();
        if reader.info() != planned.info || (is_cached && blake3::hash(file) != planned.digest) {
            return Err(Stop::at(source, "it changed during the conversion; convert again"));
        }
        Ok(reader)
    }
}

impl Stop {
    pub fn at(source: usize, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Source(SourceFault::new(source, cause))
    }

    pub fn into_fault(self, image: &PlannedImage) -> SourceFault {
        let (width, height) = image.source_size;
        match self {
            Self::Source(fault) => fault,
            Self::OutOfMemory => {
                SourceFault::new(image.source, lysa_pixels::Error::OutOfMemory { width, height })
            }
            Self::Encoder(cause) => SourceFault::new(image.source, cause),
        }
    }
}

impl From<OutOfMemory> for Stop {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}

impl From<bcn_encode::Error> for Stop {
    fn from(error: bcn_encode::Error) -> Self {
        Self::Encoder(error)
    }
}
