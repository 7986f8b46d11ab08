//! Fits a batch of blocks to their layouts.
//!
//! The pixels' positions on the best lines are carried to the grid and rounded to weights. Least
//! squares gives the ends that suit those weights, and they are rounded. The pixels are then
//! projected on the rounded lines for their final weights, and the error is measured. A deeper
//! search starts again with the positions squeezed or shifted, and last refits its best.

use lysa_lanes::{Factor, Int, Isa, Mask, Real, WideSum, each, vectorised};

use super::batch::{Batch, Division};
use super::effort::Depth;
use super::endpoints::{Colours, Ends, round_ends};
use super::grid::Field;
use super::layouts::LaneLayouts;
use super::levels::HALF_LINE;
use super::lines::{project, survey};
use super::polish::{Polisher, fill_in};
use super::tables::Tables;

/// A weight from 0 to 64 for each point of each plane's grid, and for each pixel.
pub(super) struct Weights<S: Isa, const P: usize> {
    pub grid: [Field<S>; P],
    pixels: [Field<S>; P],
}

/// What a fit works in. It is too large to clear for each batch.
pub(super) struct Room<S: Isa, const P: usize> {
    ideal: [Field<S>; P],
    trial: Weights<S, P>,
    pub best: Weights<S, P>,
}

impl<S: Isa, const P: usize> Room<S, P> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let blank = [[Int::splat(simd, 0); 64]; P];
        let [trial, best] = [(); 2].map(|()| Weights { grid: blank, pixels: blank });
        Self { ideal: blank, trial, best }
    }
}

pub(super) struct Fit<'a, S: Isa, const C: usize, const N: usize, const P: usize> {
    pub tables: &'a Tables,
    pub batch: &'a Batch<S, C>,
    pub division: &'a Division<S, C, N, P>,
    pub layouts: &'a LaneLayouts<S>,
}

impl<S: Isa, const C: usize, const N: usize, const P: usize> Fit<'_, S, C, N, P> {
    /// Gives the colours and the squared error, and leaves the weights in `room.best`.
    #[inline(always)]
    pub fn solve(&self, depth: &Depth, room: &mut Room<S, P>) -> (Colours<S, C, N>, Real<S>) {
        let Room { ideal, trial, best } = room;
        survey(self.batch, self.division, ideal);
        self.carry_to_grid(ideal);
        let spans = self.spans(ideal);
        let mut kept: Option<(Colours<S, C, N>, Real<S>)> = None;
        for attempt in 0..depth.starts.len() + depth.refits {
            let guess = match depth.starts.get(attempt) {
                Some(&start) => self.guess_weights(ideal, &spans, start, trial),
                None => &*best,
            };
            let colours = self.fit_colours(guess, depth.tries_all_ends);
            let Some((kept, least)) = &mut kept else {
                kept = Some((colours, self.fit_weights(&colours.decoded, false, best)));
                continue;
            };
            let error = self.fit_weights(&colours.decoded, attempt >= depth.starts.len(), trial);
            self.keep_where(error.less(*least), (&colours, trial), (kept, best));
            *least = least.min(error);
        }
        kept.expect("a depth has a start")
    }

    /// The blocks whose grid has fewer points than they have pixels.
    #[inline(always)]
    fn coarse(&self) -> Mask<S> {
        !(self.layouts.points[0] * self.layouts.points[1]).equals(self.tables.texels() as i16)
    }

    #[inline(always)]
    fn carry_to_grid(&self, planes: &mut [Field<S>; P]) {
        if self.coarse().any() {
            let matrices = &self.tables.matrices;
            for field in planes {
                for position in &mut field[..self.tables.texels()] {
                    *position = *position << 2;
                }
                matrices.apply(self.batch.simd, &matrices.to_grid, &self.layouts.places, field);
            }
        }
    }

    /// The middle and the length of each plane's positions. A coarse grid may reach past the pixels'
    /// own span, or stop short of it; subsets share their grid, and so keep theirs.
    #[inline(always)]
    fn spans(&self, ideal: &[Field<S>; P]) -> [(Int<S>, Real<S>); P] {
        let (zero, coarse) = (Int::splat(self.batch.simd, 0), self.coarse());
        each!(|plane| {
            let (mut low, mut high) = (zero - HALF_LINE, zero + HALF_LINE);
            if N == 1 && coarse.any() {
                (low, high) = (coarse.select(zero, low), coarse.select(zero, high));
                for &position in &ideal[plane][..self.tables.texels()] {
                    let position = coarse.keep(position);
                    (low, high) = (low.min(position), high.max(position));
                }
            }
            ((low + high) >> 1, (high - low).real().at_least(1500.0))
        })
    }

    /// `inset` is how many steps the span stops short of the lowest and of the highest weight.
    #[inline(always)]
    fn guess_weights<'w>(
        &self,
        ideal: &[Field<S>; P],
        spans: &[(Int<S>, Real<S>); P],
        inset: [f32; 2],
        weights: &'w mut Weights<S, P>,
    ) -> &'w Weights<S, P> {
        vectorised!(self.batch.simd, {
            let line = f32::from(2 * HALF_LINE);
            let step = (self.layouts.weights.0[2].real() * 2.0 + 1.0).at_least(2.0).dividing(line);
            let covered = (step * -(inset[0] + inset[1]) + line).at_least(line / 4.0);
            let shift = (step * ((inset[0] - inset[1]) / 2.0)).round();
            for (plane, &(middle, length)) in spans.iter().enumerate() {
                let factor = (covered / length * 8192.0).at_most(32767.0).round();
                for i in 0..self.tables.texels() {
                    weights.grid[plane][i] =
                        ((ideal[plane][i] - middle) << 2).mul_q15(factor) + shift;
                }
            }
        });
        self.round_weights(weights);
        weights
    }

    /// Rounds the positions in `weights.grid`, and fills in the pixels' weights.
    #[inline(always)]
    fn round_weights(&self, weights: &mut Weights<S, P>) {
        vectorised!(self.batch.simd, {
            let (texels, levels) = (self.tables.texels(), self.layouts.weights);
            for (grid, pixels) in weights.grid.iter_mut().zip(&mut weights.pixels) {
                for i in 0..texels {
                    grid[i] = levels.nearest(grid[i]);
                    pixels[i] = grid[i];
                }
                if self.coarse().any() {
                    fill_in(self.tables, self.layouts, grid, pixels);
                }
            }
        });
    }

    #[inline(always)]
    fn fit_colours(&self, weights: &Weights<S, P>, tries_all: bool) -> Colours<S, C, N> {
        vectorised!(self.batch.simd, {
            let ideals = each!(|s| {
                let planes: [_; P] = each!(|plane| self.regress(s, &weights.pixels[plane]));
                let ends: Ends<S, C> = each!(|end| each!(|c| self
                    .division
                    .for_channel(c, each!(|p| planes[p][end][c]))));
                let [first, second] =
                    each!(|end| (ends[end][0] >> 1) + (ends[end][1] >> 1) + (ends[end][2] >> 1));
                each!(|end| each!(|c| second.less(first).select(ends[1 - end][c], ends[end][c])))
            });
            round_ends(&ideals, self.layouts, tries_all)
        })
    }

    /// The linear regression of each channel on the weight, as ends in 64ths.
    #[inline(always)]
    fn regress(&self, subset: usize, weights: &Field<S>) -> Ends<S, C> {
        let (simd, zero) = (self.batch.simd, Int::splat(self.batch.simd, 0));
        let (mut sum, mut squares, mut products) =
            (zero, WideSum::zero(simd), [WideSum::zero(simd); C]);
        for (i, (pixel, &weight)) in self.batch.pixels().iter().zip(weights).enumerate() {
            let weight = self.division.within(subset, i, weight, zero);
            sum = sum + weight;
            squares.add_product(Factor::new(weight), weight);
            for c in 0..C {
                products[c].add_product(Factor::new(weight), pixel[c]);
            }
        }
        let (sum, count) = (sum.real(), self.division.counts[subset]);
        // Equal weights make both the divisor and what it divides zero.
        let inverse = (count * squares.real() - sum * sum).at_least(8.0).dividing(64.0);
        let share = count.dividing(1.0);
        let ends: [[_; 2]; C] = each!(|c| {
            let values = self.division.moments[subset].sums[c];
            let slope = (count * products[c].real() - sum * values) * inverse;
            let start = (values * 64.0 - slope * sum) * share;
            [start, start + slope * 64.0]
        });
        each!(|end| each!(|c| ends[c][end].at_least(0.0).at_most(255.0 * 64.0).round()))
    }

    /// Finds the weights for these ends, and gives the squared error.
    #[inline(always)]
    fn fit_weights(
        &self,
        ends: &[Ends<S, C>; N],
        polishes: bool,
        weights: &mut Weights<S, P>,
    ) -> Real<S> {
        project(self.batch, self.division, ends, &mut weights.grid);
        vectorised!(self.batch.simd, {
            let wanted = (polishes && self.coarse().any()).then(|| Box::new(weights.grid));
            self.carry_to_grid(&mut weights.grid);
            self.round_weights(weights);
            if let Some(wanted) = wanted {
                let (division, layouts) = (self.division, self.layouts);
                let polisher = Polisher { tables: self.tables, layouts, coarse: self.coarse() };
                for plane in 0..P {
                    polisher.polish(
                        division,
                        ends,
                        &wanted[plane],
                        &mut weights.grid[plane],
                        &mut weights.pixels[plane],
                    );
                }
            }
            let starts: [[_; N]; C] = each!(|c| each!(|s| ends[s][0][c]));
            let rises: [[_; N]; C] = each!(|c| each!(|s| (ends[s][1][c] - ends[s][0][c]) << 1));
            let mut error = WideSum::zero(self.batch.simd);
            for (i, pixel) in self.batch.pixels().iter().enumerate() {
                let shares = each!(|plane| weights.pixels[plane][i] << 8);
                let mut sum = Int::splat(self.batch.simd, 0);
                for c in 0..C {
                    let along = self
                        .division
                        .pick(i, &rises[c])
                        .mul_q15(self.division.for_channel(c, shares));
                    let difference = self.division.pick(i, &starts[c]) + along - pixel[c];
                    sum = sum.unsigned_saturating_add(difference * difference);
                }
                error.add_unsigned(sum);
            }
            error.real()
        })
    }

    #[inline(always)]
    fn keep_where(
        &self,
        better: Mask<S>,
        (colours, weights): (&Colours<S, C, N>, &Weights<S, P>),
        (kept, best): (&mut Colours<S, C, N>, &mut Weights<S, P>),
    ) {
        kept.values = each!(|s| each!(|c| each!(|end| {
            better.select(colours.values[s][c][end], kept.values[s][c][end])
        })));
        kept.is_offset = better.select(colours.is_offset, kept.is_offset);
        for plane in 0..P {
            for i in 0..self.tables.texels() {
                best.grid[plane][i] = better.select(weights.grid[plane][i], best.grid[plane][i]);
                best.pixels[plane][i] =
                    better.select(weights.pixels[plane][i], best.pixels[plane][i]);
            }
        }
    }
}
