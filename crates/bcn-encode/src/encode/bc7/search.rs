//! Queues blocks for the modes that may serve them best, and keeps each block's best result.

use std::ops::Range;

use super::candidate::{Blocks, Candidates};
use super::modes::{MODE_COUNT, Mode};
use super::predict::{Predictor, Shortlists};
use super::{Plan, Round, Thresholds};
use crate::encode::isa::Isa;
use crate::encode::lanes::{Int, MAX_LANES, Real, lane_count};
use crate::encode::tile::{Channel, Tile};

/// What is known of the blocks under search. Errors carry their variant as a tag, and are infinite
/// where there is nothing to try.
#[derive(Default)]
pub(super) struct Ledger {
    /// The number of blocks, rounded up to whole batches.
    stride: usize,
    /// By place in the shortlists and by block: the candidates that have not been encoded.
    predicted: Vec<f32>,
    /// The same for those that have.
    measured: Vec<f32>,
    least_predicted: Vec<f32>,
    least_measured: Vec<f32>,
    queue: Vec<u16>,
}

#[derive(Clone, Copy, PartialEq)]
enum ShapeSearch {
    Likely,
    AllOfTwo,
    AllOfThree,
}

/// Which errors a round goes by.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Favourites,
    RunnersUp,
    Finals,
}

/// The search for some blocks of a tile, with `C` channels that matter. `L` is `C - 1`.
pub(super) struct Search<'a, S: Isa, const C: usize, const L: usize> {
    pub simd: S,
    pub tile: &'a Tile<'a>,
    /// The blocks' numbers in the tile, rising. Ledger and queue count within this list.
    pub members: &'a [u16],
    pub weights: &'a [f32; 4],
    pub tries: &'a [usize; MODE_COUNT],
    pub plan: &'a Plan,
}

impl<S: Isa, const C: usize, const L: usize> Search<'_, S, C, L> {
    pub fn run(&self, ledger: &mut Ledger, blocks: &mut [[u8; 16]]) {
        if self.members.is_empty() {
            return;
        }
        let plan = self.plan;
        ledger.reset(self.members.len(), self.tries.iter().sum(), !plan.finals.is_empty());
        self.predict(ledger);
        let favourites = Round { factor: 1.0, gain: 0.0, ceiling: f32::MAX, depth: plan.first };
        self.run_round(Stage::Favourites, &favourites, ledger, blocks);
        if let Some(round) = &plan.runners_up {
            self.run_round(Stage::RunnersUp, round, ledger, blocks);
        }
        for round in plan.finals {
            self.run_round(Stage::Finals, round, ledger, blocks);
        }
    }

    fn predict(&self, ledger: &mut Ledger) {
        let Thresholds { likely_shape, two_subsets, three_subsets } = self.plan.thresholds;
        self.predict_whole(ledger);
        self.predict_shapes(ShapeSearch::Likely, likely_shape..two_subsets, ledger);
        self.predict_shapes(ShapeSearch::AllOfTwo, two_subsets..f32::MAX, ledger);
        self.predict_shapes(ShapeSearch::AllOfThree, three_subsets..f32::MAX, ledger);
    }

    fn predict_whole(&self, ledger: &mut Ledger) {
        let (simd, scales) = (self.simd, each!(|c| self.weights[c].sqrt()));
        vectorised!(simd, {
            let mut pixels = [[Int::splat(simd, 0); 16]; C];
            let mut lists = Shortlists::new(simd, self.tries);
            for (batch, members) in self.members.chunks(lane_count::<S>()).enumerate() {
                self.tile.gather(simd, members, &mut pixels);
                Predictor { simd, pixels: &pixels, scales }.list_whole::<L>(&mut lists);
                let (first, mut least) =
                    (batch * lane_count::<S>(), Real::splat(simd, f32::INFINITY));
                for place in lists.places(1) {
                    lists.keys[place].store(&mut ledger.predicted[place * ledger.stride + first..]);
                    least = least.min(lists.keys[place]);
                }
                least.store(&mut ledger.least_predicted[first..]);
            }
        });
    }

    /// Searches the blocks whose least predicted error so far lies in `errors`.
    fn predict_shapes(&self, search: ShapeSearch, errors: Range<f32>, ledger: &mut Ledger) {
        let (simd, scales) = (self.simd, each!(|c| self.weights[c].sqrt()));
        vectorised!(simd, {
            let mut lists = Shortlists::new(simd, self.tries);
            let places = lists.places(if search == ShapeSearch::AllOfThree { 3 } else { 2 });
            if places.is_empty() || errors.is_empty() {
                return;
            }
            let (low, high) = (Real::splat(simd, errors.start), Real::splat(simd, errors.end));
            self.enqueue(
                &mut ledger.queue,
                #[inline(always)]
                |first| {
                    let least = Real::load(simd, &ledger.least_predicted[first..]);
                    low.not_above_bits(least) & !high.not_above_bits(least)
                },
            );
            let mut pixels = [[Int::splat(simd, 0); 16]; C];
            for queued in ledger.queue.chunks(lane_count::<S>()) {
                self.gather(queued, &mut pixels);
                let predictor = Predictor { simd, pixels: &pixels, scales };
                match search {
                    ShapeSearch::Likely => predictor.list_likely_shape(&mut lists),
                    ShapeSearch::AllOfTwo => predictor.list_all_shapes::<2>(&mut lists),
                    ShapeSearch::AllOfThree if const { C == 3 } => {
                        predictor.list_all_shapes::<3>(&mut lists)
                    }
                    ShapeSearch::AllOfThree => unreachable!("three subsets cannot hold alpha"),
                }
                for place in places.clone() {
                    let predicted = &mut ledger.predicted[place * ledger.stride..];
                    for (&block, key) in queued.iter().zip(lists.keys[place].to_array()) {
                        let least = &mut ledger.least_predicted[usize::from(block)];
                        *least = if key < *least { key } else { *least };
                        predicted[usize::from(block)] = key;
                    }
                }
            }
        });
    }

    /// Tries every mode's first variant before any mode's second, so that the bar rises early.
    fn run_round(&self, stage: Stage, round: &Round, ledger: &mut Ledger, blocks: &mut [[u8; 16]]) {
        let ranks = if stage == Stage::Favourites {
            1
        } else {
            self.tries.iter().copied().max().unwrap_or(0)
        };
        for rank in 0..ranks {
            let mut first_place = 0;
            for (mode, tries) in Mode::ALL.into_iter().zip(*self.tries) {
                if rank < tries {
                    self.run_queue(stage, round, mode, first_place + rank, ledger, blocks);
                }
                first_place += tries;
            }
        }
    }

    fn run_queue(
        &self,
        stage: Stage,
        round: &Round,
        mode: Mode,
        place: usize,
        ledger: &mut Ledger,
        blocks: &mut [[u8; 16]],
    ) {
        let Self { simd, weights, plan, .. } = *self;
        let Ledger { stride, predicted, measured, least_predicted, least_measured, queue } = ledger;
        let row = place * *stride;
        let errors_wanted = plan.runners_up.is_some() || !plan.finals.is_empty();
        vectorised!(simd, {
            let keys = if stage == Stage::Finals { &measured[row..] } else { &predicted[row..] };
            let bars =
                if stage == Stage::Favourites { &*least_predicted } else { &*least_measured };
            self.enqueue(
                queue,
                #[inline(always)]
                |first| {
                    (Real::load(simd, &keys[first..]) * round.factor + round.gain)
                        .not_above_bits(Real::load(simd, &bars[first..]).at_most(round.ceiling))
                },
            );

            let mut pixels = [[Int::splat(simd, 0); 16]; C];
            let mut encoded: Blocks = [[0; 16]; MAX_LANES];
            for queued in queue.chunks(lane_count::<S>()) {
                let keys =
                    if stage == Stage::Finals { &measured[row..] } else { &predicted[row..] };
                let mut variants = [0; MAX_LANES];
                for (&block, variant) in queued.iter().zip(&mut variants) {
                    *variant = (keys[usize::from(block)].to_bits() & Real::<S>::TAG_BITS) as i32;
                }
                self.gather(queued, &mut pixels);
                let (pixels, variants, depth) = (&pixels, &variants, &round.depth);
                let candidates =
                    Candidates { simd, pixels, weights, mode, variants, depth, errors_wanted };
                let errors = Self::encode(&candidates, &mut encoded);
                let (keys, errors) = (
                    (errors + 1e-6).tagged(Int::load(simd, variants)).to_array(),
                    errors.to_array(),
                );
                for (lane, &block) in queued.iter().enumerate().take(MAX_LANES) {
                    let block = usize::from(block);
                    predicted[row + block] = f32::INFINITY;
                    if let Some(measured) = measured.get_mut(row + block) {
                        *measured = keys[lane];
                    }
                    if errors[lane] < least_measured[block] {
                        least_measured[block] = errors[lane];
                        blocks[usize::from(self.members[block])] = encoded[lane];
                    }
                }
            }
        });
    }

    #[inline(always)]
    fn encode(candidates: &Candidates<'_, S, C>, encoded: &mut Blocks) -> Real<S> {
        match (candidates.mode.channel_grid(), candidates.mode.subsets()) {
            (Some(grid), _) => candidates.encode_split::<L>(grid, encoded),
            (None, 1) => candidates.encode_subsets::<1>(encoded),
            (None, 2) => candidates.encode_subsets::<2>(encoded),
            _ if const { C == 3 } => candidates.encode_subsets::<3>(encoded),
            _ => unreachable!("three subsets cannot hold alpha"),
        }
    }

    /// Queues the blocks whose bits `chosen` sets, given the first block of each batch.
    #[inline(always)]
    fn enqueue(&self, queue: &mut Vec<u16>, chosen: impl Fn(usize) -> u64) {
        queue.clear();
        for first in (0..self.members.len()).step_by(lane_count::<S>()) {
            let mut bits = chosen(first) & ((1 << (self.members.len() - first).min(MAX_LANES)) - 1);
            queue.extend((0..bits.count_ones()).map(|_| {
                let lane = bits.trailing_zeros();
                bits &= bits - 1;
                first as u16 + lane as u16
            }));
        }
    }

    #[inline(always)]
    fn gather(&self, queued: &[u16], pixels: &mut [Channel<S>; C]) {
        let mut in_tile = [0; MAX_LANES];
        for (&block, in_tile) in queued.iter().zip(&mut in_tile) {
            *in_tile = self.members[usize::from(block)];
        }
        self.tile.gather(self.simd, &in_tile[..queued.len()], pixels);
    }
}

impl Ledger {
    fn reset(&mut self, blocks: usize, places: usize, keeps_measured: bool) {
        self.stride = blocks.next_multiple_of(MAX_LANES);
        for (errors, rows) in [
            (&mut self.predicted, places),
            (&mut self.measured, if keeps_measured { places } else { 0 }),
            (&mut self.least_predicted, 1),
            (&mut self.least_measured, 1),
        ] {
            errors.clear();
            errors.resize(rows * self.stride, f32::INFINITY);
        }
    }
}
