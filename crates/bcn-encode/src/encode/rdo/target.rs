//! The pixels that a block should show.

use fearless_simd::prelude::*;
use lysa_lanes::{Isa, each};

use super::vectors::{Colour, Pixels, Plane, dots, project, sums};

/// Pixels as a mean and their principal axis. Distances are in weighted space, where each channel is
/// stretched by the root of its weight.
pub(super) struct Shape<S: Isa> {
    pub mean: Colour<S>,
    pub centred: Pixels<S>,
    /// A unit vector, or zero for a flat block.
    pub axis: Colour<S>,
    /// How far along the axis each pixel is from the mean.
    pub along: Plane<S>,
    /// The sum of the squared distances from the mean.
    pub scatter: f32,
}

impl<S: Isa> Shape<S> {
    /// Two power iterations, from the channel that varies most.
    #[inline(always)]
    pub fn new(pixels: &Pixels<S>, channels: usize, stretch: Colour<S>) -> Self {
        let zero = Plane::splat(stretch.token(), 0.0);
        let mean = sums(each!(|c| if c < channels { pixels[c] } else { zero })) * (1.0 / 16.0);
        let centred: Pixels<S> = each!(|c| if c < channels { pixels[c] - mean[c] } else { zero });
        let scatters = sums(each!(|c| centred[c] * centred[c])) * stretch * stretch;
        let widest = scatters.simd_eq(scatters.reduce_max()).to_bitmask().trailing_zeros();
        let guess = dots(&centred, channels, centred[widest as usize % 4]) * stretch * stretch;
        let axis = dots(&centred, channels, project(&centred, channels, guess * 1e-3)) * stretch;
        let axis = axis / ((axis * axis).reduce_sum() + 1e-20).sqrt();
        let along = project(&centred, channels, axis * stretch);
        Self { mean, centred, axis, along, scatter: scatters.reduce_sum() }
    }
}

pub(super) struct Target<S: Isa> {
    pub pixels: Pixels<S>,
    pub weights: Colour<S>,
    /// The weight of each pixel's last channel.
    last_weights: Plane<S>,
}

impl<S: Isa> Target<S> {
    #[inline(always)]
    pub fn new(pixels: Pixels<S>, channels: usize, weights: Colour<S>) -> Self {
        Self { pixels, weights, last_weights: Plane::splat(weights.token(), weights[channels - 1]) }
    }

    /// Takes the last channel for alpha, and forbids any change to the opaque and the invisible
    /// pixels that `plain` has right.
    #[inline(always)]
    pub fn pin_alpha(&mut self, channels: usize, plain: &Pixels<S>) {
        let alpha = self.pixels[channels - 1];
        let pinned =
            alpha.simd_eq(plain[channels - 1]) & (alpha.simd_eq(0.0) | alpha.simd_eq(255.0));
        self.last_weights = pinned.select(Plane::splat(alpha.token(), 1e16), self.last_weights);
    }

    /// The pixels' positions on the line between `ends`, and its squared length.
    #[inline(always)]
    pub fn locate(&self, channels: usize, [first, second]: [Colour<S>; 2]) -> (Plane<S>, f32) {
        let weighted = (second - first) * self.weights;
        let square = (weighted * (second - first)).reduce_sum() + 1e-3;
        let along = project(&self.pixels, channels, weighted);
        ((along - (first * weighted).reduce_sum()) * (1.0 / square), square)
    }

    #[inline(always)]
    pub fn error(&self, channels: usize, decoded: &Pixels<S>) -> f32 {
        let misses: Pixels<S> = each!(|c| decoded[c] - self.pixels[c]);
        let mut sum = misses[channels - 1] * misses[channels - 1] * self.last_weights;
        for c in 0..channels - 1 {
            sum += misses[c] * misses[c] * self.weights[c];
        }
        sum.reduce_sum()
    }
}
