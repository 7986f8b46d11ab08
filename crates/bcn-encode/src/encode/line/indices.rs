//! From a line to the pixels' indices, and the error that they leave.
//!
//! A pixel's index is its projection on the line, rounded: one dot product, where comparing it with
//! every palette colour would take up to 16. The factors are worked out in floats once for a subset,
//! and scaled so that the work for each pixel is in 16-bit integers. Errors are measured on the
//! values that a decoder gives.

use lysa_lanes::{Int, Isa, Real, dot, each, vectorised};

use super::depth::Inset;
use super::grid::Ramps;
use super::problem::{Lines, Problem, Survey};
use crate::encode::tile::Channel;

/// The length that a line has in projection, with half a position added at each end.
const STRETCHED: i16 = 16384;

/// Splits a factor into two fractions for `mul_q15`. A single fraction could not hold the factors
/// of both very short and very long lines precisely.
#[inline(always)]
fn split_factor<S: Isa>(factor: Real<S>) -> [Int<S>; 2] {
    const ONE: f32 = (1 << 30) as f32;
    let coarse = (factor * (ONE / 16000.0) + 0.51).at_most(32767.0).whole();
    [(factor * coarse.dividing(ONE)).round(), coarse.round()]
}

impl<S: Isa, const N: usize, const C: usize> Problem<'_, S, N, C> {
    /// Spreads the indices evenly over each subset's range along its axis.
    #[inline(always)]
    pub(super) fn guess_indices(
        &self,
        survey: &Survey<S, N, C>,
        inset: Inset,
        least_spacing: f32,
        indices: &mut Channel<S>,
    ) {
        let last = self.grid.last_index;
        let covered = (f32::from(last) - inset[0] - inset[1]).max(0.5);
        // Slightly low, so that a flat block in BC1 gets the index that leans on the first end.
        let middle_index = inset[0] + covered / 2.0 - 0.03;
        let zero = Int::splat(self.simd, 0);
        let (mut fine, mut coarse, mut origins) = ([zero; N], [zero; N], [zero; N]);
        for s in 0..N {
            let [low, high] = each!(|end| survey.ranges[s][end].real());
            let spacing = ((high - low) * (1.0 / covered)).at_least(least_spacing * 64.0);
            [fine[s], coarse[s]] = split_factor(spacing.dividing(1.0));
            origins[s] = ((low + high) * 0.5 - spacing * middle_index).round();
        }
        for_pixels!(i, {
            let offset = survey.places[i] - self.subsets.pick(i, &origins);
            let scaled = offset.mul_q15(self.subsets.pick(i, &fine));
            indices[i] = scaled.mul_q15(self.subsets.pick(i, &coarse)).clamp(0, last);
        });
    }

    /// Gives each pixel the position nearest to its projection on the line.
    ///
    /// Every line is stretched to one length, so that the factors can be whole numbers. The products
    /// wrap, but their sum does not unless the pixel lies far beyond an end of a very short line.
    #[inline(always)]
    pub(super) fn project_indices(&self, lines: &mut Lines<S, N, C>) {
        let last = self.grid.last_index;
        let step = STRETCHED / (last + 1);
        let length = f32::from(step * last);
        let zero = Int::splat(self.simd, 0);
        let (mut factors, mut origins) = ([[zero; N]; C], [zero; N]);
        for s in 0..N {
            let [start, end]: [[_; C]; 2] =
                each!(|end| each!(|c| self.grid.value(c, lines.codes[s][end][c])));
            let rise: [_; C] = each!(|c| (end[c] - start[c]).real());
            let weighted: [_; C] = each!(|c| rise[c] * self.weights[c]);
            let scale = dot(&rise, &weighted).at_least(1e-3).dividing(64.0 * length);
            let whole: [_; C] = each!(|c| (weighted[c] * scale).whole());
            // Measuring from the middle halves the error that rounding the factors makes.
            let middle: [_; C] = each!(|c| (start[c] + end[c]).real());
            origins[s] = (dot(&whole, &middle) * (-1.0 / 128.0) + length / 2.0).round();
            for c in 0..C {
                factors[c][s] = whole[c].round();
            }
        }
        for_pixels!(i, {
            let mut offset = self.subsets.pick(i, &origins);
            for c in 0..C {
                offset = offset + self.pixels[c][i] * self.subsets.pick(i, &factors[c]);
            }
            lines.indices[i] = offset.scale_q15((32768 / i32::from(step)) as i16).clamp(0, last);
        });
    }

    /// Moves each index one step where that decodes closer. On a short line, the rounding of the
    /// decoded colours outweighs their spacing, and projection cannot see it.
    #[inline(always)]
    pub(super) fn nudge_indices(&self, lines: &mut Lines<S, N, C>) {
        vectorised!(self.simd, {
            let ramps: [_; C] = each!(|c| self.ramps(lines, c));
            for (i, index) in lines.indices.iter_mut().enumerate() {
                let tried = [*index, *index - 1, *index + 1];
                let mut least = Int::splat(self.simd, -1);
                for tried in tried {
                    let tried = tried.clamp(0, self.grid.last_index);
                    let mut error = Int::splat(self.simd, 0);
                    for c in 0..C {
                        let square = self.squared_error(c, i, &ramps[c], self.grid.share(tried));
                        error = error.unsigned_saturating_add(square);
                    }
                    let better = error.unsigned_less(least);
                    (least, *index) = (better.select(error, least), better.select(tried, *index));
                }
            }
        });
    }

    #[inline(always)]
    pub(super) fn measure(&self, lines: &mut Lines<S, N, C>) {
        let shares = self.shares_of(&lines.indices);
        let mut errors = [Real::splat(self.simd, 0.0); N];
        for c in 0..C {
            let [upper, lower] = self.channel_errors(c, &self.ramps(lines, c), &shares);
            errors = each!(|s| errors[s]
                + (upper[s].unsigned_real() + lower[s].unsigned_real()) * self.weights[c]);
        }
        lines.errors = errors;
    }

    #[inline(always)]
    pub(super) fn shares_of(&self, indices: &Channel<S>) -> Channel<S> {
        each!(|i| self.grid.share(indices[i]))
    }

    /// Each subset's squared error in one channel. The block's upper and lower halves are summed apart,
    /// because noise can fill 16 bits.
    #[inline(always)]
    pub(super) fn channel_errors(
        &self,
        c: usize,
        ramps: &Ramps<S, N>,
        shares: &Channel<S>,
    ) -> [[Int<S>; N]; 2] {
        each!(|half| {
            let mut errors = [Int::splat(self.simd, 0); N];
            for i in half * 8..half * 8 + 8 {
                let square = self.squared_error(c, i, ramps, shares[i]);
                for s in 0..N {
                    errors[s] = errors[s].unsigned_saturating_add(self.subsets.keep(s, i, square));
                }
            }
            errors
        })
    }

    #[inline(always)]
    fn squared_error(&self, c: usize, pixel: usize, ramps: &Ramps<S, N>, share: Int<S>) -> Int<S> {
        let difference = ramps.decode(self.subsets, pixel, share) - self.pixels[c][pixel];
        difference * difference
    }

    #[inline(always)]
    fn ramps(&self, lines: &Lines<S, N, C>, c: usize) -> Ramps<S, N> {
        self.grid.ramps(c, &each!(|s| each!(|end| lines.codes[s][end][c])))
    }
}
