//! The PSNR and the time of one effort.

use bcn_encode::tuning::Effort;
use bcn_encode::{Encoder, Format, Quality};
use samples::{HIGHEST_PSNR, Sample, Surface};

/// Each image is timed this often, and its best run counts.
const ROUNDS: usize = 3;

pub struct Trial<'a> {
    pub format: Format,
    pub samples: Vec<&'a Sample>,
}

impl Trial<'_> {
    /// The mean over the images.
    pub fn psnr(&self, effort: Effort) -> f64 {
        let encoder = self.encoder(effort);
        let of_sample = |sample: &&Sample| {
            let Surface { rgba, width, height } = sample.surface();
            let blocks = encoder.encode(rgba, width, height).expect("a sample is whole");
            let mut decoded = vec![0; rgba.len()];
            bcn_encode::decode_into(&blocks, width, height, self.format, &mut decoded)
                .expect("the blocks are whole");
            let channels = sample.channels(self.format);
            bcn_encode::psnr(rgba, &decoded, channels).unwrap_or(0.0).min(HIGHEST_PSNR)
        };
        self.samples.iter().map(of_sample).sum::<f64>() / self.samples.len() as f64
    }

    /// The time of `effort` over that of `other`.
    pub fn time_ratio(&self, effort: Effort, other: Effort) -> f64 {
        let encoders = [effort, other].map(|effort| self.encoder(effort));
        race(self.samples.iter().copied(), encoders, |encoder, Surface { rgba, width, height }| {
            drop(encoder.encode(rgba, width, height));
        })
    }

    fn encoder(&self, effort: Effort) -> Encoder<'static> {
        Encoder::new(self.format, Quality::Best).effort(Box::leak(Box::new(effort)))
    }
}

/// The time that the first encoder takes over that of the second, measured in turns.
pub fn race<'a, E: Copy>(
    samples: impl Iterator<Item = &'a Sample>,
    encoders: [E; 2],
    encode: impl Fn(E, Surface<'_>) + Copy,
) -> f64 {
    let mut seconds = [0.0; 2];
    for sample in samples {
        let [mut first, mut second] =
            encoders.map(|encoder| move || encode(encoder, sample.surface()));
        let best = measure::race(ROUNDS, [&mut first, &mut second]);
        seconds = [0, 1].map(|side| seconds[side] + best[side].cpu);
    }
    seconds[0] / seconds[1]
}
