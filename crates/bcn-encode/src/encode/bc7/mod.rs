//! BC7. Each block's error is predicted in every mode, the block is queued for the modes that
//! promise most, and each queue is encoded on full vectors. Blocks that still have much to gain
//! are queued again, for further modes and for a deeper fit.

mod candidate;
mod costs;
mod flat;
mod modes;
mod predict;
mod search;
mod shapes;

use super::Settings;
use super::isa::Isa;
use super::line::Depth;
use super::tile::Tile;
use modes::MODE_COUNT;

use search::{Ledger, Search};

/// The least predicted errors at which a block is worth each search for shapes, in rising order.
#[derive(Clone, Copy)]
pub(super) struct Thresholds {
    /// One two-subset shape, by how far apart its subsets' means lie.
    pub likely_shape: f32,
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
    /// Candidates that come out above this are passed over. A deeper fit helps smooth blocks most,
    /// where rounding is most of the error.
    pub ceiling: f32,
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
    opaque: Vec<u16>,
    translucent: Vec<u16>,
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
    vectorised!(simd, scratch.sort_blocks(tile, blocks));
    let Scratch { opaque, translucent, ledger } = scratch;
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
    fn sort_blocks(&mut self, tile: &Tile, blocks: &mut [[u8; 16]]) {
        const ALPHAS: u64 = 0xFF00_0000_FF00_0000;
        self.opaque.clear();
        self.translucent.clear();
        for (index, block) in blocks[..tile.len()].iter_mut().enumerate() {
            let rows = tile.block(index);
            let colour = each!(|c| rows[0][c]);
            let (pairs, _) = rows.as_flattened().as_chunks();
            let (mut in_all, mut in_any) = (u64::MAX, 0);
            for &pair in pairs {
                in_all &= u64::from_le_bytes(pair);
                in_any |= u64::from_le_bytes(pair);
            }
            if in_all == in_any.rotate_left(32) {
                *block = flat::encode(colour);
            } else if in_all & ALPHAS == ALPHAS {
                self.opaque.push(index as u16);
            } else {
                self.translucent.push(index as u16);
            }
        }
    }
}
