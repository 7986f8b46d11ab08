//! The 8-byte blocks that hold one channel: BC4's, which BC3 and BC5 use too, and BC2's alpha.

use super::bits::Bits;
use super::isa::Isa;
use super::lanes::{Int, Mask, Real};
use super::line::{Arithmetic, Depth, Grid, Lines, Parity, Problem};
use super::subsets::Subsets;
use super::tile::Channel;

const EIGHT_VALUES: Grid = Grid::new([8; 4], Parity::Free, 7, Arithmetic::Exact);
const SIX_VALUES: Grid = Grid::new([8; 4], Parity::Free, 5, Arithmetic::Exact);

#[derive(Clone, Copy)]
pub(super) struct ChannelEffort {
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
        let (pixels, weights) = (std::array::from_ref(channel), [Real::splat(simd, 1.0)]);
        let whole = Subsets::whole(simd);
        let eight = Problem { simd, pixels, subsets: &whole, weights, grid: &EIGHT_VALUES }
            .solve(&effort.eight_values, effort.six_values.is_some());
        let mut bits = pack(ordered(&eight, EIGHT_VALUES.last_index, true));
        if let Some(depth) = &effort.six_values {
            let (extreme, extreme_error) = extremes(simd, channel, whole.range(channel)[0]);
            let subsets = Subsets::split_off(&extreme);
            let six = Problem { simd, pixels, subsets: &subsets, weights, grid: &SIX_VALUES }
                .solve(depth, true);
            let (ends, numbers) = ordered(&six, SIX_VALUES.last_index, false);
            let numbers = each!(|i| extreme[i].select((channel[i] >> 7) + 6, numbers[i]));
            bits.replace_where(
                (six.errors[0] + extreme_error).less(eight.error()),
                &pack((ends, numbers)),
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

/// The ends in the order that selects the mode, and the pixels' numbers: 0 and 1 for the ends, and
/// from 2 for the positions between them.
#[inline(always)]
fn ordered<S: Isa, const N: usize>(
    lines: &Lines<S, N, 1>,
    last: i16,
    greater_first: bool,
) -> ([Int<S>; 2], Channel<S>) {
    let [[a], [b]] = lines.codes[0];
    let swapped = if greater_first { a.less(b) } else { b.less(a) };
    let (one, last_index) = (Int::splat(a.simd(), 1), Int::splat(a.simd(), last));
    // Equal ends give every pixel index 0, which means the same in both modes.
    let numbers = each!(|i| {
        let position = swapped.select(last_index - lines.indices[i], lines.indices[i]);
        position.equals(last).select(one, position + position.min(one))
    });
    ([swapped.select(b, a), swapped.select(a, b)], numbers)
}

#[inline(always)]
fn pack<S: Isa>(([first, second], numbers): ([Int<S>; 2], Channel<S>)) -> Bits<S, 4> {
    let mut bits = Bits::new(first.simd());
    bits.push(first | second << 8, 16);
    bits.push_indices(&numbers, 3, 3);
    bits
}
