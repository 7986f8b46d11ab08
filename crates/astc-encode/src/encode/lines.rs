//! Lines through each subset's pixels, and the pixels' positions on them.
//!
//! A direction is rounded to 64ths, so that a pixel's place along it is a 16-bit dot product. A
//! whole factor and a fraction then stretch every line, however short, to the same length.

use lysa_lanes::{Int, Isa, Real, Spread, dot, each, vectorised};

use super::batch::{Batch, Division};
use super::grid::Field;
use super::levels::HALF_LINE;

/// The line that fits one plane of one subset best.
#[derive(Clone, Copy)]
pub(super) struct Line<S: Isa, const C: usize> {
    /// A unit vector that points to the brighter end, or zero for a single colour.
    pub axis: [Real<S>; C],
    pub spread: Spread<S>,
    /// From the first pixel to the last.
    pub length: Real<S>,
    /// How far the mean lies from the middle of that span.
    pub lean: Real<S>,
}

/// Finds the lines by plane and subset, and spreads each one's pixels from end to end.
#[inline(always)]
pub(super) fn survey<S: Isa, const C: usize, const N: usize, const P: usize>(
    batch: &Batch<S, C>,
    division: &Division<S, C, N, P>,
    positions: &mut [Field<S>; P],
) -> [[Line<S, C>; N]; P] {
    let simd = batch.simd;
    vectorised!(
        simd,
        each!(|plane| {
            let mut lines: [_; N] = each!(|s| best_line(simd, division, plane, s));
            let axes = each!(|c| each!(|s| (lines[s].axis[c] * 64.0).round()));
            let (mut lows, mut highs) =
                ([Int::splat(simd, i16::MAX); N], [Int::splat(simd, i16::MIN); N]);
            for (i, (pixel, kept)) in batch.pixels().iter().zip(&mut positions[plane]).enumerate() {
                let place = place_of(division, i, pixel, &axes);
                *kept = place;
                lows = each!(|s| division.within(s, i, lows[s].min(place), lows[s]));
                highs = each!(|s| division.within(s, i, highs[s].max(place), highs[s]));
            }
            let middles = each!(|s| lows[s] + (highs[s] - lows[s]).unsigned_shr(1));
            let stretch = Stretch::new(middles, each!(|s| (highs[s] - lows[s]).unsigned_real()));
            for i in 0..batch.pixels().len() {
                positions[plane][i] = stretch.apply(division, i, positions[plane][i]);
            }
            for s in 0..N {
                let sum = dot(&each!(|c| axes[c][s].real()), &division.moments[s].sums);
                lines[s].length = (highs[s] - lows[s]).unsigned_real() * (1.0 / 64.0);
                lines[s].lean = (sum / division.counts[s] - middles[s].real()) * (1.0 / 64.0);
            }
            lines
        })
    )
}

/// The pixels' positions between `ends`, which are by subset, end and channel. They may lie a
/// quarter of the line beyond an end.
#[inline(always)]
pub(super) fn project<S: Isa, const C: usize, const N: usize, const P: usize>(
    batch: &Batch<S, C>,
    division: &Division<S, C, N, P>,
    ends: &[[[Int<S>; C]; 2]; N],
    positions: &mut [Field<S>; P],
) {
    let simd = batch.simd;
    vectorised!(simd, {
        for plane in 0..P {
            let (zero, channels) = (Int::splat(simd, 0), division.channels_of(simd, plane));
            let (mut axes, mut middles, mut lengths) =
                ([[zero; N]; C], [zero; N], [zero.real(); N]);
            for (s, [first, second]) in ends.iter().enumerate() {
                let rise: [_; C] = each!(|c| (second[c] - first[c]).real() * channels[c]);
                let scale = dot(&rise, &rise).at_least(1.0).sqrt().dividing(63.0);
                let mut length = zero;
                for c in 0..C {
                    axes[c][s] = (rise[c] * scale).round();
                    middles[s] = middles[s] + first[c] * axes[c][s];
                    length = length + (second[c] - first[c]) * axes[c][s];
                }
                (middles[s], lengths[s]) = (middles[s] + (length >> 1), length.real());
            }
            let stretch = Stretch::new(middles, lengths);
            for (i, (pixel, kept)) in batch.pixels().iter().zip(&mut positions[plane]).enumerate() {
                *kept = stretch.apply(division, i, place_of(division, i, pixel, &axes));
            }
        }
    });
}

#[inline(always)]
fn best_line<S: Isa, const C: usize, const N: usize, const P: usize>(
    simd: S,
    division: &Division<S, C, N, P>,
    plane: usize,
    subset: usize,
) -> Line<S, C> {
    let (zero, one) = (Real::splat(simd, 0.0), Real::splat(simd, 1.0));
    let mut scatter = division.moments[subset].scatter(division.counts[subset].dividing(1.0));
    let channels = division.channels_of(simd, plane);
    if plane == 1 {
        let along = dot(&channels, &each!(|c| scatter.at(c, c)));
        return Line {
            axis: channels,
            spread: Spread { along, off: zero },
            length: zero,
            lean: zero,
        };
    }
    if P == 2 {
        scatter = scatter.scaled_by(&channels);
    }
    let guess = scatter.axis(&[one; C]);
    let better: [_; C] = each!(|a| dot(&guess, &each!(|b| scatter.at(a, b))));
    let along = dot(&better, &better).sqrt();
    // The format takes the brighter end for the second, and the subsets' weights share one grid.
    let scale = along.at_least(1e-6).dividing(0.985);
    let scale = (better[0] + better[1] + better[2]).if_less(zero, zero - scale, scale);
    let spread = Spread { along, off: (scatter.trace() - along).at_least(0.0) };
    Line { axis: each!(|c| better[c] * scale), spread, length: zero, lean: zero }
}

#[inline(always)]
fn place_of<S: Isa, const C: usize, const N: usize, const P: usize>(
    division: &Division<S, C, N, P>,
    i: usize,
    pixel: &[Int<S>; C],
    axes: &[[Int<S>; N]; C],
) -> Int<S> {
    let mut place = pixel[0] * division.pick(i, &axes[0]);
    for c in 1..C {
        place = place + pixel[c] * division.pick(i, &axes[c]);
    }
    place
}

/// Turns places along each subset's axis into positions.
struct Stretch<S: Isa, const N: usize> {
    middles: [Int<S>; N],
    limits: [Int<S>; N],
    factors: [Int<S>; N],
    fractions: [Int<S>; N],
}

impl<S: Isa, const N: usize> Stretch<S, N> {
    #[inline(always)]
    fn new(middles: [Int<S>; N], lengths: [Real<S>; N]) -> Self {
        let lengths: [_; N] = each!(|s| lengths[s].at_least(16.0));
        let factors: [_; N] = each!(|s| (lengths[s].dividing(42000.0) - 0.5).whole());
        let line = f32::from(HALF_LINE) * 2.0 * 32768.0;
        Self {
            middles,
            limits: each!(|s| (lengths[s] * 0.75).round()),
            factors: each!(|s| factors[s].round()),
            fractions: each!(|s| (lengths[s] * factors[s]).dividing(line).round()),
        }
    }

    #[inline(always)]
    fn apply<const C: usize, const P: usize>(
        &self,
        division: &Division<S, C, N, P>,
        pixel: usize,
        place: Int<S>,
    ) -> Int<S> {
        let (zero, limit) = (Int::splat(place.simd(), 0), division.pick(pixel, &self.limits));
        let offset = (place - division.pick(pixel, &self.middles)).min(limit).max(zero - limit);
        (offset * division.pick(pixel, &self.factors))
            .mul_q15(division.pick(pixel, &self.fractions))
    }
}
