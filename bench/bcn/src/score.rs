//! Speed and error, measured the same way for every encoder.

use bcn_encode::Format;
use bench_bcn::{Contender, Surface};
use samples::{HIGHEST_PSNR, Sample};

/// A fast encoder repeats within a round for this long, and its best run counts.
const SECONDS_PER_ROUND: f64 = 0.003;

pub struct Score<'a> {
    pub contender: &'a Contender,
    pub megapixels_per_second: f64,
    pub psnr: f64,
}

/// Rounds are interleaved, so that a noisy spell hits all contenders alike.
pub fn measure<'a>(
    format: Format,
    contenders: &[&'a Contender],
    samples: &[&Sample],
    rounds: u32,
) -> Vec<Score<'a>> {
    // Some encoders build their tables on first use.
    let surface = Surface { rgba: &[0; 32 * 4 * 4], width: 32, height: 4 };
    for contender in contenders {
        (contender.encode)(surface, &mut vec![0; format.encoded_len(32, 4)]);
    }
    let mut totals = vec![(0.0, 0.0); contenders.len()];
    for sample in samples {
        let surface = sample.surface();
        let blocks = vec![0; format.encoded_len(surface.width, surface.height)];
        let mut runs = vec![(f64::INFINITY, blocks); contenders.len()];
        for _ in 0..rounds {
            for (contender, (best, blocks)) in contenders.iter().zip(&mut runs) {
                let mut spent = 0.0;
                while spent < SECONDS_PER_ROUND {
                    let ((), timing) = measure::time(|| (contender.encode)(surface, blocks));
                    *best = timing.cpu.min(*best);
                    spent += timing.cpu;
                }
            }
        }
        for ((seconds, decibels), (best, blocks)) in totals.iter_mut().zip(runs) {
            *seconds += best;
            *decibels += psnr(format, sample, &blocks);
        }
    }
    let pixels: usize = samples.iter().map(|sample| sample.surface().rgba.len() / 4).sum();
    let scores = contenders.iter().zip(totals).map(|(contender, (seconds, decibels))| Score {
        contender,
        megapixels_per_second: pixels as f64 / seconds / 1e6,
        psnr: decibels / samples.len() as f64,
    });
    scores.collect()
}

fn psnr(format: Format, sample: &Sample, blocks: &[u8]) -> f64 {
    let decoded = decode(format, blocks, sample.surface());
    bcn_encode::psnr(sample.surface().rgba, &decoded, sample.channels(format))
        .unwrap_or(0.0)
        .min(HIGHEST_PSNR)
}

/// Decodes with bcdec, which rounds BC1 to BC5 to nearest, as GPUs and the peers assume.
fn decode(format: Format, blocks: &[u8], Surface { rgba, width, .. }: Surface<'_>) -> Vec<u8> {
    let (mut decoded, width) = (vec![0; rgba.len()], width as usize);
    for (index, block) in blocks.chunks_exact(format.block_bytes()).enumerate() {
        let (x, y) = (4 * index % width, 4 * index / width * 4);
        let (out, pitch) = (&mut decoded[4 * (y * width + x)..], 4 * width);
        match format {
            Format::Bc1 => bcdec_rs::bc1(block, out, pitch),
            Format::Bc2 => bcdec_rs::bc2(block, out, pitch),
            Format::Bc3 => bcdec_rs::bc3(block, out, pitch),
            Format::Bc4 | Format::Bc5 => {
                for (channel, half) in block.chunks_exact(8).enumerate() {
                    let mut values = [0; 16];
                    bcdec_rs::bc4(half, &mut values, 4, false);
                    for (texel, value) in values.into_iter().enumerate() {
                        out[texel / 4 * pitch + texel % 4 * 4 + channel] = value;
                    }
                }
            }
            _ => bcdec_rs::bc7(block, out, pitch),
        }
    }
    decoded
}
