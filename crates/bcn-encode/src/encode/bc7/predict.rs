//! Predicts each mode's error from a block's moments, before anything is encoded.
//!
//! The error has three nearly independent parts: the pixels' distance from the line, the spacing of
//! the positions on it, and the rounding of its ends.

use lysa_lanes::{Int, Isa, Moments, Real, Scatter, Spread, each, vectorised};

use super::costs::{self, Cost};
use super::modes::Mode;
use super::shortlists::{Shortlists, key};
use crate::encode::moments::moments_of;
use crate::encode::subsets::{Subsets, whole_range};
use crate::encode::tile::Channel;

/// A batch to make predictions for. `C` is 3 for opaque blocks and 4 for the others.
pub(super) struct Predictor<'a, S: Isa, const C: usize> {
    pub simd: S,
    pub pixels: &'a [Channel<S>; C],
    /// The square roots of the channels' weights.
    pub scales: [f32; C],
}

impl<S: Isa, const C: usize> Predictor<'_, S, C> {
    /// Lists the modes with one subset. `L` is `C - 1`.
    #[inline(always)]
    pub fn list_whole<const L: usize>(&self, lists: &mut Shortlists<S>) {
        vectorised!(self.simd, {
            let moments = self.whole_moments();
            let scatter = self.scatter(&moments, Real::splat(self.simd, 1.0 / 16.0));
            let alpha_bound = if C == 4 { Some(self.error_at_extremes(&moments, L)) } else { None };
            let error = self.error(Mode::OneLine, scatter.spread());
            lists.choose(Mode::OneLine, &[key(error, Int::splat(self.simd, 0))]);
            let spreads: [_; C] = each!(|c| scatter.without_channel::<L>(c).spread());
            for mode in Mode::SPLIT {
                let keys: [_; C] = each!(|c| {
                    let mut apart = scatter.at(c, c) * Self::cost(mode).channel_spacing;
                    if c == L
                        && let Some(bound) = alpha_bound
                    {
                        apart = apart.min(bound);
                    }
                    key(self.error(mode, spreads[c]) + apart, Int::splat(self.simd, c as i16))
                });
                lists.choose(mode, &keys);
            }
        });
    }

    /// At most the error of giving a channel only its least and greatest value. It is zero for a
    /// cut-out's alpha, whose variance says nothing of its error.
    #[inline(always)]
    fn error_at_extremes(&self, moments: &Moments<S, C>, c: usize) -> Real<S> {
        let [low, high] = whole_range(&self.pixels[c]);
        let (low, high) = (low.real(), high.real());
        let between = (low + high) * moments.sums[c] - moments.squares(c) - low * high * 16.0;
        between * (self.scales[c] * self.scales[c])
    }

    #[inline(always)]
    pub fn modes<const N: usize>() -> &'static [Mode] {
        match (N, C) {
            (2, 3) => &[Mode::TwoFineIndices, Mode::TwoFineEnds],
            (2, _) => &[Mode::TwoWithAlpha],
            _ => &[Mode::ThreeFineIndices, Mode::ThreeCoarse],
        }
    }

    #[inline(always)]
    fn cost(mode: Mode) -> Cost {
        (if C == 3 { costs::OPAQUE } else { costs::TRANSLUCENT })[mode as usize]
    }

    #[inline(always)]
    pub fn whole_moments(&self) -> Moments<S, C> {
        moments_of(self.pixels, &Subsets::whole(self.simd), 0)
    }

    #[inline(always)]
    pub fn scatter(&self, moments: &Moments<S, C>, share: Real<S>) -> Scatter<S, C> {
        moments.scatter(share).scaled(&self.scales)
    }

    #[inline(always)]
    pub fn error(&self, mode: Mode, spread: Spread<S>) -> Real<S> {
        let cost = Self::cost(mode);
        spread.off + spread.along * cost.spacing + cost.rounding
    }
}
