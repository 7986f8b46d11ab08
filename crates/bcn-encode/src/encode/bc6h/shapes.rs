//! The 32 ways to divide a block in two, which are BC7's first 32, and the ranking of them.
//!
//! A second line pays where the subsets' means lie far apart across the block's own line. That takes
//! a few additions for each shape, so it picks the few whose error is then predicted from moments.

use lysa_lanes::{Int, Isa, Place, Real, dot, each, vectorised};

use super::batch::{Batch, FINE};
use crate::encode::bc7::TWO_SUBSETS;
use crate::encode::moments::moments_of;
use crate::encode::subsets::Subsets;
use crate::encode::tile::Channel;

const SHAPES: usize = 32;

/// The share of a distance along the block's own line that does not count, as one line covers it.
const FLATTENING: f32 = 0.78;

/// The share of the spread along a subset's line that falls between its eight positions.
const SPACING: f32 = 0.008;

/// The second subset's pixels as 16 bits, its size, its anchor, and the fraction that turns its
/// squared sum into the variance between the two subsets, by shape.
static TABLES: [[i16; SHAPES]; 4] = {
    let (mut tables, mut shape) = ([[0; SHAPES]; 4], 0);
    while shape < SHAPES {
        let (members, anchor) = TWO_SUBSETS[shape];
        tables[0][shape] = members as i16;
        tables[1][shape] = members.count_ones() as i16;
        tables[2][shape] = anchor as i16;
        tables[3][shape] = (32767 * 3 * 13 / (members.count_ones() * members.count_zeros())) as i16;
        shape += 1;
    }
    tables
};

#[inline(always)]
fn look_up<S: Isa>(table: &[i16; SHAPES], shape: Int<S>) -> Int<S> {
    let place = Place::new(shape & 7);
    let [a, b, c, d] = each!(|i| place.of(&table.as_chunks().0[i]));
    let even = (shape & 8).equals(0);
    (shape & 16).equals(0).select(even.select(a, b), even.select(c, d))
}

/// The pixel of the second subset whose index is stored a bit short: 2, 8 or 15.
#[inline(always)]
pub(super) fn second_anchor<S: Isa>(shape: Int<S>) -> Int<S> {
    look_up(&TABLES[2], shape)
}

/// A division of each block into `N` subsets.
pub(super) struct Shape<S: Isa, const N: usize> {
    pub number: Int<S>,
    pub members: Subsets<S, N>,
    pub counts: [Real<S>; N],
}

impl<S: Isa> Shape<S, 1> {
    #[inline(always)]
    pub fn whole(simd: S) -> Self {
        let counts = [Real::splat(simd, 16.0)];
        Self { number: Int::splat(simd, 0), members: Subsets::whole(simd), counts }
    }
}

impl<S: Isa> Shape<S, 2> {
    #[inline(always)]
    pub fn numbered(number: Int<S>) -> Self {
        let (members, count) = (look_up(&TABLES[0], number), look_up(&TABLES[1], number).real());
        let counts = [Real::splat(number.simd(), 16.0) - count, count];
        Self { number, members: Subsets::from_bits([members ^ -1, members]), counts }
    }
}

impl<S: Isa, const N: usize> Shape<S, N> {
    #[inline(always)]
    pub fn at_anchors(&self, values: &Channel<S>) -> [Int<S>; N] {
        let anchor = second_anchor(self.number);
        let later = anchor.equals(8).select(values[8], values[15]);
        each!(|s| if s == 0 { values[0] } else { anchor.equals(2).select(values[2], later) })
    }

    #[inline(always)]
    pub fn limit_anchors(&self, indices: &mut Channel<S>, most: i16) {
        let (anchor, most) = (second_anchor(self.number), Int::splat(self.number.simd(), most));
        indices[0] = indices[0].min(most);
        if N == 2 {
            for i in [2, 8, 15] {
                indices[i] = anchor.equals(i as i16).select(indices[i].min(most), indices[i]);
            }
        }
    }
}

/// Fills `best` with the numbers of the most promising shapes, out of `predicted`.
#[inline(always)]
pub(super) fn rank<S: Isa>(batch: &Batch<S>, predicted: usize, best: &mut [Real<S>]) {
    vectorised!(batch.simd, {
        let simd = batch.simd;
        let separations = separations(batch);
        best.fill(Real::splat(simd, f32::MAX));
        let mut taken = Int::splat(simd, i16::MAX);
        for place in 0..predicted.max(best.len()) {
            // Those that are not below the last one taken wrap round to great distances.
            let mut distance = Int::splat(simd, -1);
            for &separation in &separations {
                distance = distance.unsigned_min(taken - 1 - separation);
            }
            taken = taken - 1 - distance;
            let number = taken & 31;
            if predicted <= best.len() {
                best[place] = Real::splat(simd, 1.0).tagged(number);
                continue;
            }
            let mut key = predicted_error(batch, &Shape::numbered(number)).tagged(number);
            for kept in &mut *best {
                (*kept, key) = (kept.min(key), kept.max(key));
            }
        }
    });
}

#[inline(always)]
fn predicted_error<S: Isa>(batch: &Batch<S>, shape: &Shape<S, 2>) -> Real<S> {
    let second = moments_of(&batch.units, &shape.members, 1);
    let parts = [batch.moments.without(&second), second];
    let [first, second] = each!(|s| parts[s].scatter(shape.counts[s].dividing(1.0)).spread());
    let spread = first.plus(second);
    (spread.off + spread.along * SPACING).at_least(1.0)
}

/// How far apart each shape's subsets' means lie, with the shape in the low bits.
#[inline(always)]
fn separations<S: Isa>(batch: &Batch<S>) -> [Int<S>; SHAPES] {
    let (simd, zero) = (batch.simd, Int::splat(batch.simd, 0));
    let scatter = batch.moments.scatter(Real::splat(simd, 1.0 / 16.0));
    let axis = scatter.axis(&[Real::splat(simd, 1.0); 3]);
    let image: [_; 3] = each!(|a| dot(&axis, &each!(|b| scatter.at(a, b))));
    let inverse = dot(&image, &image).at_least(1e-9).sqrt().dividing(1.0);
    let axis: [_; 3] = each!(|c| image[c] * inverse);
    let image: [_; 3] = each!(|a| dot(&axis, &each!(|b| scatter.at(a, b))));
    let left = scatter.trace() - dot(&axis, &image) * (FLATTENING * (2.0 - FLATTENING));
    // The largest gain at which no subset's sum, or its square, leaves 16 bits.
    let gain = left.at_least(1.0).sqrt().dividing(15000.0 / 8.0 / FINE * 32768.0).at_most(16000.0);
    let [half_axis, flattened]: [[_; 3]; 2] = each!(|k| {
        let scale = [Real::splat(simd, 16384.0), gain * (2.0 * FLATTENING)][k];
        each!(|c| (axis[c] * scale).round())
    });
    let gain = gain.round();

    let (mut flat, mut sums) = (batch.fine, [zero; 3]);
    for_pixels!(i, {
        let along = batch.along(i, half_axis);
        for c in 0..3 {
            flat[c][i] = batch.fine[c][i].mul_q15(gain) - along.mul_q15(flattened[c]);
            // Pixel 0 is taken off, so that the sums do not wrap.
            sums[c] = sums[c] + ((flat[c][i] - flat[c][0]) >> 1);
        }
    });
    let mut separations = [zero; SHAPES];
    for (flat, sum) in flat.iter().zip(sums) {
        let mean = sum + (flat[0] << 3);
        let centred = each!(|i| (flat[i] << 3) - mean);
        // The compiler shares the sums that shapes have in common.
        unrolled!(SHAPE in [
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
        ], {
            let sum = sum_of_smaller::<S, SHAPE>(&centred);
            separations[SHAPE] = separations[SHAPE] + sum.mul_q15(sum);
        });
    }
    let mut number = zero;
    for (separation, &balance) in separations.iter_mut().zip(&TABLES[3]) {
        *separation = separation.scale_q15(balance) & !31 | number;
        number = number + 1;
    }
    separations
}

/// Values that sum to zero give both subsets the same sum but for its sign.
#[inline(always)]
fn sum_of_smaller<S: Isa, const SHAPE: usize>(values: &Channel<S>) -> Int<S> {
    let zero = Int::splat(values[0].simd(), 0);
    let mut rows = [zero; 4];
    unrolled!(PIXEL in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15], {
        if const { (TWO_SUBSETS[SHAPE].0 >> PIXEL & 1 == 1) == (TWO_SUBSETS[SHAPE].0.count_ones() <= 8) } {
            rows[PIXEL / 4] = rows[PIXEL / 4] + values[PIXEL];
        }
    });
    rows[0] + rows[1] + (rows[2] + rows[3])
}
