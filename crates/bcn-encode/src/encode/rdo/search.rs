//! The choice of one block, for the least error plus lambda times its bits.
//!
//! 1. The plain encoder's block, and the copies that cost next to nothing.
//! 2. The pool is ranked. Its best copies are tried, its best indices with fitted ends, and its best
//!    ends with fitted indices; then each of those with the best other half from the pool.
//! 3. A fresh line, whose index bytes are chosen by their price as well as their error.

use std::marker::PhantomData;

use fearless_simd::prelude::*;
use lysa_lanes::{Isa, each, vectorised};

use super::fit::Regression;
use super::history::History;
use super::layout::{Block, Layout};
use super::options::Reach;
use super::pool::Pool;
use super::prices::{Parts, Prices, Run};
use super::target::{Shape, Target};
use super::vectors::Plane;

#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub block: Block,
    /// How far back its ends and its indices are found; 0 if they are new.
    pub distances: [usize; 2],
    pub error: f32,
}

impl Choice {
    #[inline(always)]
    pub fn parts<L: Layout>(self) -> Parts {
        let (Self { block, distances: [ends, indices], .. }, split) = (self, L::END_BYTES);
        Parts {
            ends: Run { bytes: block as u64, len: split, distance: ends },
            indices: Run {
                bytes: (block >> (8 * split)) as u64,
                len: L::BYTES - split,
                distance: indices,
            },
            is_line: L::is_line(block),
        }
    }
}

pub(super) struct Search<'a, S: Isa, L> {
    history: &'a History<'a, S>,
    prices: &'a Prices,
    target: Target<S>,
    lambda: f32,
    pub best: Choice,
    cost: f32,
    layout: PhantomData<L>,
}

impl<'a, S: Isa, L: Layout> Search<'a, S, L> {
    #[inline(always)]
    pub fn new(
        history: &'a History<'a, S>,
        prices: &'a Prices,
        target: Target<S>,
        lambda: f32,
        plain: Choice,
    ) -> Self {
        let cost = plain.error + lambda * prices.bits(plain.parts::<L>());
        Self { history, prices, target, lambda, best: plain, cost, layout: PhantomData }
    }

    /// `twin` is the distance to a block that the plain encoder stored alike, or 0.
    #[inline(always)]
    pub fn run(&mut self, pool: &mut Pool, reach: Reach, twin: usize) {
        let near = [self.prices.matches.recent[0], twin, 1];
        for (i, distance) in near.into_iter().enumerate().take(if reach.recombines { 3 } else { 2 })
        {
            if (1..=self.history.chosen.len()).contains(&distance) && !near[..i].contains(&distance)
            {
                self.try_pair([distance; 2]);
            }
        }
        if self.cost <= self.lambda * self.prices.near_match_bits {
            return;
        }

        let stretch = self.history.stretch;
        let mut shape = Shape::new(&self.target.pixels, L::CHANNELS, stretch);
        let (low, high) = (shape.along.reduce_min(), shape.along.reduce_max());
        let range = high - low + 1e-3;
        if L::is_reversed(shape.axis / stretch * range, (shape.along[0] - low) / range) {
            (shape.axis, shape.along) = (-shape.axis, -shape.along);
        }
        // No line has less error than this.
        let floor = shape.scatter - (shape.along * shape.along).reduce_sum();
        self.try_pool(&shape, floor, pool, reach);
        let is_filtered = self.prices.is_filtered;
        let fresh_bits = if is_filtered { L::FRESH_BITS / 2.0 } else { L::FRESH_BITS };
        if floor + self.lambda * fresh_bits < self.cost {
            // The best ends lie a little inside the outermost pixels.
            self.try_fresh(&shape, range, [0.95, 1.0], reach.rounds);
            // A start that cares little for the error reaches cheaper indices.
            if is_filtered || reach.rounds > 1 {
                self.try_fresh(&shape, range, [0.9, 0.3], reach.rounds.max(2));
            }
        }
    }

    #[inline(always)]
    fn try_pool(&mut self, shape: &Shape<S>, floor: f32, pool: &mut Pool, reach: Reach) {
        let Self { history, prices, lambda, .. } = *self;
        let (simd, place, recent) = (history.simd(), history.chosen.len(), prices.matches.recent);
        // The blocks at the last few distances are cheaper than their places say.
        let cheap: [Option<(usize, usize)>; 3] = each!(|i| {
            let earlier = history.chosen.get(place - recent[i])?;
            let slot = usize::from(earlier.slot?);
            (history.chosen[pool.place(slot)].block == earlier.block)
                .then(|| (slot, pool.place(slot)))
        });
        for (slot, _) in cheap.into_iter().flatten() {
            pool.bring_near(slot, place);
        }
        let mean = shape.mean * history.stretch;
        let mut ranked = pool.rank::<S, L>(shape, mean, place, lambda, prices.near_match_bits);
        for (slot, last_place) in cheap.into_iter().flatten() {
            pool.renew(slot, last_place);
        }
        let distance_of = |slot| match cheap.iter().position(|c| c.is_some_and(|c| c.0 == slot)) {
            Some(i) => recent[i],
            None => place - pool.place(slot),
        };

        for _ in 0..reach.finalists {
            let Some(slot) = ranked.copies.pop(self.cost) else { break };
            self.try_pair([distance_of(slot); 2]);
        }
        // The rankings price one half of a block. The other costs a match at least, or more if fitted.
        let matched = lambda * prices.near_match_bits;
        let fitted = matched + lambda * 5.0;
        if floor + matched >= self.cost || prices.is_filtered {
            return;
        }
        if reach.recombines && prices.matches.is_open {
            self.try_fitted_indices(history.back(recent[0]).block, recent[0]);
            if let Some((slot, _)) = cheap[0]
                && let Some(indices) = pool.rank_indices_for(simd, slot).pop(self.cost)
            {
                self.try_pair([recent[0], distance_of(indices)]);
            }
        }
        for rank in 0..reach.finalists {
            let recombines = reach.recombines && rank == 0;
            if let Some(slot) = ranked.indices.pop(self.cost - fitted) {
                let distance = distance_of(slot);
                self.try_fitted_ends(shape, history.back(distance).block, distance);
                if recombines
                    && let Some(ends) = pool.rank_ends_for(simd, slot).pop(self.cost - matched)
                {
                    self.try_pair([distance_of(ends), distance]);
                }
            }
            if let Some(slot) = ranked.ends.pop(self.cost - fitted) {
                let distance = distance_of(slot);
                self.try_fitted_indices(history.back(distance).block, distance);
                if recombines
                    && let Some(indices) =
                        pool.rank_indices_for(simd, slot).pop(self.cost - matched)
                {
                    self.try_pair([distance, distance_of(indices)]);
                }
            }
        }
    }

    /// `range` is the distance between the outermost pixels along the axis. The first indices are for a
    /// line that covers `share` of it, and count the error `care` times.
    #[inline(always)]
    fn try_fresh(&mut self, shape: &Shape<S>, range: f32, [share, care]: [f32; 2], rounds: usize) {
        let high = shape.along.reduce_max();
        let blank = L::blank(shape.mean + shape.axis / self.history.stretch * high);
        let length = range * share;
        let positions = (shape.along - (high - range / 2.0)) * (1.0 / length) + 0.5;
        let mut block = self.with_indices(blank, positions, length * length * care);
        for round in 1..=rounds {
            block = self.try_fitted_ends(shape, block, 0);
            if round < rounds {
                block = self.try_fitted_indices(block, 0);
            }
        }
    }

    /// Tries the ends of one earlier block with the indices of another, or of the same.
    #[inline(always)]
    fn try_pair(&mut self, distances: [usize; 2]) {
        let [ends, indices] = each!(|i| self.history.back(distances[i]).block);
        self.offer(ends & L::END_MASK | indices & !L::END_MASK, distances);
    }

    /// Tries the indices of a line, which lies `distance` back, and gives the block that it tried.
    #[inline(always)]
    fn try_fitted_ends(&mut self, shape: &Shape<S>, line: Block, distance: usize) -> Block {
        let simd = self.history.simd();
        vectorised!(simd, {
            let positions = L::positions(simd, line);
            let fit = Regression::of(shape.mean, &shape.centred, L::CHANNELS, positions).solve();
            let block = L::with_ends(line, &fit);
            self.offer(block, [0, distance]);
            block
        })
    }

    /// The same for its ends.
    #[inline(always)]
    fn try_fitted_indices(&mut self, line: Block, distance: usize) -> Block {
        let simd = self.history.simd();
        vectorised!(simd, {
            let Some(ends) = L::ends(simd, line) else { return line };
            let (positions, square) = self.target.locate(L::CHANNELS, ends);
            let block = self.with_indices(line, positions, square);
            self.offer(block, [distance, 0]);
            block
        })
    }

    /// `square` is the line's squared length.
    #[inline(always)]
    fn with_indices(&self, line: Block, positions: Plane<S>, square: f32) -> Block {
        vectorised!(self.history.simd(), {
            L::with_indices(line, positions, (square / self.lambda).sqrt(), self.prices)
        })
    }

    #[inline(always)]
    fn offer(&mut self, block: Block, distances: [usize; 2]) {
        let simd = self.history.simd();
        vectorised!(simd, {
            let mut choice = Choice { block, distances, error: 0.0 };
            let price = self.lambda * self.prices.bits(choice.parts::<L>());
            if price < self.cost
                && let Some(decoded) = L::decode(simd, block)
            {
                choice.error = self.target.error(L::CHANNELS, &decoded);
                if price + choice.error < self.cost {
                    (self.best, self.cost) = (choice, price + choice.error);
                }
            }
        });
    }
}
