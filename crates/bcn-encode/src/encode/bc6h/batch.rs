//! A batch of blocks, each moved and magnified so that its colours fill 16-bit lanes.
//!
//! A block's range may be a few steps of a half float or thirty thousand. After this, every block
//! spans at most 4,096 *units*, in which all lines and errors are measured.

use lysa_lanes::{HalfSum, Int, Isa, Moments, Pair, Real, each, vectorised};

use crate::encode::subsets::whole_range;
use crate::encode::tile::Channel;

/// The number of [`Batch::fine`] steps in a unit.
pub(super) const FINE: f32 = 8.0;

pub(super) struct Batch<S: Isa> {
    pub simd: S,
    /// For projecting, where a product keeps only its upper half.
    pub fine: [Channel<S>; 3],
    /// In whole units, for exact sums.
    pub units: [Channel<S>; 3],
    /// The same, two pixels at a time.
    pub pairs: [[Pair<S>; 8]; 3],
    pub moments: Moments<S, 3>,
    /// The half float at 0 units.
    pub origin: [Real<S>; 3],
    /// The steps of a half float in a unit.
    pub unit: Real<S>,
}

impl<S: Isa> Batch<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let (zero, nothing) = (Int::splat(simd, 0), Real::splat(simd, 0.0));
        Self {
            simd,
            fine: [[zero; 16]; 3],
            units: [[zero; 16]; 3],
            pairs: [[zero.pair(zero); 8]; 3],
            moments: Moments::empty(simd),
            origin: [nothing; 3],
            unit: nothing,
        }
    }

    /// Works out the rest, once `fine` has been filled with half floats.
    #[inline(always)]
    pub fn magnify(&mut self) {
        vectorised!(self.simd, {
            let ranges: [_; 3] = each!(|c| whole_range(&self.fine[c]));
            let mut widest = Int::splat(self.simd, 32);
            for [low, high] in ranges {
                widest = widest.max(high - low);
            }
            let gain = (widest.real().dividing(32767.0) - 0.5).round();
            self.origin = each!(|c| ranges[c][0].real());
            self.unit = gain.real().dividing(FINE);
            let sums = each!(|c| {
                let mut sum = Int::splat(self.simd, 0);
                for i in 0..8 {
                    let [a, b] = each!(|j| {
                        let value = &mut self.fine[c][2 * i + j];
                        *value = (*value - ranges[c][0]) * gain;
                        *value >> 3
                    });
                    (self.pairs[c][i], sum) = (a.pair(b), sum + a + b);
                }
                sum
            });
            self.moments = self.whole_moments(sums);
        });
    }

    /// Fills `units`, which only the moments of subsets need.
    #[inline(always)]
    pub fn prepare_subsets(&mut self) {
        for (units, fine) in self.units.as_flattened_mut().iter_mut().zip(self.fine.as_flattened())
        {
            *units = *fine >> 3;
        }
    }

    #[inline(always)]
    fn whole_moments(&self, sums: [Int<S>; 3]) -> Moments<S, 3> {
        let (first, second) = (self.half_products::<0>(), self.half_products::<1>());
        let products = each!(|a| each!(|b| HalfSum::join([first[a][b], second[a][b]])));
        Moments::new(each!(|c| sums[c].unsigned_real()), &products)
    }

    /// Half of the batch is as much as the registers hold.
    #[inline(always)]
    fn half_products<const HALF: usize>(&self) -> [[HalfSum<S>; 3]; 3] {
        let mut products = [[HalfSum::zero(self.simd); 3]; 3];
        for_pixels!(i step 2, {
            unrolled!(AT in [0 1 2 4 5 8], {
                let (a, b) = (AT / 3, AT % 3);
                products[a][b].add_products(HALF, self.pairs[a][i / 2], self.pairs[b][i / 2]);
            });
        });
        products
    }

    /// A pixel's position along `axis`, whose parts have 15 bits after the point. It wraps.
    #[inline(always)]
    pub fn along(&self, pixel: usize, axis: [Int<S>; 3]) -> Int<S> {
        let [r, g, b] = each!(|c| self.fine[c][pixel].mul_q15(axis[c]));
        r + g + b
    }
}
