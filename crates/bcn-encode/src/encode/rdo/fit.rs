//! The best ends for given indices.
//!
//! Each channel is a linear regression on the indices' positions. Its sums add up over blocks, so
//! ends that many blocks share are fitted to all of them at once. The error is a quadratic in the
//! ends, which prices each rounding without decoding a pixel.

use fearless_simd::{i32x4, prelude::*};
use lysa_lanes::{Isa, each};

use super::vectors::{Colour, Pixels, Plane, ROUNDER, dots, sums};

pub(super) struct Fit<S: Isa> {
    pub ends: [Colour<S>; 2],
    /// Moving the ends by `a` and `b` adds `a² × [0] + 2ab × [1] + b² × [2]` to the error.
    curvature: [f32; 3],
}

/// What a regression of colours on positions needs, summed over blocks. Colours count from an
/// origin near them, which keeps the sums accurate.
#[derive(Clone, Copy)]
pub(super) struct Regression<S: Isa> {
    origin: Colour<S>,
    /// The sums of 1, of the positions and of their squares.
    moments: Colour<S>,
    colours: Colour<S>,
    products: Colour<S>,
}

/// The sums of 1, of the positions and of their squares.
#[inline(always)]
pub(super) fn moments<S: Isa>(positions: Plane<S>) -> Colour<S> {
    let ones = Plane::splat(positions.token(), 1.0);
    sums([ones, positions, positions * positions, ones])
}

/// The mean of the positions, and the sum of their squared distances from it, which is never 0.
#[inline(always)]
pub(super) fn mean_and_scatter<S: Isa>(moments: Colour<S>) -> (f32, f32) {
    let mean = moments[1] / moments[0];
    (mean, (moments[2] - mean * moments[1]).max(moments[0] * 1e-4))
}

impl<S: Isa> Regression<S> {
    #[inline(always)]
    pub fn new(origin: Colour<S>) -> Self {
        let zero = Colour::splat(origin.token(), 0.0);
        Self { origin, moments: zero, colours: zero, products: zero }
    }

    /// Of one block, given as its mean and the differences from it.
    #[inline(always)]
    pub fn of(mean: Colour<S>, centred: &Pixels<S>, channels: usize, positions: Plane<S>) -> Self {
        let products = dots(centred, channels, positions);
        Self { moments: moments(positions), products, ..Self::new(mean) }
    }

    #[inline(always)]
    pub fn add(&mut self, pixels: &Pixels<S>, channels: usize, positions: Plane<S>, weight: f32) {
        let offsets: Pixels<S> = each!(|c| pixels[c] - self.origin[c]);
        self.moments += moments(positions) * weight;
        self.colours += dots(&offsets, channels, Plane::splat(positions.token(), weight));
        self.products += dots(&offsets, channels, positions * weight);
    }

    #[inline(always)]
    pub fn solve(&self) -> Fit<S> {
        let (count, (middle, scatter)) = (self.moments[0], mean_and_scatter(self.moments));
        let span = (self.products - self.colours * middle) / scatter;
        let (first, rest) = (self.origin + self.colours / count - span * middle, 1.0 - middle);
        Fit {
            ends: [first, first + span],
            curvature: [
                count * rest * rest + scatter,
                count * rest * middle - scatter,
                count * middle * middle + scatter,
            ],
        }
    }
}

impl<S: Isa> Fit<S> {
    /// The codes of both ends, on a grid of `step × code + offset`. The first end is rounded each
    /// way, and the second makes up for it.
    #[inline(always)]
    pub fn round(&self, step: [f32; 4], last_code: [f32; 4], offsets: [f32; 2]) -> [[u32; 4]; 2] {
        let simd = self.ends[0].token();
        let (step, last_code) =
            (Colour::load_array(simd, step), Colour::load_array(simd, last_code));
        let [aa, ab, bb] = self.curvature;
        let [first, second] = each!(|end| (self.ends[end] - offsets[end]) / step);
        let [down, up] = each!(|way| {
            let a = (first + (way as f32 - 0.5) + ROUNDER - ROUNDER).max(0.0).min(last_code);
            let b = (second - (a - first) * (ab / bb) + ROUNDER - ROUNDER).max(0.0).min(last_code);
            let (da, db) = (a - first, b - second);
            [a, b, da * (da * aa + db * (2.0 * ab)) + db * db * bb]
        });
        let is_down = down[2].simd_le(up[2]);
        each!(|end| {
            let codes: i32x4<S> = is_down.select(down[end], up[end]).to_int();
            codes.cast_unsigned().to_array()
        })
    }
}
