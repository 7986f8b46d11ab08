//! The channel block of BC3, BC4 and BC5. Its line is the mode with eight values.

use fearless_simd::{i32x8, i32x16, prelude::*};
use lysa_lanes::{Isa, each};

use super::fit::Fit;
use super::layout::{Block, Layout};
use super::prices::Prices;
use super::vectors::{Colour, Plane, ROUNDER};

pub(super) struct Bc4;

impl Layout for Bc4 {
    const BYTES: usize = 8;
    const END_BYTES: usize = 2;
    const CHANNELS: usize = 1;
    const ORDERED: bool = true;
    const STEPS: f32 = 7.0;
    const FRESH_BITS: f32 = 30.0;

    fn expected_count(_: u8) -> f32 {
        2.0
    }

    #[inline(always)]
    fn is_line(block: Block) -> bool {
        block as u8 > (block >> 8) as u8
    }

    #[inline(always)]
    fn ends<S: Isa>(simd: S, block: Block) -> Option<[Colour<S>; 2]> {
        let ends = [block as u8, (block >> 8) as u8];
        if !Self::is_line(block) {
            return None;
        }
        Some(each!(|end| Colour::load_array(simd, [ends[end].into(), 0.0, 0.0, 0.0])))
    }

    #[inline(always)]
    fn positions<S: Isa>(simd: S, block: Block) -> Plane<S> {
        let shifts = i32x8::load_array(simd, each!(|i| 3 * i as i32));
        let [top, bottom] =
            each!(|h| i32x8::splat(simd, (block >> (16 + 24 * h)) as i32) >> shifts);
        let sevenths = (i32x16::splat(simd, 0x6543_2170) >> ((top.combine(bottom) & 7) << 2)) & 7;
        sevenths.to_float::<Plane<S>>() * (1.0 / 7.0)
    }

    fn decode_other(block: Block) -> Option<[u8; 64]> {
        let mut values = [0; 16];
        bcdec_rs::bc4(&block.to_le_bytes(), &mut values, 4, false);
        Some(each!(|i| values[i / 4]))
    }

    #[inline(always)]
    fn is_reversed<S: Isa>(span: Colour<S>, _: f32) -> bool {
        span[0] > 0.0
    }

    #[inline(always)]
    fn with_ends<S: Isa>(block: Block, fit: &Fit<S>) -> Block {
        let [[first, ..], [second, ..]] = fit.round([1.0; 4], [255.0; 4], [0.0; 2]);
        let first = first.max(1);
        block & !Self::END_MASK | Block::from(first | second.min(first - 1) << 8)
    }

    /// These indices straddle bytes, so they are not priced: each takes the nearest position.
    #[inline(always)]
    fn with_indices<S: Isa>(block: Block, positions: Plane<S>, _: f32, _: &Prices) -> Block {
        let sevenths: i32x16<S> = (positions.max(0.0).min(1.0) * 7.0 + ROUNDER - ROUNDER).to_int();
        let indices = (i32x16::splat(positions.token(), 0x1765_4320) >> (sevenths << 2)) & 7;
        let packed =
            indices.to_array().iter().rev().fold(0, |bits, &index| bits << 3 | index as u64);
        block & Self::END_MASK | Block::from(packed) << 16
    }
}
