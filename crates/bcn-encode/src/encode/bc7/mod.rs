//! BC7. Each block's error is predicted in every mode, the block is queued for the modes that
//! promise most, and each queue is encoded on full vectors. Blocks that still have much to gain
//! are queued again, for further modes and for a deeper fit.

mod all_shapes;
mod candidate;
mod costs;
mod flat;
mod likely_shapes;
mod modes;
mod predict;
mod queue;
mod search;
mod shapes;
mod shortlists;

use super::Settings;
use super::isa::Isa;
use super::lanes::{MAX_LANES, lane_count};
use super::line::Depth;
use super::tile::Tile;
use modes::MODE_COUNT;
use queue::Queue;
use search::{Ledger, Search};

/// The least predicted errors at which a block is worth each search for shapes, in rising order.
#[derive(Clone, Copy)]
pub(super) struct Thresholds {
    /// One two-subset shape, by how far apart its subsets' means lie.
    pub likely_shape: f32,
    /// The first `few_count` shapes by that measure instead.
    pub few_shapes: f32,
    pub few_count: usize,
    /// Every two-subset shape instead, by its predicted error.
    pub two_subsets: f32,
    /// Every three-subset shape as well.
    pub three_subsets: f32,
}

/// A pass over the candidates whose error, times `factor` plus `gain`, is within the block's best.
#[derive(Clone, Copy)]
pub(super) struct Round {
    pub factor: f32,
    pub gain: f32,
    pub depth: Depth,
}

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub thresholds: Thresholds,
    /// The fit of the candidate with the least predicted error.
    pub first: Depth,
    /// Further candidates, by their predicted error.
    pub runners_up: Option<Round>,
    /// Deeper fits, by the candidates' measured error.
    pub finals: &'static [Round],
}

#[derive(Clone, Copy)]
pub(super) struct Bc7Effort {
    /// How many variants of each mode are candidates, in the order of `Mode::ALL`.
    pub opaque_tries: [usize; MODE_COUNT],
    pub translucent_tries: [usize; MODE_COUNT],
    pub plan: Plan,
}

/// Buffers that serve tile after tile.
#[derive(Default)]
pub(super) struct Scratch {
    opaque: Queue,
    translucent: Queue,
    /// A bit for each translucent block, batch by batch.
    translucent_bits: Vec<u64>,
    ledger: Ledger,
}

pub(super) fn encode<S: Isa>(
    simd: S,
    settings: &Settings,
    tile: &Tile,
    scratch: &mut Scratch,
    blocks: &mut [u8],
) {
    let (blocks, _) = blocks.as_chunks_mut();
    vectorised!(simd, scratch.sort_blocks(simd, tile, blocks));
    let Scratch { opaque, translucent, ledger, .. } = scratch;
    let (weights, Bc7Effort { opaque_tries, translucent_tries, plan }) =
        (&settings.weights, &settings.effort.bc7);
    Search::<S, 3, 2> { simd, tile, members: opaque, weights, tries: opaque_tries, plan }
        .run(ledger, blocks);
    Search::<S, 4, 3> { simd, tile, members: translucent, weights, tries: translucent_tries, plan }
        .run(ledger, blocks);
}

impl Scratch {
    /// Encodes the flat blocks and lists the others.
    #[inline(always)]
    fn sort_blocks<S: Isa>(&mut self, simd: S, tile: &Tile, blocks: &mut [[u8; 16]]) {
        let Self { opaque, translucent, translucent_bits, .. } = self;
        translucent_bits.clear();
        opaque.fill::<S>(
            tile.len(),
            #[inline(always)]
            |group, lane| {
                let first = group * MAX_LANES + lane;
                let [flat, opaque] = tile.flat_and_opaque(simd, first);
                for lane in set_bits(flat) {
                    blocks[first + lane] = flat::encode(tile.first_pixel(first + lane));
                }
                translucent_bits.push((flat | opaque) ^ ((1 << lane_count::<S>()) - 1));
                !flat & opaque
            },
        );
        translucent.fill::<S>(tile.len(), |group, lane| {
            translucent_bits[(group * MAX_LANES + lane) / lane_count::<S>()]
        });
    }
}

/// The numbers of the bits that are set.
#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        bit
    })
}
