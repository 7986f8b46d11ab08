//! The 8-byte blocks that hold one channel: BC4's, which BC3 and BC5 use too, and BC2's alpha.
//!
//! One line is fitted with eight positions. Higher qualities also set aside the pixels near 0 or 255,
//! which the format's other mode stores exactly, fit six positions to the rest, and keep the better.

use lysa_lanes::{Int, Isa, Mask, Real, each, vectorised};

use super::bits::Bits;
use super::line::{Arithmetic, Depth, Grid, Lines, Parity, Problem};
use super::subsets::{Subsets, whole_range};
use super::tile::Channel;

const EIGHT_VALUES: Grid = Grid::new([8; 4], Parity::Free, 7, Arithmetic::Exact);
const SIX_VALUES: Grid = Grid::new([8; 4], Parity::Free, 5, Arithmetic::Exact);

#[derive(Clone, Copy)]
pub struct ChannelEffort {
    pub eight_values: Depth,
    /// How to try the mode that has six values on the line, and 0 and 255 beside it.
    pub six_values: Option<Depth>,
}

/// BC2's alpha: four bits a pixel.
#[inline(always)]
pub(super) fn encode_explicit<S: Isa>(simd: S, channel: &Channel<S>) -> Bits<S, 4> {
    const SEVENTEENTH: i16 = 1928;
    let mut bits = Bits::new(simd);
    bits.push_indices(&each!(|i| channel[i].scale_q15(SEVENTEENTH)), 4, 4);
    bits
}

#[inline(always)]
pub(super) fn encode_interpolated<S: Isa>(
    simd: S,
    channel: &Channel<S>,
    effort: &ChannelEffort,
) -> Bits<S, 4> {
    vectorised!(simd, {
        // An opaque image's alpha, for one. The search would give these same bytes.
        let [low, high] = whole_range(channel);
        if !low.less(high).any() {
            let zero = Int::splat(simd, 0);
            return Bits::from_words([low | low << 8, zero, zero, zero], 64);
        }
        let (pixels, weights) = (std::array::from_ref(channel), [Real::splat(simd, 1.0)]);
        let whole = Subsets::whole(simd);
        let eight = Problem { simd, pixels, subsets: &whole, weights, grid: &EIGHT_VALUES }
            .solve(&effort.eight_values, effort.six_values.is_some());
        let mut bits = pack_eight(&eight);
        if let Some(depth) = &effort.six_values {
            let (extreme, extreme_error) = extremes(simd, channel, [low, high]);
            let subsets = Subsets::split_off(&extreme);
            let six = Problem { simd, pixels, subsets: &subsets, weights, grid: &SIX_VALUES }
                .solve(depth, true);
            bits.replace_where(
                (six.errors[0] + extreme_error).less(eight.error()),
                &pack_six(&six, channel, &extreme),
            );
        }
        bits
    })
}

/// The pixels to store as 0 or 255, and the squared error of doing so.
#[inline(always)]
fn extremes<S: Isa>(
    simd: S,
    channel: &Channel<S>,
    [low, high]: [Int<S>; 2],
) -> ([Mask<S>; 16], Real<S>) {
    let margin = ((high - low) >> 4) + 1;
    let mut error = Int::splat(simd, 0);
    let extreme = each!(|i| {
        let distance = channel[i].min(channel[i] ^ 255);
        let extreme = distance.less(margin);
        error = error + extreme.keep(distance * distance);
        extreme
    });
    (extreme, error.real())
}

/// The greater end comes first. The ends are numbered 0 and 1, and the positions between them from 2.
#[inline(always)]
fn pack_eight<S: Isa>(lines: &Lines<S, 1, 1>) -> Bits<S, 4> {
    /// The lowest bit of each of a row's indices.
    const ONES: i16 = 0o1111;
    let [[a], [b]] = lines.codes[0];
    let flip = a.less(b).keep(Int::splat(a.simd(), 7 * ONES));
    // Equal ends select the other mode, in which only the low numbers mean the same.
    let distinct = !(a - b).equals(0);
    let mut bits = Bits::new(a.simd());
    bits.push(a.max(b) | a.min(b) << 8, 16);
    for row in 0..4 {
        let [w, x, y, z] = each!(|column| lines.indices[row * 4 + column]);
        let positions = (w | x << 3 | y << 6 | z << 9) ^ flip;
        let next = ((positions & (3 * ONES)) + ONES) ^ (positions & (4 * ONES));
        let at_an_end = ((next >> 1 | next >> 2) & ONES) ^ ONES;
        bits.push(distinct.keep(next ^ at_an_end), 12);
    }
    bits
}

/// The lesser end comes first, and numbers 6 and 7 are 0 and 255.
#[inline(always)]
fn pack_six<S: Isa>(
    lines: &Lines<S, 2, 1>,
    channel: &Channel<S>,
    extreme: &[Mask<S>; 16],
) -> Bits<S, 4> {
    let ([[a], [b]], last) = (lines.codes[0], SIX_VALUES.last_index);
    let (one, last_index) = (Int::splat(a.simd(), 1), Int::splat(a.simd(), last));
    let numbers = each!(|i| {
        let position = b.less(a).select(last_index - lines.indices[i], lines.indices[i]);
        let on_line = position.equals(last).select(one, position + position.min(one));
        extreme[i].select((channel[i] >> 7) + 6, on_line)
    });
    let mut bits = Bits::new(a.simd());
    bits.push(a.min(b) | a.max(b) << 8, 16);
    bits.push_indices(&numbers, 3, 3);
    bits
}
