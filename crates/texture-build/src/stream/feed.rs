//! Giving each band its rows of the top level.
//!
//! Most come straight from the sources. A resampled mask must keep its source's coverage, so no
//! pixel is known to be visible until all have been seen: a large one is resampled twice, first
//! only to count its alphas. A small one is held whole, which is quicker.

use std::ops::Range;
use std::sync::Mutex;

use bcn_encode::transparency::{AlphaCounts, Coverage, Edge, bleed, bleed_in_parallel};
use rayon::prelude::*;

use super::bands::{self, Band, Job};
use super::levels::{BAND_PIXELS, Levels, Share, Sink};
use super::top::Top;
use crate::image::PlannedImage;
use crate::memory::{fit, lock, rgba_len};
use crate::source::Stop;

const MOST_HELD_MASK_BYTES: usize = 16 << 20;

/// Runs `levels` on every band. `whole` is room for a top level that must be held.
pub(super) fn feed<'a, 'source>(
    job: &'a Job<'a, 'source>,
    levels: &'a Levels<'a, 'source>,
    sinks: Vec<Sink<'_>>,
    whole: &mut Vec<u8>,
) -> Result<(), Stop> {
    let (image, size) = (job.image, (job.image.width, job.image.height));
    let feeder = Feeder { job, levels, top: Top::new(image)? };
    let bands = levels.bands(sinks);
    let is_resampled_mask = mask_threshold(image).is_some() && image.source_size != size;
    // A band of an image that shrinks this much would stand for too many rows of its source.
    let shrinks_much = image.source_size.1 > 2 * image.height;
    if shrinks_much || (is_resampled_mask && rgba_len(size) <= MOST_HELD_MASK_BYTES) {
        feeder.through_whole(bands, fit(whole, rgba_len(size))?)
    } else if is_resampled_mask {
        feeder.after_counting(bands)
    } else {
        feeder.directly(bands)
    }
}

fn mask_threshold(image: &PlannedImage) -> Option<u8> {
    image.recipe.alpha.threshold().filter(|_| image.recipe.alpha.is_mask())
}

type Bands<'out> = Vec<Band<Vec<Share<'out>>>>;

struct Feeder<'a, 'source> {
    job: &'a Job<'a, 'source>,
    levels: &'a Levels<'a, 'source>,
    top: Top<'a>,
}

impl Feeder<'_, '_> {
    fn directly(&self, bands: Bands<'_>) -> Result<(), Stop> {
        let Self { job, levels, top } = self;
        bands::for_each(job, top, bands, &|(rows, shares), strips| {
            top.combine(rows.clone(), strips);
            top.resample(rows, strips);
            levels.run(shares, strips)
        })
    }

    fn after_counting(&self, mut bands: Bands<'_>) -> Result<(), Stop> {
        let (Self { job, levels, top }, image) = (self, self.job.image);
        // The soft alpha is bled before it is cut, which takes a further row on either side.
        for (rows, _) in &mut bands {
            *rows = rows.start.saturating_sub(1)..image.height.min(rows.end + 1);
        }
        let starts = || bands.iter().map(|(rows, _)| rows.start);
        let parts = starts().zip(starts().skip(1).chain([image.height])).map(|(from, to)| from..to);
        let mut counts = vec![AlphaCounts::of(&[]); bands.len()];
        let coverage = self.resample(parts.zip(&mut counts).collect(), |counts, pixels| {
            *counts = AlphaCounts::of(pixels);
        })?;

        let bands = bands.into_iter().zip(coverage.cuts(&counts));
        let bands = bands.map(|((rows, shares), cut)| (rows, (shares, cut))).collect();
        bands::for_each(job, top, bands, &|(rows, (shares, cut)), strips| {
            top.combine(rows.clone(), strips);
            top.resample(rows, strips);
            bleed(strips.inputs[0].all_mut(), image.width);
            cut.apply(strips.inputs[0].all_mut(), Edge::Hard);
            levels.run(shares, strips)
        })
    }

    fn through_whole(&self, bands: Bands<'_>, whole: &mut [u8]) -> Result<(), Stop> {
        let (image, (source_width, source_height)) = (self.job.image, self.job.image.source_size);
        let part_rows = (BAND_PIXELS / source_width * image.height / source_height).max(16);
        let starts = (0..).step_by(part_rows as usize);
        let parts = starts.map(|start| start..image.height.min(start + part_rows));
        let parts = parts.zip(whole.chunks_mut(rgba_len((image.width, part_rows))));
        let coverage =
            self.resample(parts.collect(), |part, pixels| part.copy_from_slice(pixels))?;
        if mask_threshold(image).is_some() {
            bleed_in_parallel(whole, image.width);
            coverage.impose_in_parallel(whole, Edge::Hard);
        }
        bands.into_par_iter().try_for_each(|(rows, shares)| {
            self.job.strips.lend(|strips| {
                let [start, end] = [rows.start, rows.end].map(|row| rgba_len((image.width, row)));
                strips.inputs[0].reset(image.width, rows).copy_from_slice(&whole[start..end]);
                self.levels.run(shares, strips)
            })
        })
    }

    /// Hands `take` the pixels of `parts`, which tile the top level. Gives a mask's coverage before
    /// it was resampled.
    fn resample<T: Send>(
        &self,
        parts: Vec<(Range<u32>, T)>,
        take: impl Fn(T, &[u8]) + Sync,
    ) -> Result<Coverage, Stop> {
        let (Self { job, top, .. }, image) = (self, self.job.image);
        let coverage = Mutex::new(Coverage::default());
        bands::for_each(job, top, parts, &|(rows, part), strips| {
            top.combine(rows.clone(), strips);
            if let Some(threshold) = mask_threshold(image) {
                let [start, end] =
                    [rows.start, rows.end].map(|row| row * image.source_size.1 / image.height);
                let seen = Coverage::of(strips.inputs[0].get(start..end), threshold);
                *lock(&coverage) += seen;
            }
            top.resample(rows.clone(), strips);
            take(part, strips.inputs[0].get(rows));
            Ok(())
        })?;
        Ok(*lock(&coverage))
    }
}
