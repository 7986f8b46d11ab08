//! Chooses the variants worth predicting: the channels to give a second plane, or the patterns.
//!
//! A pattern pays where its subsets' means lie far apart. Each pixel is reduced to one number, its
//! place along the block's line or across it. A table of the sums of every choice of a row's pixels
//! then gives a subset's sum in one addition for each row, so all patterns are ranked in 16 bits.
//! Only the best of those get moments, and an error.

use lysa_lanes::{Int, Isa, Real, Scatter, dot, each, vectorised};

use super::batch::{Batch, Division};
use super::ledger::NEVER;
use super::patterns::Patterns;

/// The low bits of an error that hold a variant or a layout.
pub(super) const TAG: i16 = 1023;

/// Patterns compete in groups of this many, whose winners are then ranked.
const GROUP: usize = 16;

/// Takes the least of `keys` that is above `taken`. They must all differ, or be meant to count once.
#[inline(always)]
pub(super) fn next_least<S: Isa>(keys: &[Real<S>], taken: Real<S>) -> Real<S> {
    let never = Real::splat(taken.simd(), NEVER).with_tag(0, TAG.into());
    let mut least = never;
    for &key in keys {
        least = least.min(taken.if_less(key, key, never));
    }
    least
}

/// Lists each channel with the error that is left when it has a plane of its own.
#[inline(always)]
pub(super) fn list_channels<S: Isa, const C: usize>(batch: &Batch<S, C>, keys: &mut Vec<Real<S>>) {
    let scatter = whole_scatter(batch);
    let errors: [_; C] = each!(|apart| {
        let rest = scatter.scaled(&each!(|c| f32::from(c != apart))).spread();
        (rest.off + (rest.along + scatter.at(apart, apart)) * 1e-3).at_least(1e-3)
    });
    for c in 0..C {
        keys.push(errors[c].with_tag(c as i32, TAG.into()));
    }
}

/// What the ranking of patterns works in.
pub(super) struct Separator<'a, S: Isa> {
    pub patterns: &'a Patterns,
    side: usize,
    spacing: f32,
    /// By row, and by a choice of its pixels as bits.
    sums: Vec<[Int<S>; 256]>,
    /// Each group's best separation and its place in the group.
    winners: Vec<[Int<S>; 2]>,
}

impl<'a, S: Isa> Separator<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, side: usize, patterns: &'a Patterns, spacing: f32) -> Self {
        Self {
            patterns,
            spacing,
            side,
            sums: vec![[Int::splat(simd, 0); 256]; side],
            winners: Vec::new(),
        }
    }

    /// For each of `searches`, a share of the block's own line in the direction and a count, lists
    /// the patterns that separate the pixels best in that direction, with their errors.
    #[inline(always)]
    pub fn list<const C: usize, const N: usize, const P: usize>(
        &mut self,
        batch: &Batch<S, C>,
        searches: &[(f32, usize)],
        division: &mut Division<S, C, N, P>,
        keys: &mut Vec<Real<S>>,
    ) {
        vectorised!(batch.simd, {
            let [along, across] = two_axes(&whole_scatter(batch));
            for &(share, count) in searches {
                self.sum_rows(
                    batch,
                    &each!(|c| along[c] * share + across[c] * (1.0 - share.abs())),
                );
                match self.side {
                    4 => self.rank::<N, 4>(batch.simd),
                    5 => self.rank::<N, 5>(batch.simd),
                    6 => self.rank::<N, 6>(batch.simd),
                    _ => self.rank::<N, 8>(batch.simd),
                }
                for _ in 0..count.min(self.winners.len()) {
                    let variants = self.take_best(batch.simd);
                    division.divide(batch, variants, Some(self.patterns));
                    let mut error = Real::splat(batch.simd, 1e-3);
                    for s in 0..N {
                        let spread =
                            division.moments[s].scatter(division.counts[s].dividing(1.0)).spread();
                        error = error + (spread.off + spread.along * self.spacing).at_least(0.0);
                    }
                    keys.push(error.with_tags(variants, TAG.into()));
                }
            }
        });
    }

    #[inline(always)]
    fn sum_rows<const C: usize>(&mut self, batch: &Batch<S, C>, direction: &[Real<S>; C]) {
        let count = batch.pixels().len() as f32;
        let scatter = whole_scatter(batch);
        let spread = dot(direction, &each!(|a| dot(direction, &each!(|b| scatter.at(a, b)))));
        // No subset's sum can then leave 16 bits.
        let gain = (spread * count).at_least(4.0).sqrt().dividing(56000.0);
        let factors: [_; C] =
            each!(|c| (direction[c] * gain).at_least(-30000.0).at_most(30000.0).round());
        let mean = dot(&each!(|c| factors[c].real()), &batch.moments.sums) * (1.0 / count);
        // The products wrap, and so does the mean; what is left does not.
        let origin = (mean - (mean * (1.0 / 65536.0)).whole() * 65536.0).round();
        for (sums, row) in self.sums.iter_mut().zip(batch.pixels().chunks(self.side)) {
            for (x, pixel) in row.iter().enumerate() {
                let mut place = pixel[0] * factors[0] - origin;
                for c in 1..C {
                    place = place + pixel[c] * factors[c];
                }
                let (without, with) = sums.split_at_mut(1 << x);
                for (with, &without) in with.iter_mut().zip(&*without) {
                    *with = without + place;
                }
            }
        }
    }

    fn rank<const N: usize, const SIDE: usize>(&mut self, simd: S) {
        vectorised!(simd, {
            let (sums, zero) = (&self.sums[..SIDE], Int::splat(simd, 0));
            self.winners.clear();
            for (number, group) in self.patterns.all.chunks(GROUP).enumerate() {
                let (mut best, mut place) = (zero, zero);
                for pattern in group {
                    let [second, third] = each!(|s| {
                        let mut sum = sums[0][usize::from(pattern.rows[s][0])];
                        for y in 1..SIDE {
                            sum = sum + sums[y][usize::from(pattern.rows[s][y])];
                        }
                        sum
                    });
                    let separation = if N == 2 {
                        second.abs().scale_q15(pattern.balances[0])
                    } else {
                        let [a, b, c] = each!(|s| [second + third, second, third][s]
                            .scale_q15(pattern.balances[s])
                            << 1);
                        a.mul_q15(a) + b.mul_q15(b) + c.mul_q15(c)
                    };
                    best = best.max(separation & -(GROUP as i16) | place);
                    place = place + 1;
                }
                self.winners.push([best, (best & (GROUP as i16 - 1)) + (number * GROUP) as i16]);
            }
        });
    }

    #[inline(always)]
    fn take_best(&mut self, simd: S) -> Int<S> {
        let none = Int::splat(simd, -1);
        let (mut best, mut variants) = (none, none + 1);
        for &[separation, variant] in &self.winners {
            variants = best.less(separation).select(variant, variants);
            best = best.max(separation);
        }
        for [separation, variant] in &mut self.winners {
            *separation = (*variant - variants).equals(0).select(none, *separation);
        }
        variants
    }
}

#[inline(always)]
fn whole_scatter<S: Isa, const C: usize>(batch: &Batch<S, C>) -> Scatter<S, C> {
    batch.moments.scatter(Real::splat(batch.simd, 1.0 / batch.pixels().len() as f32))
}

/// Unit vectors along the best line, and in the widest direction across it.
#[inline(always)]
fn two_axes<S: Isa, const C: usize>(scatter: &Scatter<S, C>) -> [[Real<S>; C]; 2] {
    let ones = [Real::splat(scatter.at(0, 0).simd(), 1.0); C];
    let guess = scatter.axis(&ones);
    let along = unit(each!(|a| dot(&guess, &each!(|b| scatter.at(a, b)))));
    let guess = scatter.across(&along).axis(&ones);
    let shared = dot(&guess, &along);
    [along, unit(each!(|c| guess[c] - along[c] * shared))]
}

#[inline(always)]
pub(super) fn unit<S: Isa, const C: usize>(vector: [Real<S>; C]) -> [Real<S>; C] {
    let scale = dot(&vector, &vector).at_least(1e-9).sqrt().dividing(1.0);
    each!(|c| vector[c] * scale)
}
