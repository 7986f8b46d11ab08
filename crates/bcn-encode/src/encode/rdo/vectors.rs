//! One block in vectors.

use fearless_simd::{f32x4, f32x8, f32x16, i32x16, prelude::*, u8x64};
use lysa_lanes::{Isa, each};

/// A number for each of a block's pixels.
pub(super) type Plane<S> = f32x16<S>;

/// A number for each channel.
pub(super) type Colour<S> = f32x4<S>;

/// A plane for each channel.
pub(super) type Pixels<S> = [Plane<S>; 4];

/// Adding and subtracting this rounds a float to the nearest whole number.
pub(super) const ROUNDER: f32 = 12_582_912.0;

/// Splits RGBA pixels into planes, starting with channel `first`.
#[inline(always)]
pub(super) fn planes<S: Isa>(simd: S, rgba: &[u8; 64], first: usize) -> Pixels<S> {
    let pixels: i32x16<S> = u8x64::from_slice(simd, rgba).bitcast();
    each!(|c| ((pixels >> (8 * ((first + c) % 4)) as u32) & 0xFF).to_float())
}

/// The sum of each plane.
#[inline(always)]
pub(super) fn sums<S: Isa>(planes: Pixels<S>) -> Colour<S> {
    let [a, b, c, d]: [f32x4<S>; 4] = each!(|c| {
        let (top, bottom): (f32x8<S>, f32x8<S>) = planes[c].split();
        let (first, second) = (top + bottom).split();
        first + second
    });
    let (ac, bd) = (a.zip_low(c) + a.zip_high(c), b.zip_low(d) + b.zip_high(d));
    ac.zip_low(bd) + ac.zip_high(bd)
}

/// The dot product of `other` with each of the first `channels` planes.
#[inline(always)]
pub(super) fn dots<S: Isa>(planes: &Pixels<S>, channels: usize, other: Plane<S>) -> Colour<S> {
    let zero = Plane::splat(other.token(), 0.0);
    sums(each!(|c| if c < channels { planes[c] * other } else { zero }))
}

/// Each pixel's dot product with `direction`.
#[inline(always)]
pub(super) fn project<S: Isa>(
    planes: &Pixels<S>,
    channels: usize,
    direction: Colour<S>,
) -> Plane<S> {
    let mut sum = planes[0] * direction[0];
    for c in 1..channels {
        sum += planes[c] * direction[c];
    }
    sum
}
