//! The 8-byte colour block of BC1, BC2 and BC3.
//!
//! One line is fitted in RGB565, with four positions. BC1 can fit a second with three, and keeps the
//! better; the order of the ends tells a decoder which it is. In a cut-out the holes are split off as
//! a subset of their own, so that the line serves only the pixels that show.

use lysa_lanes::{Int, Isa, Mask, Real, each, vectorised};

use super::bits::Bits;
use super::line::{Arithmetic, Depth, Grid, Lines, Parity, Problem};
use super::subsets::Subsets;
use super::tile::Channel;

const FOUR_COLOURS: Grid = Grid::new([5, 6, 5, 8], Parity::Free, 3, Arithmetic::Exact).spaced(3.0);
const THREE_COLOURS: Grid = Grid::new([5, 6, 5, 8], Parity::Free, 2, Arithmetic::Exact).spaced(3.0);

/// The low bit of each of eight 2-bit indices.
const LOW_BITS: i16 = 0x5555;

#[derive(Clone, Copy)]
pub struct ColourEffort {
    pub four_colours: Depth,
    /// How to try the mode that has a midpoint in place of two thirds. Only BC1 has it.
    pub three_colours: Option<Depth>,
}

pub(super) struct ColourBlocks<'a, S: Isa> {
    pub simd: S,
    pub pixels: &'a [Channel<S>; 3],
    pub weights: [Real<S>; 3],
    pub effort: &'a ColourEffort,
}

impl<S: Isa> ColourBlocks<'_, S> {
    #[inline(always)]
    pub fn encode_opaque(&self) -> Bits<S, 4> {
        vectorised!(self.simd, {
            let ColourEffort { four_colours, three_colours } = self.effort;
            let whole = Subsets::whole(self.simd);
            let four =
                self.problem(&whole, &FOUR_COLOURS).solve(four_colours, three_colours.is_some());
            let mut bits = pack_four(&four);
            if let Some(depth) = three_colours {
                let three = self.problem(&whole, &THREE_COLOURS).solve(depth, true);
                let nothing = [Int::splat(self.simd, 0); 2];
                bits.replace_where(three.error().less(four.error()), &pack_three(&three, nothing));
            }
            bits
        })
    }

    /// Makes pixels whose alpha is below `threshold` transparent, and fits the line to the others.
    #[inline(always)]
    pub fn encode_cut_out(&self, alpha: &Channel<S>, threshold: u8) -> Bits<S, 4> {
        vectorised!(self.simd, {
            let mut bits = self.encode_opaque();
            let (threshold, three) =
                (Int::splat(self.simd, threshold.into()), Int::splat(self.simd, 3));
            let holes: [Mask<S>; 16] = each!(|i| alpha[i].less(threshold));
            let hole_bits = index_words(&each!(|i| holes[i].keep(three)));
            let has_holes = !(hole_bits[0] | hole_bits[1]).equals(0);
            if has_holes.any() {
                let subsets = Subsets::split_off(&holes);
                let lines =
                    self.problem(&subsets, &THREE_COLOURS).solve(&self.effort.four_colours, false);
                bits.replace_where(has_holes, &pack_three(&lines, hole_bits));
            }
            bits
        })
    }

    #[inline(always)]
    fn problem<'a, const N: usize>(
        &'a self,
        subsets: &'a Subsets<S, N>,
        grid: &'a Grid,
    ) -> Problem<'a, S, N, 3> {
        Problem { simd: self.simd, pixels: self.pixels, subsets, weights: self.weights, grid }
    }
}

#[inline(always)]
fn index_words<S: Isa>(indices: &Channel<S>) -> [Int<S>; 2] {
    each!(|half| {
        let mut word = indices[half * 8];
        for i in 1..8 {
            word = word | indices[half * 8 + i] << (2 * i as u32);
        }
        word
    })
}

#[inline(always)]
fn rgb565<S: Isa, const N: usize>(lines: &Lines<S, N, 3>) -> [Int<S>; 2] {
    each!(|end| {
        let [r, g, b] = lines.codes[0][end];
        r << 11 | g << 5 | b
    })
}

/// The greater colour comes first, and the positions are numbered 0, 2, 3, 1.
#[inline(always)]
fn pack_four<S: Isa>(lines: &Lines<S, 1, 3>) -> Bits<S, 4> {
    let [a, b] = rgb565(lines);
    let (swapped, distinct) = (a.unsigned_less(b), !(a - b).equals(0));
    let words = index_words(&lines.indices);
    let [low, high] = each!(|half| {
        let positions = swapped.select(words[half] ^ -1, words[half]);
        let far = positions.unsigned_shr(1) & LOW_BITS;
        // Equal colours select the other mode, in which index 3 would be a hole.
        distinct.keep(((positions & LOW_BITS) ^ far) << 1 | far)
    });
    Bits::from_words([swapped.select(b, a), swapped.select(a, b), low, high], 64)
}

/// The lesser colour comes first, the positions are numbered 0, 2, 1, and 3 is a hole.
#[inline(always)]
fn pack_three<S: Isa, const N: usize>(
    lines: &Lines<S, N, 3>,
    hole_bits: [Int<S>; 2],
) -> Bits<S, 4> {
    let [a, b] = rgb565(lines);
    let swapped = b.unsigned_less(a);
    let words = index_words(&lines.indices);
    let [low, high] = each!(|half| {
        let all_last = Int::splat(a.simd(), LOW_BITS << 1);
        let positions = swapped.select(all_last - words[half], words[half]);
        (positions & LOW_BITS) << 1 | (positions.unsigned_shr(1) & LOW_BITS) | hole_bits[half]
    });
    Bits::from_words([swapped.select(b, a), swapped.select(a, b), low, high], 64)
}
