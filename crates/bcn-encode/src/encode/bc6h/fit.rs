//! Fits one line, or two for a given shape, and keeps the best result of each block.
//!
//! Indices are spread along each subset's axis, and the colours are regressed on them. Each round
//! then stores the best lines in the finest mode that holds them, projects the pixels for new
//! indices, and regresses again, which also gives the error.

use lysa_lanes::{Int, Isa, Mask, Real, dot, each, vectorised};

use super::batch::{Batch, FINE};
use super::effort::Depth;
use super::modes::{Stored, round_lines};
use super::regression::{Line, Regression, Subset, regress, top_index};
use super::shapes::Shape;
use crate::encode::moments::moments_of;
use crate::encode::subsets::Subsets;
use crate::encode::tile::Channel;

/// Out of 2¹⁵, and short enough that the diagonal of the colour cube fits in 15 bits.
const AXIS_LENGTH: f32 = 18000.0;

/// All that a block of `N` subsets stores.
pub(super) struct Candidate<S: Isa, const N: usize> {
    pub error: Real<S>,
    pub shape: Int<S>,
    pub stored: Stored<S, N>,
    pub indices: Channel<S>,
}

impl<S: Isa, const N: usize> Candidate<S, N> {
    /// The error of a candidate that anything beats.
    pub const UNFITTED: f32 = 1e30;

    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = Int::splat(simd, 0);
        Self {
            error: Real::splat(simd, Self::UNFITTED),
            shape: zero,
            stored: Stored { mode: zero, fields: [[[zero; 3]; 2]; N] },
            indices: [zero; 16],
        }
    }

    /// Fits `shape`, and takes the result wherever it has less error.
    #[inline(always)]
    pub fn improve(&mut self, batch: &Batch<S>, shape: &Shape<S, N>, depth: &Depth) {
        vectorised!(batch.simd, {
            let mut moments = [batch.moments; N];
            for s in 1..N {
                moments[s] = moments_of(&batch.units, &shape.members, s);
                moments[0] = moments[0].without(&moments[s]);
            }
            let subsets = each!(|s| Subset::new(&moments[s], shape.counts[s]));
            let mut regressions = first_regressions(batch, shape, &subsets, depth.stretches);
            for &held in depth.rounds {
                let (lines, stored, indices) = round(batch, shape, &subsets, &regressions, held);
                regressions =
                    vectorised!(batch.simd, regress(batch, &shape.members, &subsets, &indices));
                let mut error = regressions[0].error(&subsets[0], &lines[0]);
                for s in 1..N {
                    error = error + regressions[s].error(&subsets[s], &lines[s]);
                }
                self.take_where(error.less(self.error), shape.number, &stored, &indices);
                self.error = self.error.min(error);
            }
        });
    }

    #[inline(always)]
    fn take_where(
        &mut self,
        mask: Mask<S>,
        shape: Int<S>,
        stored: &Stored<S, N>,
        indices: &Channel<S>,
    ) {
        self.shape = mask.select(shape, self.shape);
        self.stored.mode = mask.select(stored.mode, self.stored.mode);
        let fields = self.stored.fields.as_flattened_mut().as_flattened_mut();
        for (kept, &new) in fields.iter_mut().zip(stored.fields.as_flattened().as_flattened()) {
            *kept = mask.select(new, *kept);
        }
        for (kept, &new) in self.indices.iter_mut().zip(indices) {
            *kept = mask.select(new, *kept);
        }
    }
}

impl<S: Isa> Candidate<S, 1> {
    /// One guess and one round, whose error is not measured. Straight code is a quarter faster.
    #[inline(always)]
    pub fn quick(batch: &Batch<S>, stretch: f32) -> Self {
        let shape = Shape::whole(batch.simd);
        let subsets = [Subset::new(&batch.moments, shape.counts[0])];
        let regressions = first_regressions(batch, &shape, &subsets, &[stretch]);
        let (_, stored, indices) = round(batch, &shape, &subsets, &regressions, 1.0);
        Self {
            error: Real::splat(batch.simd, Self::UNFITTED),
            shape: shape.number,
            stored,
            indices,
        }
    }
}

/// The best lines as a mode can store them, and the indices for those.
#[inline(always)]
fn round<S: Isa, const N: usize>(
    batch: &Batch<S>,
    shape: &Shape<S, N>,
    subsets: &[Subset<S>; N],
    regressions: &[Regression<S>; N],
    held: f32,
) -> ([Line<S>; N], Stored<S, N>, Channel<S>) {
    let mut lines = each!(|s| regressions[s].best_line(&subsets[s]));
    let stored = round_lines(batch, &mut lines, held);
    let mut indices = nearest_indices(batch, &shape.members, &lines);
    shape.limit_anchors(&mut indices, top_index::<N>() / 2);
    (lines, stored, indices)
}

/// Finds each pixel's position along its subset's axis, and returns each subset's least and greatest.
#[inline(always)]
fn project<S: Isa, const N: usize>(
    batch: &Batch<S>,
    members: &Subsets<S, N>,
    subsets: &[Subset<S>; N],
    positions: &mut Channel<S>,
) -> [[Int<S>; 2]; N] {
    let axes: [[_; N]; 3] = each!(|c| each!(|s| (subsets[s].axis[c] * AXIS_LENGTH).round()));
    members.range(
        batch.simd,
        #[inline(always)]
        |i| {
            positions[i] = batch.along(i, each!(|c| members.pick(i, &axes[c])));
            positions[i]
        },
    )
}

/// 1 where an anchor lies before the middle of its line, else -1: its index must be in the lower half.
#[inline(always)]
fn sign_towards_end<S: Isa>(past_middle: Int<S>) -> Real<S> {
    ((past_middle >> 15) * -2 - 1).real()
}

/// Spreads indices along each subset's axis with each stretch, and keeps the best for the subset.
#[inline(always)]
fn first_regressions<S: Isa, const N: usize>(
    batch: &Batch<S>,
    shape: &Shape<S, N>,
    subsets: &[Subset<S>; N],
    stretches: &[f32],
) -> [Regression<S>; N] {
    let (simd, members, top) = (batch.simd, &shape.members, top_index::<N>());
    let mut positions = [Int::splat(simd, 0); 16];
    let ranges = project(batch, members, subsets, &mut positions);
    let middles: [_; N] = each!(|s| ranges[s][0] + ((ranges[s][1] - ranges[s][0]) >> 1));
    let scales: [_; N] =
        each!(|s| (ranges[s][1] - ranges[s][0]).real().at_least(1.0).dividing(32.0 * 32768.0));
    let anchors = shape.at_anchors(&positions);
    let signs: [_; N] = each!(|s| sign_towards_end(anchors[s] - middles[s]));

    let mut best: Option<[Regression<S>; N]> = None;
    for stretch in stretches {
        let steps = f32::from(top) + stretch;
        let scales: [_; N] = each!(|s| (scales[s] * steps).at_most(32767.0).round());
        let offsets = each!(|s| middles[s].mul_q15(scales[s]) - (16 * top + 16));
        let indices = each!(|i| {
            let scaled = positions[i].mul_q15(members.pick(i, &scales));
            ((scaled - members.pick(i, &offsets)) >> 5).clamp(0, top)
        });
        let found = regress(batch, members, subsets, &indices);
        best = Some(match best {
            Some(best) => each!(|s| best[s].better(&found[s])),
            None => found,
        });
    }
    let best = best.expect("every depth has a stretch");
    each!(|s| best[s].turned(signs[s]))
}

#[inline(always)]
fn nearest_indices<S: Isa, const N: usize>(
    batch: &Batch<S>,
    members: &Subsets<S, N>,
    lines: &[Line<S>; N],
) -> Channel<S> {
    let (zero, top) = (Int::splat(batch.simd, 0), top_index::<N>());
    // Positions have five bits after the point.
    let length = f32::from(top) * 32.0 / FINE;
    let (mut axes, mut offsets) = ([[zero; N]; 3], [zero; N]);
    for (s, Line { ends: [first, second], .. }) in lines.iter().enumerate() {
        let direction: [_; 3] = each!(|c| second[c] - first[c]);
        let square = dot(&direction, &direction).at_least((length + 1.0) * (length + 1.0));
        let scale = square.dividing(length * 32768.0);
        let axis: [_; 3] = each!(|c| (direction[c] * scale).whole());
        let middle = dot(&axis, &each!(|c| first[c] + second[c])) * (0.5 * FINE / 32768.0);
        offsets[s] = middle.round() - (16 * top + 16);
        for c in 0..3 {
            axes[c][s] = axis[c].round();
        }
    }
    let mut indices = [zero; 16];
    for_pixels!(i, {
        let position = batch.along(i, each!(|c| members.pick(i, &axes[c])));
        indices[i] = ((position - members.pick(i, &offsets)) >> 5).clamp(0, top);
    });
    indices
}
