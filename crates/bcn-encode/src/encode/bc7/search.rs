//! Queues blocks for the modes that may serve them best, and keeps each block's best result.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::candidate::{Blocks, Candidates};
use super::modes::{MODE_COUNT, Mode};
use super::predict::Predictor;
use super::queue::Queue;
use super::shortlists::Shortlists;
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
    queue: Queue,
}

#[derive(Clone, Copy, PartialEq)]
enum ShapeSearch {
    Likely(usize),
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
    pub members: &'a Queue,
    pub weights: &'a [f32; 4],
    pub tries: &'a [usize; MODE_COUNT],
    pub plan: &'a Plan,
}

impl<S: Isa, const C: usize, const L: usize> Search<'_, S, C, L> {
    pub fn run(&self, ledger: &mut Ledger, blocks: &mut [[u8; 16]]) {
        if self.members.len() == 0 {
            return;
        }
        let plan = self.plan;
        ledger.reset(self.members.len(), self.tries.iter().sum(), !plan.finals.is_empty());
        self.predict(ledger);
        let favourites = Round { factor: 1.0, gain: 0.0, depth: plan.first };
        self.run_round(Stage::Favourites, &favourites, ledger, blocks);
        if let Some(round) = &plan.runners_up {
            self.run_round(Stage::RunnersUp, round, ledger, blocks);
        }
        for round in plan.finals {
            self.run_round(Stage::Finals, round, ledger, blocks);
        }
    }

    fn predict(&self, ledger: &mut Ledger) {
        let Thresholds { likely_shape, few_shapes, few_count, two_subsets, three_subsets } =
            self.plan.thresholds;
        self.predict_whole(ledger);
        self.predict_shapes(ShapeSearch::Likely(1), likely_shape..few_shapes, ledger);
        self.predict_shapes(ShapeSearch::Likely(few_count), few_shapes..two_subsets, ledger);
        self.predict_shapes(ShapeSearch::AllOfTwo, two_subsets..f32::MAX, ledger);
        self.predict_shapes(ShapeSearch::AllOfThree, three_subsets..f32::MAX, ledger);
    }

    fn predict_whole(&self, ledger: &mut Ledger) {
        let (simd, scales) = (self.simd, each!(|c| self.weights[c].sqrt()));
        vectorised!(simd, {
            let mut pixels = [[Int::splat(simd, 0); 16]; C];
            let mut lists = Shortlists::new(simd, self.tries);
            for (batch, members) in self.members.batches::<S>().enumerate() {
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
            if errors.is_empty() {
                return;
            }
            let mut lists = Shortlists::new(simd, self.tries);
            let places = lists.places(if search == ShapeSearch::AllOfThree { 3 } else { 2 });
            if places.is_empty() {
                return;
            }
            let (low, high) = (Real::splat(simd, errors.start), Real::splat(simd, errors.end));
            let (least, _) = ledger.least_predicted.as_chunks::<MAX_LANES>();
            ledger.queue.fill::<S>(
                self.members.len(),
                #[inline(always)]
                |group, lane| {
                    let least = Real::load(simd, &least[group][lane..]);
                    low.not_above_bits(least) & !high.not_above_bits(least)
                },
            );
            if ledger.queue.len() == 0 {
                return;
            }
            let mut pixels = [[Int::splat(simd, 0); 16]; C];
            let mut room = None;
            for queued in ledger.queue.batches::<S>() {
                self.gather(queued, &mut pixels);
                let predictor = Predictor { simd, pixels: &pixels, scales };
                match search {
                    ShapeSearch::Likely(count) => predictor.list_likely_shapes(count, &mut lists),
                    ShapeSearch::AllOfTwo => predictor.list_all_shapes::<2>(&mut room, &mut lists),
                    ShapeSearch::AllOfThree if const { C == 3 } => {
                        predictor.list_all_shapes::<3>(&mut room, &mut lists)
                    }
                    ShapeSearch::AllOfThree => unreachable!("three subsets cannot hold alpha"),
                }
                for place in places.clone() {
                    let predicted = &mut ledger.predicted[place * ledger.stride..][..ledger.stride];
                    let least_predicted = &mut ledger.least_predicted[..ledger.stride];
                    let keys = lists.keys[place].to_array();
                    for lane in 0..lane_count::<S>() {
                        let (block, key) = (queued[lane], keys[lane]);
                        let least = &mut least_predicted[usize::from(block)];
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
        let errors_wanted = plan.runners_up.is_some() || !plan.finals.is_empty();
        vectorised!(simd, {
            // Slices of one known length need one bounds check between them.
            let (len, row) = (self.members.len(), place * *stride);
            let members = &self.members.padded::<S>()[..len];
            let keys = if stage == Stage::Finals { &measured[row..] } else { &predicted[row..] };
            let bars =
                if stage == Stage::Favourites { &*least_predicted } else { &*least_measured };
            let [keys, bars] =
                [keys, bars].map(|errors| errors[..*stride].as_chunks::<MAX_LANES>().0);
            let Round { factor, gain, .. } = *round;
            queue.fill::<S>(
                len,
                #[inline(always)]
                |group, lane| {
                    (Real::load(simd, &keys[group][lane..]) * factor + gain)
                        .not_above_bits(Real::load(simd, &bars[group][lane..]))
                },
            );
            if queue.len() == 0 {
                return;
            }

            let (predicted, measured) = (&mut predicted[row..][..len], &mut measured[row..][..len]);
            let least_measured = &mut least_measured[..len];
            let mut pixels = [[Int::splat(simd, 0); 16]; C];
            let mut encoded: Blocks = [[0; 16]; MAX_LANES];
            let (mut variants, mut in_tile) = ([0; MAX_LANES], [0; MAX_LANES]);
            for queued in queue.batches::<S>() {
                let keys = if stage == Stage::Finals { &*measured } else { &*predicted };
                for lane in 0..lane_count::<S>() {
                    let block = usize::from(queued[lane]);
                    variants[lane] = (keys[block].to_bits() & Real::<S>::TAG_BITS) as i32;
                    in_tile[lane] = members[block];
                }
                self.tile.gather(simd, &in_tile, &mut pixels);
                let (pixels, variants, depth) = (&pixels, &variants, &round.depth);
                let candidates =
                    Candidates { simd, pixels, weights, mode, variants, depth, errors_wanted };
                let errors = Self::encode(&candidates, &mut encoded);
                let (keys, errors) = (
                    (errors + 1e-6).tagged(Int::load(simd, variants)).to_array(),
                    errors.to_array(),
                );
                for lane in 0..lane_count::<S>() {
                    let (block, kept) = (usize::from(queued[lane]), usize::from(in_tile[lane]));
                    if !errors_wanted {
                        blocks[kept] = encoded[lane];
                        continue;
                    }
                    (predicted[block], measured[block]) = (f32::INFINITY, keys[lane]);
                    let (error, least) = (errors[lane], least_measured[block]);
                    let better = error < least;
                    least_measured[block] = if better { error } else { least };
                    blocks[kept] = *select_unpredictable(better, &encoded[lane], &blocks[kept]);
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

    #[inline(always)]
    fn gather(&self, queued: &[u16], pixels: &mut [Channel<S>; C]) {
        let members = self.members.padded::<S>();
        let in_tile: [_; MAX_LANES] =
            each!(|lane| members[usize::from(queued[lane % lane_count::<S>()])]);
        self.tile.gather(self.simd, &in_tile, pixels);
    }
}

impl Ledger {
    /// `measured` keeps what it held, unless it will be read.
    fn reset(&mut self, blocks: usize, places: usize, reads_measured: bool) {
        self.stride = blocks.next_multiple_of(MAX_LANES);
        if reads_measured {
            self.measured.clear();
        }
        self.predicted.clear();
        self.least_measured.clear();
        for (errors, rows) in [
            (&mut self.predicted, places),
            (&mut self.measured, places),
            (&mut self.least_predicted, 1),
            (&mut self.least_measured, 1),
        ] {
            errors.resize(errors.len().max(rows * self.stride), f32::INFINITY);
        }
    }
}
