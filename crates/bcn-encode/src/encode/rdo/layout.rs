//! What the search needs to know of a format.

use lysa_lanes::{Isa, each};

use super::fit::Fit;
use super::prices::Prices;
use super::vectors::{Colour, Pixels, Plane, ROUNDER, planes};

/// A block's bytes, the first in the lowest bits.
pub(super) type Block = u128;

/// A kind of block that can hold one line: some bytes of ends, then some bytes of indices.
pub(super) trait Layout {
    const BYTES: usize;
    const END_BYTES: usize;
    const END_MASK: Block = (1 << (8 * Self::END_BYTES)) - 1;
    const CHANNELS: usize;
    /// Whether the order of the ends selects a mode, so that indices fit only one way round.
    const ORDERED: bool;
    /// The steps between the positions on a line.
    const STEPS: f32;
    /// A block that costs less than this is seldom beaten by a fresh line.
    const FRESH_BITS: f32;

    /// How often a byte is expected among the literals, before any has been seen.
    fn expected_count(byte: u8) -> f32;

    fn is_line(block: Block) -> bool;

    /// `None` for a block in any other mode.
    fn ends<S: Isa>(simd: S, block: Block) -> Option<[Colour<S>; 2]>;

    /// Where the indices put each pixel, from 0 at the first end to 1 at the second.
    fn positions<S: Isa>(simd: S, block: Block) -> Plane<S>;

    /// The RGBA pixels of a block in another mode, or `None` if it has holes.
    fn decode_other(block: Block) -> Option<[u8; 64]>;

    /// Whether a line along `span`, with its first pixel at `first`, must be stored the other way.
    fn is_reversed<S: Isa>(span: Colour<S>, first: f32) -> bool;

    /// A block to which indices and then ends can be added, if its second end is near `second`.
    #[inline(always)]
    fn blank<S: Isa>(_second: Colour<S>) -> Block {
        0
    }

    /// Replaces the ends.
    fn with_ends<S: Isa>(block: Block, fit: &Fit<S>) -> Block;

    /// Replaces the indices. Missing a position by `d` costs as much as `(d * stiffness)²` bits.
    fn with_indices<S: Isa>(
        block: Block,
        positions: Plane<S>,
        stiffness: f32,
        prices: &Prices,
    ) -> Block;

    /// `None` if the block has holes.
    #[inline(always)]
    fn decode<S: Isa>(simd: S, block: Block) -> Option<Pixels<S>> {
        let Some([first, second]) = Self::ends(simd, block) else {
            return Some(planes(simd, &Self::decode_other(block)?, 0));
        };
        // The small addition makes halves round up.
        let (start, span) = (first + 1.0 / 256.0, second - first);
        let positions = Self::positions(simd, block);
        Some(each!(|c| positions * span[c] + start[c] + ROUNDER - ROUNDER))
    }
}
