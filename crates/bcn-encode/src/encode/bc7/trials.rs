//! Encodes the candidates that may beat each block's best, and keeps the better result.
//!
//! The lanes of a vector must share a mode. So a round goes mode by mode: it queues the blocks whose
//! candidate in that mode passes the bar, and encodes the queue in full batches.

use std::hint::select_unpredictable;

use lysa_lanes::{Int, Isa, MAX_LANES, Real, each, lane_count, vectorised};

use super::candidate::{Blocks, Candidates};
use super::ledger::Ledger;
use super::members::Members;
use super::modes::Mode;
use super::plan::Round;

/// The greatest error of a block in `Stage::Smooth`: just under one level for each value.
const SMOOTH_ERROR: f32 = 40.0;

/// Which candidates a round takes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// By predicted error, against the least predicted one.
    Favourites,
    /// By predicted error, against the least measured one.
    RunnersUp,
    /// As `Finals`, but mode 6 alone, and only where the least error is small and not zero.
    Smooth,
    /// By measured error, against the least measured one.
    Finals,
}

/// One round for blocks with `C` channels that matter. `L` is `C - 1`.
pub(super) struct Trials<'a, S: Isa, const C: usize, const L: usize> {
    pub members: &'a Members<'a, S>,
    pub stage: Stage,
    pub round: &'a Round,
    /// False where no other round follows, so that nothing need be measured.
    pub errors_wanted: bool,
}

impl<S: Isa, const C: usize, const L: usize> Trials<'_, S, C, L> {
    /// Tries every mode's first variant before any mode's second, so that the bar rises early.
    pub fn run(&self, ledger: &mut Ledger, blocks: &mut [[u8; 16]]) {
        let tries = *self.members.tries;
        let ranks =
            if self.stage == Stage::Favourites { 1 } else { tries.into_iter().max().unwrap_or(0) };
        for rank in 0..ranks {
            let mut first_place = 0;
            for (mode, tries) in Mode::ALL.into_iter().zip(tries) {
                if rank < tries && (self.stage != Stage::Smooth || mode == Mode::OneLine) {
                    self.run_place(mode, (first_place + rank) * ledger.stride, ledger, blocks);
                }
                first_place += tries;
            }
        }
    }

    /// `row` is where the ledger keeps the errors of one place in the shortlists.
    fn run_place(&self, mode: Mode, row: usize, ledger: &mut Ledger, blocks: &mut [[u8; 16]]) {
        vectorised!(self.members.simd, {
            self.queue_contenders(row, ledger);
            if !ledger.queue.is_empty() {
                self.encode_queue(mode, row, ledger, blocks);
            }
        });
    }

    #[inline(always)]
    fn queue_contenders(&self, row: usize, ledger: &mut Ledger) {
        let Ledger { stride, predicted, measured, least_predicted, least_measured, queue } = ledger;
        let (simd, Round { factor, gain, .. }) = (self.members.simd, *self.round);
        let (keys, bars) = match self.stage {
            Stage::Favourites => (&predicted[row..], &least_predicted[..]),
            Stage::RunnersUp => (&predicted[row..], &least_measured[..]),
            Stage::Smooth | Stage::Finals => (&measured[row..], &least_measured[..]),
        };
        let [keys, bars] = [keys, bars].map(|errors| errors[..*stride].as_chunks::<MAX_LANES>().0);
        queue.fill::<S>(
            self.members.numbers.len(),
            #[inline(always)]
            |group, lane| {
                let bar = Real::load(simd, &bars[group][lane..]);
                let passing =
                    (Real::load(simd, &keys[group][lane..]) * factor + gain).not_above_bits(bar);
                if self.stage != Stage::Smooth {
                    return passing;
                }
                let [exact, smooth] =
                    each!(|i| bar.not_above_bits(Real::splat(simd, [0.0, SMOOTH_ERROR][i])));
                passing & smooth & !exact
            },
        );
    }

    #[inline(always)]
    fn encode_queue(&self, mode: Mode, row: usize, ledger: &mut Ledger, blocks: &mut [[u8; 16]]) {
        let Self { stage, round, errors_wanted, .. } = *self;
        let Members { simd, tile, numbers, weights, .. } = *self.members;
        // Slices of one known length need one bounds check between them.
        let len = numbers.len();
        let numbers = &numbers.padded::<S>()[..len];
        let predicted = &mut ledger.predicted[row..][..len];
        let measured = &mut ledger.measured[row..][..len];
        let least_measured = &mut ledger.least_measured[..len];

        let mut pixels = [[Int::splat(simd, 0); 16]; C];
        let mut encoded: Blocks = [[0; 16]; MAX_LANES];
        let (mut variants, mut in_tile) = ([0; MAX_LANES], [0; MAX_LANES]);
        for queued in ledger.queue.batches::<S>() {
            let keys = match stage {
                Stage::Favourites | Stage::RunnersUp => &*predicted,
                Stage::Smooth | Stage::Finals => &*measured,
            };
            for lane in 0..lane_count::<S>() {
                let block = usize::from(queued[lane]);
                variants[lane] = (keys[block].to_bits() & Real::<S>::TAG_BITS) as i32;
                in_tile[lane] = numbers[block];
            }
            tile.gather(simd, &in_tile, &mut pixels);
            let (pixels, variants, depth) = (&pixels, &variants, &round.depth);
            let candidates =
                Candidates { simd, pixels, weights, mode, variants, depth, errors_wanted };
            let errors = Self::encode(&candidates, &mut encoded);
            let keys = (errors + 1e-6).tagged(Int::load(simd, variants)).to_array();
            let errors = errors.to_array();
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
}
