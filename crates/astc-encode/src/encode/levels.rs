//! Rounding to the levels of a range, which may be another in each lane.
//!
//! The levels are nearly even, and mirror each other about the middle. Those of the lower half
//! follow from their rank by products and shifts, so no table is needed. The encoder works with the
//! levels' values throughout; only packing turns them into symbols.

use lysa_lanes::{Int, Isa};

use crate::format::range::Range;

/// A position on a line runs from `-HALF_LINE` to `HALF_LINE`, which is a weight in 64ths.
pub(super) const HALF_LINE: i16 = 2048;

/// A range of weights, as [`weight_numbers`] describes it.
#[derive(Clone, Copy)]
pub(super) struct WeightLevels<S: Isa>(pub [Int<S>; 4]);

/// A range of colours, as [`colour_numbers`] describes it.
#[derive(Clone, Copy)]
pub(super) struct ColourLevels<S: Isa>(pub [Int<S>; 6]);

/// The step between levels in 256ths, its inverse, the lower half's last rank, and the mean amount
/// by which a level lies below its rank times the step.
pub(super) fn weight_numbers(range: Range) -> [i16; 4] {
    let mut values: Vec<i32> = (0..range.levels()).map(|s| range.weight(s as u8).into()).collect();
    values.sort_unstable();
    values.truncate(range.levels().div_ceil(2));
    let ranked = || (0..).zip(values.iter().copied()).skip(1);
    // The least step whose multiples round down to the levels.
    let step = ranked().map(|(rank, value)| (value * 256 + rank - 1) / rank).max().unwrap_or(256);
    let lag = ranked().map(|(rank, value)| rank * step - value * 256).sum::<i32>();
    [step, (1 << 17) / step, values.len() as i32 - 1, lag / 4 / values.len() as i32]
        .map(|n| n as i16)
}

/// The last rank, the radix and its inverse, the two factors, and ranks for each 64th of a value.
pub(super) fn colour_numbers(range: Range) -> [i16; 6] {
    let (last, radix) = (range.levels() as i32 - 1, i32::from(range.radix));
    let [by_digit, by_high] = range.colour_factors();
    let (inverse, density) = (16384 / radix, (last * 32768 + 8160) / 16320);
    [last as i16, radix as i16, inverse as i16, by_digit, by_high, density as i16]
}

impl<S: Isa> WeightLevels<S> {
    /// The weight, from 0 to 64, nearest to a position.
    #[inline(always)]
    pub fn nearest(&self, position: Int<S>) -> Int<S> {
        let [step, inverse, last, lag] = self.0;
        let zero = Int::splat(position.simd(), 0);
        let rank = (lag + HALF_LINE - position.abs()).mul_q15(inverse).max(zero).min(last);
        let lower = (rank * step) >> 8;
        zero.less(position).select(zero + 64 - lower, lower)
    }
}

impl<S: Isa> ColourLevels<S> {
    #[inline(always)]
    pub fn last_rank(&self) -> Int<S> {
        self.0[0]
    }

    /// From 0 to 255.
    #[inline(always)]
    pub fn value(&self, rank: Int<S>) -> Int<S> {
        let [last, radix, inverse, by_digit, by_high, _] = self.0;
        let from_end = rank.min(last - rank);
        let high = (from_end + from_end + 1 - radix).mul_q15(inverse);
        let lower = ((from_end - high * radix) * by_digit + ((high * by_high) >> 4)) >> 2;
        from_end.less(rank).select(lower ^ 255, lower)
    }

    /// The first of the two ranks around `target`, which is in 64ths. It may lie beyond either end.
    #[inline(always)]
    pub fn rank_below(&self, target: Int<S>) -> Int<S> {
        target.mul_q15(self.0[5] << 4) >> 4
    }

    /// The value nearest to `target`, which is in 64ths.
    #[inline(always)]
    pub fn nearest(&self, target: Int<S>) -> Int<S> {
        let zero = Int::splat(target.simd(), 0);
        let rank = self.rank_below(target).max(zero).min(self.last_rank() - 1);
        let (below, above) = (self.value(rank), self.value(rank + 1));
        ((below + above) << 5).less(target).select(above, below)
    }
}

#[cfg(test)]
mod tests {
    use lysa_lanes::{Kernel, Level, dispatch};

    use super::*;
    use crate::format::range::{FIRST_COLOUR_RANGE, RANGES, WEIGHT_RANGES};

    struct EveryTarget;

    impl Kernel for EveryTarget {
        fn run<S: Isa>(self, simd: S) {
            let splat = |value| Int::splat(simd, value);
            let check = |found: Int<S>, target: i16, values: &[i16], slack: i16| {
                let found = found.real().to_array()[0] as i16;
                let least = values.iter().map(|value| (value * 64 - target).abs()).min().unwrap();
                let is_near = (found * 64 - target).abs() <= least + slack;
                assert!(values.contains(&found) && is_near, "{found} for {target} in {values:?}");
            };
            for (place, range) in RANGES.into_iter().enumerate() {
                let symbols = || (0..range.levels()).map(|symbol| symbol as u8);
                if place < WEIGHT_RANGES {
                    let levels = WeightLevels(weight_numbers(range).map(splat));
                    let values: Vec<i16> = symbols().map(|s| range.weight(s).into()).collect();
                    for target in (-900..5000).step_by(7) {
                        check(levels.nearest(splat(target - HALF_LINE)), target, &values, 64);
                    }
                }
                if place >= FIRST_COLOUR_RANGE {
                    let levels = ColourLevels(colour_numbers(range).map(splat));
                    let values: Vec<i16> = symbols().map(|s| range.colour(s).into()).collect();
                    for target in (-900..17000).step_by(7) {
                        check(levels.nearest(splat(target)), target, &values, 64);
                    }
                }
            }
        }
    }

    #[test]
    fn rounding_gives_a_level_of_the_range_and_one_near_the_target() {
        dispatch(Level::new(), EveryTarget);
    }
}
