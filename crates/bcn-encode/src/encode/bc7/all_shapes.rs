//! Predicts the error of every shape, from the moments of its subsets.
//!
//! The shapes are visited on a tour that moves few pixels from one to the next, so a subset's moments
//! follow from the previous ones by a few additions. The last subset is what the others leave. No
//! line is fitted: the spread along and off each best line is enough for the error model.

use lysa_lanes::{Int, Isa, Moments, Real, Spread, each, vectorised};

use super::predict::Predictor;
use super::shapes::tour;
use super::shortlists::{Shortlists, key};

/// The number of stops whose moments are held at once.
const LEG: usize = 16;

/// What a tour of all shapes works in. It is too large to clear for each batch.
pub(super) struct TourRoom<S: Isa, const C: usize> {
    /// What each of `Stop::changes` adds to a subset.
    changes: [Moments<S, C, 1>; 32],
    /// At each stop of the current leg, all subsets but the last.
    leg: [[Moments<S, C, 1>; 2]; LEG],
    /// By shape.
    spreads: [Spread<S>; 64],
    keys: [Real<S>; 64],
}

impl<S: Isa, const C: usize> TourRoom<S, C> {
    fn new(simd: S) -> Self {
        let zero = Real::splat(simd, 0.0);
        Self {
            changes: [Moments::empty(simd); 32],
            leg: [[Moments::empty(simd); 2]; LEG],
            spreads: [Spread { along: zero, off: zero }; 64],
            keys: [zero; 64],
        }
    }
}

impl<S: Isa, const C: usize> Predictor<'_, S, C> {
    /// Lists the modes with `N` subsets, from the moments of all their shapes.
    #[inline(always)]
    pub fn list_all_shapes<const N: usize>(
        &self,
        room: &mut Option<TourRoom<S, C>>,
        lists: &mut Shortlists<S>,
    ) {
        vectorised!(self.simd, {
            let simd = self.simd;
            let room = room.get_or_insert_with(|| TourRoom::new(simd));
            for half in 0..2 {
                self.spread_shapes::<N>(half, room);
            }
            for &mode in Self::modes::<N>() {
                let keys = &mut room.keys[..1 << mode.shape_bits()];
                let mut shape = Int::splat(simd, 0);
                for (kept, &spread) in keys.iter_mut().zip(&room.spreads) {
                    *kept = key(self.error(mode, spread), shape);
                    shape = shape + 1;
                }
                lists.choose(mode, keys);
            }
        });
    }

    /// Sums the spreads of each shape's subsets, for half of the batch.
    #[inline(always)]
    fn spread_shapes<const N: usize>(&self, half: usize, room: &mut TourRoom<S, C>) {
        let (simd, TourRoom { changes, leg, spreads, .. }) = (self.simd, room);
        let empty = Moments::<S, C, 1>::empty(simd);
        let mut whole = empty;
        for i in 0..16 {
            // Values near zero keep the sums precise when the scales are not whole.
            let pixel = Moments::of_pixel(each!(|c| (self.pixels[c][i] - self.pixels[c][5])
                .real()
                .half(half)
                * self.scales[c]));
            whole = whole.with(&pixel);
            (changes[i], changes[16 + i]) = (pixel, empty.without(&pixel));
        }
        leg[LEG - 1] = [empty; 2];
        let mut invariants = [[[Real::splat(simd, 0.0); 2]; N]; LEG];
        // Three short loops over each leg keep more work in flight than one long one.
        for stops in tour::<N>().as_chunks::<LEG>().0 {
            for s in 0..N - 1 {
                let mut part = leg[LEG - 1][s];
                for (stop, kept) in stops.iter().zip(&mut *leg) {
                    for change in stop.changes(s) {
                        part = part.with(&changes[change]);
                    }
                    kept[s] = part;
                }
            }
            for ((stop, parts), kept) in stops.iter().zip(&*leg).zip(&mut invariants) {
                let shares: [_; N] = each!(|s| Real::splat(simd, stop.shares[s]));
                kept[0] = parts[0].scatter(shares[0]).trace_and_minors();
                let mut rest = whole.without(&parts[0]);
                if N == 3 {
                    kept[1] = parts[1].scatter(shares[1]).trace_and_minors();
                    rest = rest.without(&parts[1]);
                }
                kept[N - 1] = rest.scatter(shares[N - 1]).trace_and_minors();
            }
            for (stop, invariants) in stops.iter().zip(&invariants) {
                let mut spread = Spread::of(invariants[0]);
                for s in 1..N {
                    spread = spread.plus(Spread::of(invariants[s]));
                }
                let kept = &mut spreads[stop.shape as usize % 64];
                kept.along.set_half(half, spread.along);
                kept.off.set_half(half, spread.off);
            }
        }
    }
}
