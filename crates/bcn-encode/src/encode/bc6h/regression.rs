//! Least squares of a subset's colours on the weights that its indices stand for.
//!
//! The same few sums give the best line for some indices and the error of any other line, so no
//! pixel is ever decoded.

use lysa_lanes::{HalfSum, Int, Isa, Moments, Real, dot, each};

use super::batch::Batch;
use crate::encode::subsets::Subsets;
use crate::encode::tile::Channel;

/// Weights run from minus this at a line's first end to this at its second.
const END: f32 = 32.0;

/// The greatest index in a block of `N` subsets.
pub(super) const fn top_index<const N: usize>() -> i16 {
    if N == 1 { 15 } else { 7 }
}

#[derive(Clone, Copy)]
pub(super) struct Line<S: Isa> {
    pub ends: [[Real<S>; 3]; 2],
    /// The share of the first end's rounding that the second should make up for.
    pub coupling: Real<S>,
}

/// What a subset's pixels are, whatever their indices.
#[derive(Clone, Copy)]
pub(super) struct Subset<S: Isa> {
    count: Real<S>,
    share: Real<S>,
    mean: [Real<S>; 3],
    /// The error of storing the mean alone.
    variation: Real<S>,
    /// A unit vector near the best line.
    pub axis: [Real<S>; 3],
}

impl<S: Isa> Subset<S> {
    #[inline(always)]
    pub fn new(moments: &Moments<S, 3>, count: Real<S>) -> Self {
        let share = count.dividing(1.0);
        let scatter = moments.scatter(share);
        let axis = scatter.axis(&[Real::splat(count.simd(), 1.0); 3]);
        let mean = each!(|c| moments.sums[c] * share);
        Self { count, share, mean, variation: scatter.trace(), axis }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Regression<S: Isa> {
    mean_weight: Real<S>,
    variation: Real<S>,
    covariation: [Real<S>; 3],
}

/// The regression of each subset on `indices`.
#[inline(always)]
pub(super) fn regress<S: Isa, const N: usize>(
    batch: &Batch<S>,
    members: &Subsets<S, N>,
    subsets: &[Subset<S>; N],
    indices: &Channel<S>,
) -> [Regression<S>; N] {
    let per_index = (4 * 32768 / i32::from(top_index::<N>())) as i16;
    let weights: Channel<S> = each!(|i| (indices[i] << 4).scale_q15(per_index) - END as i16);
    // The first subset is what the second leaves, which needs no masks.
    let mut sums = [weighted_sums(batch, &Subsets::whole(batch.simd), 0, &weights); N];
    for s in 1..N {
        sums[s] = weighted_sums(batch, members, s, &weights);
        sums[0] = each!(|k| sums[0][k] - sums[s][k]);
    }
    each!(|s| {
        let [.., sum, squares] = sums[s];
        let mean_weight = sum * subsets[s].share;
        let covariation = each!(|c| sums[s][c] - sum * subsets[s].mean[c]);
        Regression { mean_weight, variation: squares - sum * mean_weight, covariation }
    })
}

/// The sums of the weights' products with red, green, blue, one and themselves.
#[inline(always)]
fn weighted_sums<S: Isa, const N: usize>(
    batch: &Batch<S>,
    members: &Subsets<S, N>,
    subset: usize,
    weights: &Channel<S>,
) -> [Real<S>; 5] {
    let mut products = [[HalfSum::zero(batch.simd); 2]; 3];
    let [mut sum, mut squares] = [Int::splat(batch.simd, 0); 2];
    for_pixels!(i step 2, {
        let [a, b] = each!(|j| members.keep(subset, i + j, weights[i + j]));
        (sum, squares) = (sum + a + b, squares + a * a + b * b);
        let pair = a.pair(b);
        for c in 0..3 {
            for half in 0..2 {
                products[c][half].add_products(half, pair, batch.pairs[c][i / 2]);
            }
        }
    });
    let [r, g, b] = each!(|c| HalfSum::join(products[c]));
    [r, g, b, sum.real(), squares.real()]
}

impl<S: Isa> Regression<S> {
    /// With every index counted from the other end, where `sign` is -1.
    #[inline(always)]
    pub fn turned(&self, sign: Real<S>) -> Self {
        let covariation = each!(|c| self.covariation[c] * sign);
        Self { mean_weight: self.mean_weight * sign, variation: self.variation, covariation }
    }

    /// Whichever of the two leaves less error, in each lane.
    #[inline(always)]
    pub fn better(&self, other: &Self) -> Self {
        let [mine, theirs] = each!(|i| {
            let Self { covariation, variation, .. } = [self, other][i];
            dot(covariation, covariation) / variation.at_least(4.0)
        });
        Self {
            mean_weight: mine.if_less(theirs, other.mean_weight, self.mean_weight),
            variation: mine.if_less(theirs, other.variation, self.variation),
            covariation: each!(|c| mine.if_less(theirs, other.covariation[c], self.covariation[c])),
        }
    }

    #[inline(always)]
    pub fn best_line(&self, subset: &Subset<S>) -> Line<S> {
        let inverse = self.variation.at_least(4.0).dividing(1.0);
        let (behind, ahead) = (self.mean_weight + END, self.mean_weight - END);
        let ends = each!(|end| {
            let distance = [behind, ahead][end] * inverse;
            each!(|c| subset.mean[c] - self.covariation[c] * distance)
        });
        let variance = self.variation * subset.share;
        let coupling = (behind * ahead + variance) / (behind * behind + variance).at_least(64.0);
        Line { ends, coupling: coupling * -1.0 }
    }

    #[inline(always)]
    pub fn error(&self, subset: &Subset<S>, line: &Line<S>) -> Real<S> {
        let [first, second] = line.ends;
        let slope: [_; 3] = each!(|c| (second[c] - first[c]) * (0.5 / END));
        let offset = each!(|c| first[c] + slope[c] * (self.mean_weight + END) - subset.mean[c]);
        let tilt = each!(|c| slope[c] * self.variation - self.covariation[c] * 2.0);
        subset.variation + dot(&slope, &tilt) + dot::<S, 3, 2>(&offset, &offset) * subset.count
    }
}
