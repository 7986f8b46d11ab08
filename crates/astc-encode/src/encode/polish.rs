//! Improves the rounded weights of a coarse grid.
//!
//! Rounding each point alone ignores that neighbours blend, and that a pixel on a long line matters
//! more than one on a short line. So each point in turn moves to the level that best takes up what
//! its pixels still miss. Points two apart share no pixel, and a quarter of them move at once.

use lysa_lanes::{Int, Isa, Mask, Real, dot, each, vectorised};

use super::batch::Division;
use super::endpoints::Ends;
use super::grid::Field;
use super::layouts::LaneLayouts;
use super::levels::HALF_LINE;
use super::tables::Tables;

pub(super) struct Polisher<'a, S: Isa> {
    pub tables: &'a Tables,
    pub layouts: &'a LaneLayouts<S>,
    /// The other blocks keep their weights.
    pub coarse: Mask<S>,
}

impl<S: Isa> Polisher<'_, S> {
    /// `wanted` has the pixels' positions between `ends`, and `pixels` the weights that `grid` gives them.
    pub fn polish<const C: usize, const N: usize, const P: usize>(
        &self,
        division: &Division<S, C, N, P>,
        ends: &[Ends<S, C>; N],
        wanted: &Field<S>,
        grid: &mut Field<S>,
        pixels: &mut Field<S>,
    ) {
        let Self { tables, layouts, coarse } = *self;
        let (simd, matrices, side) = (wanted[0].simd(), &tables.matrices, tables.side);
        vectorised!(simd, {
            let (importances, texels) = (importances(ends), tables.texels());
            let mut means = [Int::splat(simd, 0); 64];
            for i in 0..texels {
                means[i] = division.pick(i, &importances);
            }
            matrices.apply(simd, &matrices.to_means, &layouts.places, &mut means);

            let mut moves = [Int::splat(simd, 0); 64];
            for [left, top] in [[0, 0], [1, 1], [1, 0], [0, 1]] {
                for i in 0..texels {
                    let residual = wanted[i] + HALF_LINE - (pixels[i] << 6);
                    moves[i] = (residual << 2).mul_q15(division.pick(i, &importances));
                }
                matrices.apply(simd, &matrices.to_moves, &layouts.places, &mut moves);
                for i in (top..side)
                    .step_by(2)
                    .flat_map(|y| (y * side + left..(y + 1) * side).step_by(2))
                {
                    let distance =
                        moves[i].real() * means[i].real().at_least(16.0).dividing(8192.0);
                    let position = (grid[i] << 6) - HALF_LINE
                        + distance.at_least(-4096.0).at_most(4096.0).round();
                    grid[i] = coarse.select(layouts.weights.nearest(position), grid[i]);
                }
                fill_in(tables, layouts, grid, pixels);
            }
        });
    }
}

/// The pixels' weights from the grid's.
#[inline(always)]
pub(super) fn fill_in<S: Isa>(
    tables: &Tables,
    layouts: &LaneLayouts<S>,
    grid: &Field<S>,
    pixels: &mut Field<S>,
) {
    for i in 0..tables.texels() {
        pixels[i] = grid[i] << 8;
    }
    tables.matrices.apply(grid[0].simd(), &tables.matrices.to_pixels, &layouts.places, pixels);
    for weight in &mut pixels[..tables.texels()] {
        *weight = (*weight + 32) >> 6;
    }
}

/// Each line's squared length, as a fraction of the greatest.
#[inline(always)]
fn importances<S: Isa, const C: usize, const N: usize>(ends: &[Ends<S, C>; N]) -> [Int<S>; N] {
    let squares: [Real<S>; N] = each!(|s| {
        let rise: [_; C] = each!(|c| (ends[s][1][c] - ends[s][0][c]).real());
        dot(&rise, &rise).at_least(1.0)
    });
    let mut greatest = squares[0];
    for s in 1..N {
        greatest = greatest.max(squares[s]);
    }
    each!(|s| (squares[s] / greatest * 32000.0).round())
}
