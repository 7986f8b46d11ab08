//! The variants of each mode that promise most.

use lysa_lanes::{Int, Isa, Real};

use super::modes::{MODE_COUNT, Mode};

/// The most variants that are tried, over all modes.
const MAX_TRIES: usize = 48;

/// For each mode, the variants with the least predicted error, least first, each tagged with its
/// shape or with the channel that it splits off.
pub(super) struct Shortlists<S: Isa> {
    pub keys: [Real<S>; MAX_TRIES],
    /// Where each mode's part of `keys` starts, and where the last one ends.
    starts: [usize; MODE_COUNT + 1],
}

impl<S: Isa> Shortlists<S> {
    #[inline(always)]
    pub fn new(simd: S, tries: &[usize; MODE_COUNT]) -> Self {
        let mut starts = [0; MODE_COUNT + 1];
        for mode in 0..MODE_COUNT {
            starts[mode + 1] = starts[mode] + tries[mode];
        }
        Self { keys: [Real::splat(simd, 0.0); MAX_TRIES], starts }
    }

    /// The places in `keys` of the modes that have this many subsets.
    pub fn places(&self, subsets: usize) -> std::ops::Range<usize> {
        const FIRST_MODES: [usize; 4] =
            [0, Mode::TwoFineIndices as usize, Mode::ThreeFineIndices as usize, MODE_COUNT];
        self.starts[FIRST_MODES[subsets - 1]]..self.starts[FIRST_MODES[subsets]]
    }

    #[inline(always)]
    fn of(&mut self, mode: Mode) -> &mut [Real<S>] {
        &mut self.keys[self.starts[mode as usize]..self.starts[mode as usize + 1]]
    }

    /// Lists the least of a mode's keys, which must all differ.
    #[inline(always)]
    pub fn choose(&mut self, mode: Mode, keys: &[Real<S>]) {
        let Some((first, rest)) = self.of(mode).split_first_mut() else { return };
        let none = Real::splat(first.simd(), f32::INFINITY);
        let mut least = none;
        for &key in keys {
            least = least.min(key);
        }
        *first = least;
        for kept in rest {
            let taken = std::mem::replace(&mut least, none);
            for &key in keys {
                least = least.min(taken.if_less(key, key, none));
            }
            *kept = least;
        }
    }
}

/// A predicted error that carries its variant through sorting.
#[inline(always)]
pub(super) fn key<S: Isa>(error: Real<S>, variant: Int<S>) -> Real<S> {
    error.at_least(1.0).tagged(variant)
}
