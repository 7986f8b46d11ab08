//! Separable resampling between any two sizes.
//!
//! Pixels become floats in which averaging is right: linear light, times alpha where that is
//! transparency. Each source row is resampled across once, and a target row is a weighted sum of
//! those. The weights are the areas covered, or a Catmull-Rom spline for a side that grows.

use std::array;
use std::ops::Range;

use super::meaning::{Alpha, Content, Filter};
use super::round::{pack_normal, round_in_range};
use crate::pixels::Pixel;
use crate::srgb;

/// A pixel in the space where averaging is right.
type Sample = [f32; 4];

/// The weight of an invisible pixel, so that a wholly invisible area still averages its colours.
const LEAST_WEIGHT: f32 = 1e-6;

/// Neighbouring target rows share at most this many source rows.
const CACHED_ROWS: usize = 4;

pub(super) struct Resampler {
    space: Space,
    source_width: usize,
    across: Taps,
    down: Taps,
}

impl Resampler {
    pub fn new(filter: Filter, from: (usize, usize), to: (usize, usize)) -> Self {
        let space = Space::new(filter);
        // A spline's negative lobes could make a sum of alpha weights zero.
        let spline = !space.weighted;
        let (across, down) = (Taps::new(from.0, to.0, spline), Taps::new(from.1, to.1, spline));
        Self { space, source_width: from.0, across, down }
    }

    pub fn source_rows(&self, rows: Range<u32>) -> Range<u32> {
        let sources = |row: u32| self.down.sources(row as usize);
        sources(rows.start).start as u32..sources(rows.end - 1).end as u32
    }

    /// `source` starts with the first row that the target's `first_row` is made from.
    pub fn resample(&self, source: &[Pixel], first_row: usize, target: &mut [Pixel]) {
        let (width, top) = (self.across.spans.len(), self.down.sources(first_row).start);
        let mut loaded = vec![[0.0; 4]; self.source_width];
        let mut cache: [_; CACHED_ROWS] = array::from_fn(|_| (None, vec![[0.0; 4]; width]));
        let mut sums = vec![[0.0; 4]; width];
        let rows = target.chunks_exact_mut(width).zip(self.down.spans_from(first_row));
        for (out, (first, weights)) in rows {
            sums.fill([0.0; 4]);
            for (y, &weight) in (first - top..).zip(weights) {
                let (cached, row) = &mut cache[y % CACHED_ROWS];
                if cached.replace(y) != Some(y) {
                    self.space.load(&source[y * self.source_width..], &mut loaded);
                    self.across.apply(&loaded, row);
                }
                for (sum, value) in sums.as_flattened_mut().iter_mut().zip(row.as_flattened()) {
                    *sum += value * weight;
                }
            }
            self.space.store(&mut sums, out);
        }
    }
}

#[inline]
fn add_scaled(sum: Sample, sample: Sample, weight: f32) -> Sample {
    array::from_fn(|channel| sum[channel] + sample[channel] * weight)
}

/// Converts pixels to samples and back.
struct Space {
    content: Content,
    weighted: bool,
    channel: [f32; 256],
    alpha: [f32; 256],
}

impl Space {
    fn new(Filter { content, alpha }: Filter) -> Self {
        Self {
            content,
            weighted: alpha != Alpha::Independent,
            channel: array::from_fn(|value| match content {
                Content::Color => srgb::to_linear(value as u8),
                Content::Linear => value as f32,
                Content::Normal => value as f32 - 127.5,
            }),
            alpha: array::from_fn(|value| match alpha {
                Alpha::Independent => value as f32,
                Alpha::Blend => value as f32 + LEAST_WEIGHT,
                Alpha::Cutout(threshold) if value >= usize::from(threshold) => 255.0,
                Alpha::Cutout(_) => LEAST_WEIGHT,
            }),
        }
    }

    fn load(&self, pixels: &[Pixel], samples: &mut [Sample]) {
        for (sample, pixel) in samples.iter_mut().zip(pixels) {
            let channel = |index: usize| self.channel[usize::from(pixel[index])];
            *sample = [channel(0), channel(1), channel(2), self.alpha[usize::from(pixel[3])]];
        }
        if self.weighted {
            for [color @ .., alpha] in samples {
                *color = color.map(|channel| channel * *alpha);
            }
        }
    }

    fn store(&self, samples: &mut [Sample], pixels: &mut [Pixel]) {
        if self.weighted {
            for [color @ .., alpha] in &mut *samples {
                *color = color.map(|channel| channel / *alpha);
            }
        }
        match self.content {
            Content::Color => store_with(samples, pixels, |color| color.map(srgb::from_linear)),
            Content::Linear => store_with(samples, pixels, |color| color.map(round)),
            Content::Normal => store_with(samples, pixels, pack_normal),
        }
    }
}

fn store_with(samples: &[Sample], pixels: &mut [Pixel], pack: impl Fn([f32; 3]) -> [u8; 3]) {
    for (pixel, &[red, green, blue, alpha]) in pixels.iter_mut().zip(samples) {
        let [red, green, blue] = pack([red, green, blue]);
        *pixel = [red, green, blue, round(alpha)];
    }
}

#[inline]
fn round(value: f32) -> u8 {
    round_in_range(value.clamp(0.0, 255.0))
}

/// For each target position along one side, a run of source positions and their weights.
struct Taps {
    /// The first source position, and the end of its run in `weights`.
    spans: Vec<(usize, usize)>,
    weights: Vec<f32>,
}

impl Taps {
    fn new(from: usize, to: usize, spline: bool) -> Self {
        let mut taps = Self { spans: Vec::with_capacity(to), weights: Vec::new() };
        for position in 0..to {
            let first = if spline && to > from {
                taps.push_spline(position, from, to)
            } else {
                taps.push_area(position, from, to)
            };
            taps.spans.push((first, taps.weights.len()));
        }
        taps
    }

    /// Weights each source pixel by how much of the target pixel it covers.
    fn push_area(&mut self, position: usize, from: usize, to: usize) -> usize {
        let (from, to) = (from as u64, to as u64);
        let (start, end) = (position as u64 * from, (position as u64 + 1) * from);
        let overlap = |source: u64| end.min((source + 1) * to) - start.max(source * to);
        let sources = start / to..end.div_ceil(to);
        self.weights.extend(sources.map(|source| overlap(source) as f32 / from as f32));
        (start / to) as usize
    }

    /// Catmull-Rom weights, with the edge pixel standing in for those beyond it.
    fn push_spline(&mut self, position: usize, from: usize, to: usize) -> usize {
        let centre = (position as f64 + 0.5) * from as f64 / to as f64 - 0.5;
        let (below, t) = (centre.floor() as isize, centre - centre.floor());
        let curve = [
            ((2.0 - t) * t - 1.0) * t,
            (3.0 * t - 5.0) * t * t + 2.0,
            ((4.0 - 3.0 * t) * t + 1.0) * t,
            (t - 1.0) * t * t,
        ];
        let source = |tap: usize| (below - 1 + tap as isize).clamp(0, from as isize - 1) as usize;
        let mut weights = [0.0; 4];
        for (tap, weight) in curve.into_iter().enumerate() {
            weights[source(tap) - source(0)] += (weight / 2.0) as f32;
        }
        self.weights.extend(&weights[..=source(3) - source(0)]);
        source(0)
    }

    fn weights_start(&self, position: usize) -> usize {
        position.checked_sub(1).map_or(0, |before| self.spans[before].1)
    }

    fn sources(&self, position: usize) -> Range<usize> {
        let (first, end) = self.spans[position];
        first..first + end - self.weights_start(position)
    }

    fn spans_from(&self, position: usize) -> impl Iterator<Item = (usize, &[f32])> {
        self.spans[position..].iter().scan(self.weights_start(position), |start, &(first, end)| {
            Some((first, &self.weights[std::mem::replace(start, end)..end]))
        })
    }

    fn apply(&self, source: &[Sample], target: &mut [Sample]) {
        for (out, (first, weights)) in target.iter_mut().zip(self.spans_from(0)) {
            let sum = |weights: &[f32]| {
                let taps = source[first..][..weights.len()].iter().zip(weights);
                taps.fold([0.0; 4], |sum, (&sample, &weight)| add_scaled(sum, sample, weight))
            };
            // A length that the compiler knows unrolls the commonest cases.
            *out = match *weights {
                [a, b] => sum(&[a, b]),
                [a, b, c, d] => sum(&[a, b, c, d]),
                _ => sum(weights),
            };
        }
    }
}
