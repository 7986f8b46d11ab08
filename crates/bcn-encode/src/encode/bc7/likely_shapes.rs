//! Predicts the error of a few two-subset shapes, which a quick look in integers has picked.
//!
//! A second subset pays where the two means lie far apart across the block's own line. So the pixels
//! are centred and flattened along that line, and one subset's sum is carried along the tour of all
//! 64 shapes in 16 bits. Only the shapes with the greatest sums get moments and a predicted error.

use lysa_lanes::{Int, Isa, MAX_LANES, Moments, Real, Spread, each, vectorised};

use super::predict::Predictor;
use super::shapes::{shapes, tour};
use super::shortlists::{Shortlists, key};
use crate::encode::moments::moments_of;
use crate::encode::subsets::Subsets;

const MOST_SHAPES: usize = 8;
const FLATTENING: f32 = 0.82;

impl<S: Isa, const C: usize> Predictor<'_, S, C> {
    /// Lists the modes with two subsets, for the `count` shapes that separate the pixels best.
    #[inline(always)]
    pub fn list_likely_shapes(&self, count: usize, lists: &mut Shortlists<S>) {
        vectorised!(self.simd, {
            let (none, zero) = (Int::splat(self.simd, -1), Real::splat(self.simd, 0.0));
            let whole = self.whole_moments();
            let separations = self.separations(&whole);
            let mut keys = [[zero; MOST_SHAPES]; 2];
            let mut taken = Int::splat(self.simd, i16::MAX);
            for rank in 0..count {
                // Those that are not below the last one taken wrap round to great distances.
                let mut distance = none;
                for &separation in &separations {
                    distance = distance.unsigned_min(taken - 1 - separation);
                }
                taken = taken - 1 - distance;
                let spread = self.spread_of(taken & 63, &whole);
                for (keys, &mode) in keys.iter_mut().zip(Self::modes::<2>()) {
                    keys[rank] = key(self.error(mode, spread), taken & 63);
                }
            }
            for (keys, &mode) in keys.iter().zip(Self::modes::<2>()) {
                lists.choose(mode, &keys[..count]);
            }
        });
    }

    #[inline(always)]
    fn spread_of(&self, shape: Int<S>, whole: &Moments<S, C>) -> Spread<S> {
        let numbers = shape.real().to_array();
        let members: [_; MAX_LANES] =
            each!(|lane| i32::from(shapes::<2>()[numbers[lane] as usize % 64].members[1]));
        let members = Int::load(self.simd, &members);
        let subsets = Subsets::from_bits([members ^ -1, members]);
        let counts = subsets.counts(self.simd);
        let second = moments_of(self.pixels, &subsets, 1);
        let parts = [whole.without(&second), second];
        let [first, second] = each!(|s| self.scatter(&parts[s], counts[s].dividing(1.0)).spread());
        first.plus(second)
    }

    /// How far apart each shape's subsets' means lie, with the shape in the low bits. Distance along
    /// the block's own line counts less, by the share `FLATTENING`, as one line already covers it.
    #[inline(always)]
    fn separations(&self, whole: &Moments<S, C>) -> [Int<S>; 64] {
        let simd = self.simd;
        let scatter = whole.scatter(Real::splat(simd, 1.0 / 16.0));
        let axis = scatter.axis(&[Real::splat(simd, 1.0); C]);
        let [axis, flattened]: [[_; C]; 2] =
            each!(|k| each!(|c| (axis[c] * [32000.0, 32000.0 * FLATTENING][k]).round()));
        // The largest gain at which no subset's sum, or its square, leaves 16 bits.
        let gain =
            (scatter.trace().at_least(1.0).sqrt().dividing(1000.0) - 0.5).at_least(1.0).round();
        let means: [_; C] = each!(|c| whole.sums[c].round() * gain);
        let zero = Int::splat(simd, 0);
        let mut changes = [[zero; C]; 32];
        for i in 0..16 {
            let centred: [_; C] = each!(|c| self.pixels[c][i] * (gain << 4) - means[c]);
            let mut along = centred[0].mul_q15(axis[0]);
            for c in 1..C {
                along = along + centred[c].mul_q15(axis[c]);
            }
            changes[i] = each!(|c| centred[c] - along.mul_q15(flattened[c]));
            changes[16 + i] = each!(|c| zero - changes[i][c]);
        }

        let mut sums = [zero; C];
        each!(|place| {
            let stop = &tour::<2>()[place];
            for change in stop.changes(0) {
                sums = each!(|c| sums[c] + changes[change][c]);
            }
            let mut separation = sums[0].mul_q15(sums[0]);
            for c in 1..C {
                separation = separation + sums[c].mul_q15(sums[c]);
            }
            separation.scale_q15(stop.balance) & !63 | stop.shape as i16
        })
    }
}
