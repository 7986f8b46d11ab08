//! The colour block of BC1, BC2 and BC3. Its line is the mode with four colours.

use fearless_simd::{i16x16, i32x4, i32x16, prelude::*};
use lysa_lanes::{Isa, each};

use super::fit::Fit;
use super::layout::{Block, Layout};
use super::prices::{Prices, Ruler};
use super::vectors::{Colour, Plane, ROUNDER};

pub(super) struct Bc1;

const LAST_CODES: [f32; 4] = [31.0, 63.0, 31.0, 0.0];
const STEP: [f32; 4] = [255.0 / 31.0, 255.0 / 63.0, 255.0 / 31.0, 1.0];
const POSITIONS: [f32; 4] = [0.0, 1.0, 1.0 / 3.0, 2.0 / 3.0];

impl Layout for Bc1 {
    const BYTES: usize = 8;
    const END_BYTES: usize = 4;
    const CHANNELS: usize = 3;
    const ORDERED: bool = true;
    const STEPS: f32 = 3.0;
    const FRESH_BITS: f32 = 40.0;

    fn expected_count(byte: u8) -> f32 {
        // Rows in which few neighbours differ.
        let changes = (0..3).filter(|x| (byte ^ byte >> 2) >> (2 * x) & 3 != 0).count();
        [12.0, 3.0, 1.5, 1.0][changes]
    }

    #[inline(always)]
    fn is_line(block: Block) -> bool {
        block as u16 > (block >> 16) as u16
    }

    #[inline(always)]
    fn ends<S: Isa>(simd: S, block: Block) -> Option<[Colour<S>; 2]> {
        let colours = [block as u16, (block >> 16) as u16];
        if !Self::is_line(block) {
            return None;
        }
        let masks = i32x4::load_array(simd, [0xF800, 0x07E0, 0x001F, 0]);
        let steps = Colour::load_array(simd, [STEP[0] / 2048.0, STEP[1] / 32.0, STEP[2], 0.0]);
        Some(each!(|end| {
            (masks & i32::from(colours[end])).to_float::<Colour<S>>() * steps + ROUNDER - ROUNDER
        }))
    }

    #[inline(always)]
    fn positions<S: Isa>(simd: S, block: Block) -> Plane<S> {
        let shifts = i32x16::load_array(simd, each!(|i| 2 * i as i32));
        let indices = i32x16::splat(simd, (block >> 32) as i32) >> shifts;
        let thirds = (i32x16::splat(simd, 0b10_01_11_00) >> ((indices & 3) << 1)) & 3;
        thirds.to_float::<Plane<S>>() * (1.0 / 3.0)
    }

    fn decode_other(block: Block) -> Option<[u8; 64]> {
        let (indices, mut rgba) = ((block >> 32) as u32, [0; 64]);
        (indices & indices >> 1 & 0x5555_5555 == 0).then(|| {
            bcdec_rs::bc1(&block.to_le_bytes(), &mut rgba, 16);
            rgba
        })
    }

    #[inline(always)]
    fn is_reversed<S: Isa>(span: Colour<S>, _: f32) -> bool {
        // Red decides the order, unless both ends are likely to round to the same red.
        let leading = if span[0].abs() > 4.0 { span[0] } else { span[0] + span[1] + span[2] / 4.0 };
        leading > 0.0
    }

    #[inline(always)]
    fn with_ends<S: Isa>(block: Block, fit: &Fit<S>) -> Block {
        let codes = fit.round(STEP, LAST_CODES, [0.0; 2]);
        let [first, second] = each!(|end| codes[end][0] << 11 | codes[end][1] << 5 | codes[end][2]);
        // BC1 and BC3 read any other order differently.
        let first = first.max(1);
        block & !Self::END_MASK | Block::from(first | second.min(first - 1) << 16)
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
        let [left, right]: [i16x16<S>; 2] = each!(|side| {
            ruler.measure(Plane::load_array(simd, each!(|n| POSITIONS[n >> (2 * side) & 3])))
        });
        let indices = prices.cheapest_bytes(each!(|row| each!(|half| {
            let pixel = 4 * row + 2 * half;
            Ruler::miss(left, wanted[pixel]) + Ruler::miss(right, wanted[pixel + 1])
        })));
        block & Self::END_MASK | Block::from(indices) << 32
    }
}
