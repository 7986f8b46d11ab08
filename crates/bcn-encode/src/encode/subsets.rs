//! The division of each block's pixels into subsets, each of which gets a line of its own.

use lysa_lanes::{Int, Isa, Mask, Real, each};

use super::tile::Channel;

/// For each of `N` subsets and each pixel, the blocks in which the pixel belongs to the subset.
pub(super) struct Subsets<S: Isa, const N: usize>([[Mask<S>; 16]; N]);

impl<S: Isa> Subsets<S, 1> {
    #[inline(always)]
    pub fn whole(simd: S) -> Self {
        Self([[Int::splat(simd, 0).equals(0); 16]])
    }
}

impl<S: Isa> Subsets<S, 2> {
    #[inline(always)]
    pub fn split_off(second: &[Mask<S>; 16]) -> Self {
        Self([each!(|i| !second[i]), *second])
    }
}

impl<S: Isa, const N: usize> Subsets<S, N> {
    /// Takes each subset's pixels as 16 bits.
    #[inline(always)]
    pub fn from_bits(members: [Int<S>; N]) -> Self {
        Self(each!(|s| each!(|i| (members[s] & (1 << i)).equals(1 << i))))
    }

    /// The value of the subset that `pixel` is in.
    #[inline(always)]
    pub fn pick(&self, pixel: usize, values: &[Int<S>; N]) -> Int<S> {
        let mut picked = values[0];
        for s in 1..N {
            picked = self.0[s][pixel].select(values[s], picked);
        }
        picked
    }

    /// `member` where `pixel` is in `subset`, else `other`.
    #[inline(always)]
    pub fn select(&self, subset: usize, pixel: usize, member: Int<S>, other: Int<S>) -> Int<S> {
        if N == 1 { member } else { self.0[subset][pixel].select(member, other) }
    }

    /// `value` where `pixel` is in `subset`, else 0.
    #[inline(always)]
    pub fn keep(&self, subset: usize, pixel: usize, value: Int<S>) -> Int<S> {
        self.select(subset, pixel, value, Int::splat(value.simd(), 0))
    }

    /// Sums `K` functions of the pixel's number over each subset.
    #[inline(always)]
    pub fn sum<const K: usize>(
        &self,
        simd: S,
        terms: impl Fn(usize) -> [Int<S>; K],
    ) -> [[Int<S>; K]; N] {
        let mut sums = [[Int::splat(simd, 0); K]; N];
        for_pixels!(pixel, {
            let terms = terms(pixel);
            sums[0] = each!(|k| sums[0][k] + terms[k]);
            for s in 1..N {
                sums[s] = each!(|k| sums[s][k] + self.keep(s, pixel, terms[k]));
            }
        });
        for s in 1..N {
            sums[0] = each!(|k| sums[0][k] - sums[s][k]);
        }
        sums
    }

    #[inline(always)]
    pub fn counts(&self, simd: S) -> [Real<S>; N] {
        if N == 1 {
            return [Real::splat(simd, 16.0); N];
        }
        let counts = self.sum(
            simd,
            #[inline(always)]
            |_| [Int::splat(simd, 1)],
        );
        each!(|s| counts[s][0].unsigned_real())
    }

    /// The least and greatest value in each subset; both are 0 in an empty one.
    #[inline(always)]
    pub fn range(&self, simd: S, mut value: impl FnMut(usize) -> Int<S>) -> [[Int<S>; 2]; N] {
        let mut ranges = [[Int::splat(simd, i16::MAX), Int::splat(simd, i16::MIN)]; N];
        for_pixels!(pixel, {
            let value = value(pixel);
            for (s, [low, high]) in ranges.iter_mut().enumerate() {
                *low = self.select(s, pixel, low.min(value), *low);
                *high = self.select(s, pixel, high.max(value), *high);
            }
        });
        each!(|s| {
            let [low, high] = ranges[s];
            let filled = !high.less(low);
            if N == 1 { [low, high] } else { [filled.keep(low), filled.keep(high)] }
        })
    }
}

/// The least and greatest value in each block.
#[inline(always)]
pub(super) fn whole_range<S: Isa>(values: &Channel<S>) -> [Int<S>; 2] {
    let simd = values[0].simd();
    Subsets::whole(simd).range(
        simd,
        #[inline(always)]
        |i| values[i],
    )[0]
}
