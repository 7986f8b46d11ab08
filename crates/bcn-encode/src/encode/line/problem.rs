//! The pixels to fit, and the lines found for them.

use lysa_lanes::{Int, Isa, Real};

use super::grid::Grid;
use crate::encode::subsets::Subsets;
use crate::encode::tile::Channel;

/// By subset, end and channel.
type Codes<S, const N: usize, const C: usize> = [[[Int<S>; C]; 2]; N];

/// The lines of `N` subsets in `C` channels.
#[derive(Clone, Copy)]
pub(in crate::encode) struct Lines<S: Isa, const N: usize, const C: usize> {
    pub codes: Codes<S, N, C>,
    /// Each pixel's position, counted from the first endpoint.
    pub indices: Channel<S>,
    /// Each subset's weighted squared error.
    pub errors: [Real<S>; N],
}

impl<S: Isa, const N: usize, const C: usize> Lines<S, N, C> {
    #[inline(always)]
    pub(super) fn blank(simd: S) -> Self {
        let zero = Int::splat(simd, 0);
        Self {
            codes: [[[zero; C]; 2]; N],
            indices: [zero; 16],
            errors: [Real::splat(simd, 0.0); N],
        }
    }

    #[inline(always)]
    pub fn error(&self) -> Real<S> {
        let mut error = self.errors[0];
        for s in 1..N {
            error = error + self.errors[s];
        }
        error
    }
}

/// A batch of blocks to fit lines to.
pub(in crate::encode) struct Problem<'a, S: Isa, const N: usize, const C: usize> {
    pub simd: S,
    pub pixels: &'a [Channel<S>; C],
    pub subsets: &'a Subsets<S, N>,
    pub weights: [Real<S>; C],
    pub grid: &'a Grid,
}

/// What every guess needs to know of the pixels.
pub(super) struct Survey<'a, S: Isa, const N: usize, const C: usize> {
    pub counts: [Real<S>; N],
    /// One over the count.
    pub shares: [Real<S>; N],
    pub sums: [[Real<S>; C]; N],
    /// Each pixel's place along its subset's axis, in 64ths.
    pub places: &'a Channel<S>,
    pub ranges: [[Int<S>; 2]; N],
}
