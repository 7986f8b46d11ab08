//! Sorts a tile's blocks: flat ones need no search, and opaque ones have a channel less to fit.

use lysa_lanes::{Isa, MAX_LANES, Queue, lane_count, set_bits, vectorised};

use super::flat;
use super::ledger::Ledger;
use super::members::Members;
use super::plan::Bc7Effort;
use super::search::search;
use crate::encode::tile::Tile;

/// Buffers that serve tile after tile.
#[derive(Default)]
pub(in crate::encode) struct Scratch {
    opaque: Queue,
    translucent: Queue,
    /// A bit for each translucent block, batch by batch.
    translucent_bits: Vec<u64>,
    ledger: Ledger,
}

pub(in crate::encode) fn encode<S: Isa>(
    simd: S,
    effort: &Bc7Effort,
    weights: &[f32; 4],
    tile: &Tile,
    scratch: &mut Scratch,
    blocks: &mut [u8],
) {
    let (blocks, _) = blocks.as_chunks_mut();
    vectorised!(simd, scratch.sort_blocks(simd, tile, blocks));
    let Scratch { opaque, translucent, ledger, .. } = scratch;
    let Bc7Effort { opaque_tries, translucent_tries, plan } = effort;
    let members = Members { simd, tile, numbers: opaque, weights, tries: opaque_tries };
    search::<S, 3, 2>(&members, plan, ledger, blocks);
    let members = Members { numbers: translucent, tries: translucent_tries, ..members };
    search::<S, 4, 3>(&members, plan, ledger, blocks);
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
