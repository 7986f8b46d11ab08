//! Fits the constants of ASTC's error model: each is scaled up or down while the mean PSNR rises.
//!
//! Higher predictions send more blocks into the wider searches, which buys PSNR with time and says
//! nothing of the model. So a step is taken only if the encoder stays about as fast as it is.

use astc_encode::tuning::{Effort, Model};
use astc_encode::{Block, ColorSpace, Encoder, Quality};
use bcn_encode::Format;
use samples::{HIGHEST_PSNR, Sample, Surface};

use crate::gap::Gap;
use crate::trial::race;

const STEPS: [f32; 2] = [1.6, 1.2];
/// A smaller gain, in decibels, would only fit the samples.
const LEAST_GAIN: f64 = 0.001;
const MOST_TIME: f64 = 1.05;

pub fn derive(samples: &[Sample], block: Block) -> Gap {
    let mut effort = Effort::of(Quality::Balanced, block);
    let current = psnr(samples, block, effort);
    let (mut best, count) = (current, constants(&mut effort.model).count());
    let moves = STEPS.into_iter().flat_map(|step| (0..count).map(move |place| (place, step)));
    for (place, factor) in moves.flat_map(|(place, step)| [(place, step), (place, 1.0 / step)]) {
        loop {
            let mut tried = effort;
            *constants(&mut tried.model).nth(place).expect("it was counted") *= factor;
            let reached = psnr(samples, block, tried);
            if reached < best + LEAST_GAIN || time_ratio(samples, block, tried) > MOST_TIME {
                break;
            }
            (best, effort) = (reached, tried);
        }
    }
    println!("ASTC {block:?}: {:.3?}\n", effort.model);
    Gap { what: format!("ASTC's model at {block:?}"), decibels: best - current }
}

fn constants(model: &mut Model) -> impl Iterator<Item = &mut f32> {
    let Model { alpha_rounding, with_offsets, floor, crowding, spacing, .. } = model;
    let single = [alpha_rounding, with_offsets, floor, crowding, spacing].into_iter();
    single
        .chain(&mut model.end_rounding)
        .chain(&mut model.weight_rounding)
        .chain(&mut model.lost_detail)
}

/// The time of `effort` over that of the source's.
fn time_ratio(samples: &[Sample], block: Block, effort: Effort) -> f64 {
    let current = Encoder::new(block, Quality::Balanced);
    race(samples.iter(), [current.effort(effort), current], |encoder, surface| {
        encode(encoder, block, surface);
    })
}

fn encode(encoder: Encoder, block: Block, Surface { rgba, width, height }: Surface<'_>) -> Vec<u8> {
    let mut blocks = vec![0; block.encoded_len(width, height)];
    encoder.encode_into(rgba, width, height, &mut blocks).expect("a sample is whole");
    blocks
}

fn psnr(samples: &[Sample], block: Block, effort: Effort) -> f64 {
    let encoder = Encoder::new(block, Quality::Balanced).effort(effort);
    let of_sample = |sample: &Sample| {
        let Surface { rgba, width, height } = sample.surface();
        let (blocks, mut decoded) = (encode(encoder, block, sample.surface()), vec![0; rgba.len()]);
        astc_encode::decode_into(&blocks, width, height, block, ColorSpace::Linear, &mut decoded)
            .expect("our blocks are legal");
        bcn_encode::psnr(rgba, &decoded, sample.channels(Format::Bc7))
            .unwrap_or(0.0)
            .min(HIGHEST_PSNR)
    };
    samples.iter().map(of_sample).sum::<f64>() / samples.len() as f64
}
