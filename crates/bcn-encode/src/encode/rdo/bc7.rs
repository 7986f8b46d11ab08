//! BC7. Its line is mode 6, whose ends fill the first eight bytes, but for one parity bit.

use fearless_simd::{i32x8, prelude::*};
use lysa_lanes::{Isa, each};

use super::fit::Fit;
use super::layout::{Block, Layout};
use super::prices::{Prices, Ruler};
use super::vectors::{Colour, Plane, ROUNDER};

pub(super) struct Bc7;

const MODE_6: u64 = 1 << 6;
/// The second end's lowest bit, which lies among the indices.
const SECOND_PARITY: Block = 1 << 64;

/// The position of an index.
#[inline(always)]
fn position<S: Isa>(indices: Plane<S>) -> Plane<S> {
    (indices * (64.0 / 15.0) + ROUNDER - ROUNDER) * (1.0 / 64.0)
}

/// An end's channels share their lowest bit, and alpha needs it to reach 0 or 255.
#[inline(always)]
fn is_odd<S: Isa>(end: Colour<S>) -> bool {
    end[3] > 127.0
}

impl Layout for Bc7 {
    const BYTES: usize = 16;
    const END_BYTES: usize = 8;
    const CHANNELS: usize = 4;
    const ORDERED: bool = false;
    const STEPS: f32 = 15.0;
    const FRESH_BITS: f32 = 72.0;

    /// Favours four of the sixteen indices, and then three between them. Blocks that need no more
    /// keep to those, which makes them cheaper still.
    fn expected_count(byte: u8) -> f32 {
        let share = |index: u8| match index {
            0 | 5 | 10 | 15 => 2.5,
            2 | 7 | 12 => 1.5,
            _ => 0.3,
        };
        share(byte & 15) * share(byte >> 4) + 0.5
    }

    #[inline(always)]
    fn is_line(block: Block) -> bool {
        block as u64 & 0x7F == MODE_6
    }

    #[inline(always)]
    fn ends<S: Isa>(simd: S, block: Block) -> Option<[Colour<S>; 2]> {
        let bits = block as u64;
        if !Self::is_line(block) {
            return None;
        }
        let words = [(bits >> 7) as i32, (bits >> 35) as i32];
        let words = i32x8::load_array(simd, each!(|i| words[i / 2 % 2]));
        let codes = words >> i32x8::load_array(simd, [0, 14, 0, 14, 7, 21, 7, 21]);
        let (first, second) = ((codes & 0x7F) << 1).split();
        let parities = (block >> 63) as i32;
        Some([(first | parities & 1).to_float(), (second | parities >> 1 & 1).to_float()])
    }

    #[inline(always)]
    fn positions<S: Isa>(simd: S, block: Block) -> Plane<S> {
        let bits = (block >> 64) as u64;
        let bits = bits & !15 | (bits & 15) >> 1;
        let shifts = i32x8::load_array(simd, each!(|i| 4 * i as i32));
        let [top, bottom] = each!(|h| i32x8::splat(simd, (bits >> (32 * h)) as i32) >> shifts);
        position((top.combine(bottom) & 15).to_float())
    }

    fn decode_other(block: Block) -> Option<[u8; 64]> {
        let mut rgba = [0; 64];
        bcdec_rs::bc7(&block.to_le_bytes(), &mut rgba, 16);
        Some(rgba)
    }

    /// The first pixel's index has no top bit.
    #[inline(always)]
    fn is_reversed<S: Isa>(_: Colour<S>, first: f32) -> bool {
        first > 0.5
    }

    #[inline(always)]
    fn blank<S: Isa>(second: Colour<S>) -> Block {
        if is_odd(second) { SECOND_PARITY } else { 0 }
    }

    #[inline(always)]
    fn with_ends<S: Isa>(block: Block, fit: &Fit<S>) -> Block {
        let parities = [is_odd(fit.ends[0]), block & SECOND_PARITY != 0];
        let [first, second] = fit.round([2.0; 4], [127.0; 4], each!(|end| parities[end].into()));
        let mut bits = MODE_6 | u64::from(parities[0]) << 63;
        for c in 0..4 {
            bits |= u64::from(first[c] | second[c] << 7) << (7 + 14 * c);
        }
        block & !Self::END_MASK | Block::from(bits)
    }

    #[inline(always)]
    fn with_indices<S: Isa>(
        block: Block,
        positions: Plane<S>,
        stiffness: f32,
        prices: &Prices,
    ) -> Block {
        let (simd, ruler) = (positions.token(), Ruler::new(stiffness, Self::STEPS));
        let wanted = ruler.measure(positions).to_array();
        let offered = ruler.measure(position(Plane::load_array(simd, each!(|n| n as f32))));
        // The first nibble is the parity bit, which must stay, and a short index.
        let parity = u64::from(block & SECOND_PARITY != 0);
        let short = ruler.measure(position(Plane::load_array(simd, each!(|n| (n / 2) as f32))));
        let [top, bottom] = each!(|half| {
            u64::from(prices.cheapest_bytes(each!(|byte| each!(|nibble| {
                let pixel = 8 * half + 2 * byte + nibble;
                Ruler::miss(if pixel == 0 { short } else { offered }, wanted[pixel])
            }))))
        });
        let indices = top | bottom << 32;
        block & Self::END_MASK | Block::from(indices & !1 | parity) << 64
    }
}
