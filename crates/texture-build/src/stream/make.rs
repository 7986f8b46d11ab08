//! The whole of one image: the bands, and then the levels that were held.

use std::borrow::Cow;
use std::sync::Mutex;

use bcn_encode::MipChain;
use bcn_encode::transparency::{Coverage, bleed};
use rayon::prelude::*;

use super::bands::{self, Job};
use super::levels::{BAND_PIXELS, LAST_BANDED, Levels, Pass, Seen, Sink};
use super::top::Top;
use crate::memory::{fit, lock, rgba_len};
use crate::source::Stop;

/// The levels that are kept whole, as pixels.
#[derive(Default)]
pub(crate) struct Held {
    top: Vec<u8>,
    half: Vec<u8>,
    quarter: Vec<u8>,
}

/// Fills `blocks` with every level, back to back.
pub(crate) fn make(
    job: &Job<'_, '_>,
    pass: Pass<'_>,
    mut blocks: &mut [u8],
    held: &mut Held,
) -> Result<Seen, Stop> {
    let image = job.image;
    let level_count = if pass.encodes { image.mip_levels as usize } else { 1 };
    let outputs =
        image.level_ranges().take(level_count).map_while(|at| blocks.split_off_mut(..at.len()));
    let mut outputs: Vec<_> = outputs.collect();
    let first_held = if image.recipe.alpha.threshold().is_some() { 1 } else { LAST_BANDED };
    let mut later = outputs.split_off(first_held.min(level_count));

    let mut sinks: Vec<_> = outputs.into_iter().map(Sink::Blocks).collect();
    let buffers = [(1, &mut held.half), (LAST_BANDED, &mut held.quarter)];
    for (level, buffer) in
        buffers.into_iter().filter(|(level, _)| (first_held..level_count).contains(level))
    {
        sinks.push(Sink::Pixels(fit(buffer, rgba_len(image.level_size(level as u32)))?));
    }
    let levels = Levels::new(job, pass, sinks.len())?;
    run_bands(job, &levels, sinks, &mut held.top)?;

    let seen = levels.seen();
    let (half, smaller) = later.split_at_mut((LAST_BANDED - first_held).min(level_count - 1));
    let (half, smaller) = rayon::join(
        || {
            half.first_mut().map_or(Ok(()), |blocks| {
                impose(job, seen.coverage, &mut held.half);
                image.codec.encode(&held.half, image.level_size(1), blocks, true, job.progress)
            })
        },
        || encode_smaller(job, seen.coverage, &mut held.quarter, smaller),
    );
    half.and(smaller).map(|()| seen)
}

fn run_bands(
    job: &Job<'_, '_>,
    levels: &Levels<'_, '_>,
    sinks: Vec<Sink<'_>>,
    whole: &mut Vec<u8>,
) -> Result<(), Stop> {
    let image = job.image;
    let (top, bands) = (Top::new(image)?, levels.bands(sinks));
    let is_resampled_mask =
        image.recipe.alpha.is_mask() && image.source_size != (image.width, image.height);
    // A band of an image that shrinks this much would stand for too many rows of its source.
    if !is_resampled_mask && image.source_size.1 <= 2 * image.height {
        return bands::for_each(job, &top, bands, &|(rows, shares), strips| {
            top.combine(rows.clone(), strips);
            top.resample(rows, strips);
            levels.run(shares, strips)
        });
    }
    let whole = fit(whole, rgba_len((image.width, image.height)))?;
    resample_whole(job, &top, whole)?;
    bands.into_par_iter().try_for_each(|(rows, shares)| {
        job.strips.lend(|strips| {
            let [start, end] = [rows.start, rows.end].map(|row| rgba_len((image.width, row)));
            strips.inputs[0].reset(image.width, rows).copy_from_slice(&whole[start..end]);
            levels.run(shares, strips)
        })
    })
}

/// Fills `whole` with the top level. A mask keeps the coverage of its source.
fn resample_whole(job: &Job<'_, '_>, top: &Top<'_>, whole: &mut [u8]) -> Result<(), Stop> {
    let (image, (source_width, source_height)) = (job.image, job.image.source_size);
    let band_rows = (BAND_PIXELS / source_width * image.height / source_height).max(16);
    let starts = (0..).step_by(band_rows as usize);
    let bands = starts.zip(whole.chunks_mut(rgba_len((image.width, band_rows))));
    let bands = bands.map(|(start, pixels)| (start..image.height.min(start + band_rows), pixels));

    let threshold = image.recipe.alpha.threshold().filter(|_| image.recipe.alpha.is_mask());
    let coverage = Mutex::new(Coverage::default());
    bands::for_each(job, top, bands.collect(), &|(rows, pixels), strips| {
        top.combine(rows.clone(), strips);
        if let Some(threshold) = threshold {
            let [start, end] = [rows.start, rows.end].map(|row| row * source_height / image.height);
            let part = Coverage::of(strips.inputs[0].get(start..end), threshold);
            *lock(&coverage) += part;
        }
        top.resample(rows.clone(), strips);
        pixels.copy_from_slice(strips.inputs[0].get(rows));
        Ok(())
    })?;
    if threshold.is_some() {
        bleed(whole, image.width);
        lock(&coverage).impose(whole);
    }
    Ok(())
}

/// Encodes the last banded level and those below it.
fn encode_smaller(
    job: &Job<'_, '_>,
    coverage: Coverage,
    held: &mut [u8],
    outputs: &mut [&mut [u8]],
) -> Result<(), Stop> {
    if outputs.is_empty() {
        return Ok(());
    }
    let (image, alpha) = (job.image, job.image.recipe.alpha);
    let (width, height) = image.level_size(LAST_BANDED as u32);
    if alpha.is_transparency() {
        bleed(held, width);
    }
    let mut chain = MipChain::new().parallel(true);
    let levels = chain.build(image.recipe.filter(), held, width, height)?;
    levels.into_par_iter().zip(outputs).try_for_each(|(level, blocks)| {
        let mut pixels = Cow::from(level.rgba);
        if alpha.threshold().is_some() {
            impose(job, coverage, pixels.to_mut());
        }
        image.codec.encode(&pixels, (level.width, level.height), blocks, true, job.progress)
    })
}

fn impose(job: &Job<'_, '_>, coverage: Coverage, level: &mut [u8]) {
    let alpha = job.image.recipe.alpha;
    match alpha.threshold() {
        Some(_) if alpha.is_mask() => coverage.impose(level),
        Some(threshold) => coverage.impose_softly(level, threshold),
        None => {}
    }
}
