//! The whole of one image: the bands, and then the levels that were held.

use std::borrow::Cow;

use bcn_encode::MipChain;
use bcn_encode::transparency::{Coverage, Edge, bleed_in_parallel};
use rayon::prelude::*;

use super::bands::Job;
use super::feed::feed;
use super::levels::{LAST_BANDED, Levels, Pass, Seen, Sink};
use crate::memory::{fit, rgba_len};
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
    feed(job, &levels, sinks, &mut held.top)?;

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
        bleed_in_parallel(held, width);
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
    if let Some(threshold) = alpha.threshold() {
        let edge = if alpha.is_mask() { Edge::Hard } else { Edge::Soft(threshold) };
        coverage.impose_in_parallel(level, edge);
    }
}
