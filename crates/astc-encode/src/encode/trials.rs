//! Encodes, for each block, its most promising candidate in one structure, and keeps what is better.

use lysa_lanes::{Int, Isa, MAX_LANES, Real, lane_count, set_bits, vectorised};

use super::batch::{Batch, Division};
use super::effort::Round;
use super::fit::{Fit, Room};
use super::layouts::{LaneLayouts, Structure};
use super::ledger::{Choice, Ledger, MOST_PLACES, NEVER, fill_last_batch};
use super::pack::Fitted;
use super::tables::Tables;
use super::tile::Members;

/// Which candidates a pass takes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// By predicted error, against the least predicted one.
    Favourites,
    /// By predicted error, against the least measured one.
    RunnersUp,
    /// By measured error, against the least measured one.
    Finals,
}

pub(super) struct Trials<'a, S: Isa> {
    pub simd: S,
    pub tables: &'a Tables,
    pub members: &'a Members<'a>,
    pub stage: Stage,
    pub round: &'a Round,
}

/// A queued block, and where the ledger keeps its candidate.
#[derive(Clone, Copy)]
struct Entry {
    block: u16,
    place: u16,
    choice: Choice,
}

impl<S: Isa> Trials<'_, S> {
    pub fn run<const C: usize, const N: usize, const P: usize>(
        &self,
        ledger: &mut Ledger,
        blocks: &mut [[u8; 16]],
    ) {
        let queue = self.queue_contenders(Structure::of(N, P), C, ledger);
        if queue.is_empty() {
            return;
        }
        let Self { simd, tables, members, round, .. } = *self;
        vectorised!(simd, {
            let all_layouts = &tables.layouts(Structure::of(N, P), C).all;
            let patterns = (N > 1).then(|| tables.patterns(N));
            let (mut batch, mut division) =
                (Batch::new(simd, tables.texels()), Division::<S, C, N, P>::new(simd));
            let (mut room, mut fitted) = (Room::new(simd), Fitted::<N, P>::new());
            let candidates = &mut ledger.candidates[Structure::of(N, P) as usize];
            let mut chosen = [&all_layouts[0]; MAX_LANES];
            let (mut queued, mut variants) = ([0; MAX_LANES], [0; MAX_LANES]);
            for entries in queue.chunks_exact(lane_count::<S>()) {
                for lane in 0..lane_count::<S>() {
                    let Entry { block, choice, .. } = entries[lane];
                    chosen[lane] = &all_layouts[usize::from(choice.layout)];
                    (queued[lane], variants[lane]) = (block, choice.variant.into());
                }
                batch.load(members, &queued);
                division.divide(&batch, Int::load(simd, &variants), patterns);
                let layouts = &LaneLayouts::gather(simd, &chosen);
                let fit = Fit { tables, batch: &batch, division: &division, layouts };
                let (colours, errors) = fit.solve(&round.depth, &mut room);
                fitted.store(&colours, &room.best.grid, tables.texels());

                let errors = errors.to_array();
                for lane in 0..lane_count::<S>() {
                    let (Entry { block, place, choice }, error) = (entries[lane], errors[lane]);
                    let (block, at) = (
                        usize::from(block),
                        usize::from(place) * ledger.stride + usize::from(block),
                    );
                    let key = f32::from_bits(
                        (error + 0.01).to_bits() & !(MOST_PLACES as u32 - 1) | u32::from(place),
                    );
                    candidates.predicted[at] = NEVER;
                    candidates.measured[at] = if self.stage == Stage::Finals { NEVER } else { key };
                    if error < ledger.least_measured[block] {
                        ledger.least_measured[block] = error;
                        blocks[usize::from(members.numbers[block])] =
                            fitted.pack::<S>(lane, &chosen[lane].packing, choice.variant, patterns);
                    }
                }
            }
        });
    }

    /// Blocks with full grids come first, so that most batches can skip the work for coarse ones.
    fn queue_contenders(
        &self,
        structure: Structure,
        channels: usize,
        ledger: &Ledger,
    ) -> Vec<Entry> {
        let (simd, count) = (self.simd, self.members.numbers.len());
        let candidates = &ledger.candidates[structure as usize];
        let layouts = &self.tables.layouts(structure, channels).all;
        let (keys, bars) = match self.stage {
            Stage::Favourites => (&candidates.predicted, &ledger.least_predicted),
            Stage::RunnersUp => (&candidates.predicted, &ledger.least_measured),
            Stage::Finals => (&candidates.measured, &ledger.least_measured),
        };
        if keys.is_empty() {
            return Vec::new();
        }
        let mut queues = [Vec::with_capacity(count + MAX_LANES), Vec::with_capacity(count)];
        let gain = self.round.gain * self.tables.texels() as f32;
        vectorised!(simd, {
            for first in (0..count).step_by(lane_count::<S>()) {
                let mut least = Real::splat(simd, NEVER);
                for row in keys.chunks_exact(ledger.stride) {
                    least = least.min(Real::load(simd, &row[first..]));
                }
                let bar = Real::load(simd, &bars[first..]).at_most(NEVER / 16.0);
                let (chosen, least) =
                    ((least * self.round.factor + gain).not_above_bits(bar), least.to_array());
                for lane in set_bits(chosen) {
                    let (block, place) =
                        (first + lane, least[lane].to_bits() as usize % MOST_PLACES);
                    let choice = candidates.choices[place * ledger.stride + block];
                    let is_coarse =
                        !layouts[usize::from(choice.layout)].has_full_grid(self.tables.side);
                    queues[usize::from(is_coarse)].push(Entry {
                        block: block as u16,
                        place: place as u16,
                        choice,
                    });
                }
            }
        });
        let [mut queue, coarse] = queues;
        queue.extend(coarse);
        fill_last_batch::<S, _>(&mut queue);
        queue
    }
}
