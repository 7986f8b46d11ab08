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

    /// The time of `effort` over that of `other`, measured in turns.
    pub fn time_ratio(&self, effort: Effort, other: Effort) -> f64 {
        let encoders = [effort, other].map(|effort| self.encoder(effort));
        let mut seconds = [0.0; 2];
        for sample in &self.samples {
            let Surface { rgba, width, height } = sample.surface();
            let [mut first, mut second] =
                encoders.map(|encoder| move || drop(encoder.encode(rgba, width, height)));
            let best = measure::race(ROUNDS, [&mut first, &mut second]);
            seconds = [0, 1].map(|side| seconds[side] + best[side].cpu);
        }
        seconds[0] / seconds[1]
    }

    fn encoder(&self, effort: Effort) -> Encoder<'static> {
        Encoder::new(self.format, Quality::Best).effort(Box::leak(Box::new(effort)))
    }
}
