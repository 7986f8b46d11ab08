//! From the pixels' indices to the endpoints that suit them.
//!
//! With the indices fixed, each channel is a linear regression on the index, and all channels share
//! its normal equations. The first end is rounded to the grid, and the second is moved to make up for
//! that error before it is rounded too. Where a format has parity bits, both values are tried. The
//! polishing search decodes every pair of nearby codes instead, because on a smooth block a lucky
//! rounding of the interpolated colours matters more than the fit.

use lysa_lanes::{Int, Isa, Real, each, vectorised};

use super::grid::{MAX_VALUE, Parity};
use super::problem::{Lines, Problem, Survey};
use crate::encode::tile::Channel;

/// How far outside the storable values an ideal endpoint may lie, in 64ths.
const OVERSHOOT: f32 = 3000.0;

/// A subset's least-squares endpoints, before rounding.
#[derive(Clone, Copy)]
struct Ideal<S: Isa, const C: usize> {
    values: [[Int<S>; C]; 2],
    /// How far the second end should move to make up for a move of the first, in 2¹³ths.
    coupling: Int<S>,
}

/// One rounded endpoint.
#[derive(Clone, Copy)]
struct Rounded<S: Isa, const C: usize> {
    codes: [Int<S>; C],
    /// How far each channel lies below what was asked for.
    shortfalls: [Int<S>; C],
}

impl<S: Isa, const C: usize> Rounded<S, C> {
    /// Only compares roundings of one point, so far misses may all count alike.
    #[inline(always)]
    fn miss(&self, emphasis: &[Int<S>; C]) -> Int<S> {
        let mut miss = Int::splat(self.codes[0].simd(), 0);
        for c in 0..C {
            let scaled = self.shortfalls[c].clamp(-1000, 1000) * emphasis[c];
            miss = miss + scaled.mul_q15(scaled);
        }
        miss
    }

    #[inline(always)]
    fn closer(self, other: Self, emphasis: &[Int<S>; C]) -> Self {
        let closer = other.miss(emphasis).less(self.miss(emphasis));
        Self {
            codes: each!(|c| closer.select(other.codes[c], self.codes[c])),
            shortfalls: each!(|c| closer.select(other.shortfalls[c], self.shortfalls[c])),
        }
    }
}

impl<S: Isa, const C: usize> Ideal<S, C> {
    /// Where the second end should be, now that the first is fixed.
    #[inline(always)]
    fn second_after(&self, first: &Rounded<S, C>) -> [Int<S>; C] {
        each!(|c| self.values[1][c] + (first.shortfalls[c] << 2).mul_q15(self.coupling))
    }
}

impl<S: Isa, const N: usize, const C: usize> Problem<'_, S, N, C> {
    /// Rounds the least-squares endpoints, letting the second make up for the first.
    #[inline(always)]
    pub(super) fn round_endpoints(&self, survey: &Survey<S, N, C>, lines: &mut Lines<S, N, C>) {
        for (ideal, codes) in self.regress(survey, &lines.indices).iter().zip(&mut lines.codes) {
            *codes = match self.grid.parity {
                Parity::Free | Parity::Odd => {
                    let [first, second] = self.round_both(ideal, self.grid.parity_bits() as i16);
                    [first.codes, second.codes]
                }
                Parity::EachEnd => {
                    let emphasis = &self.emphasis();
                    let first = self
                        .round(&ideal.values[0], 0)
                        .closer(self.round(&ideal.values[0], 1), emphasis);
                    let second = ideal.second_after(&first);
                    [
                        first.codes,
                        self.round(&second, 0).closer(self.round(&second, 1), emphasis).codes,
                    ]
                }
                Parity::Shared => {
                    let (even, odd) = (self.round_both(ideal, 0), self.round_both(ideal, 1));
                    let emphasis = &self.emphasis();
                    let closer = (odd[0].miss(emphasis) + odd[1].miss(emphasis))
                        .less(even[0].miss(emphasis) + even[1].miss(emphasis));
                    each!(|end| each!(|c| closer.select(odd[end].codes[c], even[end].codes[c])))
                }
            };
        }
    }

    /// Decodes the pixels with every pair of codes within `reach` steps of the least-squares
    /// endpoints. With the indices fixed, each channel and subset can be searched alone.
    #[inline(always)]
    pub(super) fn search_endpoints(
        &self,
        survey: &Survey<S, N, C>,
        reach: i16,
        lines: &mut Lines<S, N, C>,
    ) {
        vectorised!(self.simd, {
            let ideals = self.regress(survey, &lines.indices);
            let shares = self.shares_of(&lines.indices);
            let mut least = [Real::splat(self.simd, 1e30); N];
            for &parities in self.grid.parity_choices() {
                let mut codes = lines.codes;
                let mut errors = [Real::splat(self.simd, 0.0); N];
                for c in 0..C {
                    let around = each!(|s| each!(|end| ideals[s].values[end][c]));
                    let (found, error) = self.search_channel(c, &around, parities, reach, &shares);
                    for s in 0..N {
                        [codes[s][0][c], codes[s][1][c]] = found[s];
                        errors[s] = errors[s] + error[s].unsigned_real() * self.weights[c];
                    }
                }
                for s in 0..N {
                    let (better, kept) = (errors[s].less(least[s]), lines.codes[s]);
                    least[s] = least[s].min(errors[s]);
                    lines.codes[s] =
                        each!(|end| each!(|c| better.select(codes[s][end][c], kept[end][c])));
                }
            }
        });
    }

    #[inline(always)]
    fn search_channel(
        &self,
        c: usize,
        around: &[[Int<S>; 2]; N],
        parities: [i16; 2],
        reach: i16,
        shares: &Channel<S>,
    ) -> ([[Int<S>; 2]; N], [Int<S>; N]) {
        let grid = self.grid;
        let mut best = each!(|s| each!(|end| grid.code(c, around[s][end], parities[end], 32)));
        let mut least = [Int::splat(self.simd, -1); N];
        for first in 1 - reach..=reach {
            for second in 1 - reach..=reach {
                let offsets = [first * 64, second * 64];
                let codes: [[_; 2]; N] = each!(|s| each!(|end| grid.code(
                    c,
                    around[s][end],
                    parities[end],
                    offsets[end]
                )));
                let [upper, lower] = self.channel_errors(c, &grid.ramps(c, &codes), shares);
                let errors: [_; N] = each!(|s| upper[s].unsigned_saturating_add(lower[s]));
                for s in 0..N {
                    let better = errors[s].unsigned_less(least[s]);
                    least[s] = better.select(errors[s], least[s]);
                    best[s] = each!(|end| better.select(codes[s][end], best[s][end]));
                }
            }
        }
        (best, least)
    }

    /// The linear regression of each channel on the index.
    #[inline(always)]
    fn regress(&self, survey: &Survey<S, N, C>, indices: &Channel<S>) -> [Ideal<S, C>; N] {
        let Self { simd, subsets, pixels, .. } = *self;
        let last = f32::from(self.grid.last_index);
        // Room for the index, its square, and its products with up to four channels.
        let sums: [[_; 6]; N] = subsets.sum(
            simd,
            #[inline(always)]
            |i| {
                each!(|term| match term {
                    0 => indices[i],
                    1 => indices[i] * indices[i],
                    _ => indices[i] * pixels[(term - 2) % C][i],
                })
            },
        );
        each!(|s| {
            let [sum, squares, products @ ..] = sums[s];
            let (sum, squares) = (sum.unsigned_real(), squares.unsigned_real());
            let (count, share) = (survey.counts[s], survey.shares[s]);
            // Equal indices make both the divisor and what it divides exactly zero.
            let inverse = (count * squares - sum * sum).at_least(0.5).dividing(64.0);
            let mean_index = sum * share;
            let ends: [[_; 2]; C] = each!(|c| {
                let values = survey.sums[s][c];
                let slope = (count * products[c].unsigned_real() - sum * values) * inverse;
                let start = values * (share * 64.0) - slope * mean_index;
                [start, start + slope * last]
            });
            let highest = f32::from(MAX_VALUE) + OVERSHOOT;
            let coupling = (sum * last - squares) / squares.at_least(1.0);
            Ideal {
                values: each!(|end| each!(|c| ends[c][end]
                    .at_least(-OVERSHOOT)
                    .at_most(highest)
                    .round())),
                coupling: (coupling.at_most(2.0) * 8192.0).round(),
            }
        })
    }

    /// The square roots of the weights, scaled so that the greatest is 8.
    #[inline(always)]
    fn emphasis(&self) -> [Int<S>; C] {
        let mut greatest = self.weights[0];
        for c in 1..C {
            greatest = greatest.max(self.weights[c]);
        }
        let scale = greatest.dividing(64.0);
        each!(|c| (self.weights[c] * scale).sqrt().at_least(1.0).round())
    }

    #[inline(always)]
    fn round(&self, values: &[Int<S>; C], parity: i16) -> Rounded<S, C> {
        let codes: [_; C] = each!(|c| self.grid.code(c, values[c], parity, 32));
        Rounded { codes, shortfalls: each!(|c| values[c] - self.grid.value(c, codes[c])) }
    }

    #[inline(always)]
    fn round_both(&self, ideal: &Ideal<S, C>, parity: i16) -> [Rounded<S, C>; 2] {
        let first = self.round(&ideal.values[0], parity);
        [first, self.round(&ideal.second_after(&first), parity)]
    }
}
