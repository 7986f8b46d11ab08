//! One block to its pixels.

use super::endpoints::{self, Ends};
use crate::format::mode::{MOST_WEIGHTS, Mode, VOID_EXTENT, colour_start, grid_position};
use crate::format::partition::Partition;
use crate::format::range::{MOST_COLOUR_VALUES, RANGES, Range};
use crate::format::sequence;

pub(super) type Texel = [u8; 4];

/// Fills the first `side * side` texels. `None` for an illegal or HDR block.
pub(super) fn decode_block(
    bits: u128,
    side: usize,
    is_srgb: bool,
    texels: &mut [Texel],
) -> Option<()> {
    let narrow = |value: usize| match is_srgb {
        true => (value >> 8) as u8,
        false => ((value + 128) / 257) as u8,
    };
    if field(bits, 0, 9) == VOID_EXTENT.into() {
        texels.fill(flat_colour(bits)?.map(narrow));
        return Some(());
    }
    let mode = Mode::parse(bits as u16, side)?;
    let subsets = field(bits, 11, 2) + 1;
    let (ends, second_plane) = read_colours(bits, mode, subsets)?;
    let partition = Partition::new(side, subsets, field(bits, 13, 10) as u16);

    // A pixel on the grid's last line reads one line further, with a share of zero.
    let mut weights = [0; 2 * MOST_WEIGHTS];
    let stored = &mut weights[..mode.weight_count()];
    sequence::read(mode.weight_range(), bits.reverse_bits(), stored);
    stored.iter_mut().for_each(|weight| *weight = mode.weight_range().weight(*weight));

    let widen = |end: u8| usize::from(end) << 8 | if is_srgb { 0x80 } else { usize::from(end) };
    for (number, texel) in texels[..side * side].iter_mut().enumerate() {
        let (x, y) = (number % side, number / side);
        let [first, second] = ends[partition.subset_at(x, y)];
        let planes = [0, mode.planes - 1].map(|plane| infill(&weights[plane..], mode, side, x, y));
        *texel = std::array::from_fn(|c| {
            let weight = planes[usize::from(c == second_plane)];
            narrow((widen(first[c]) * (64 - weight) + widen(second[c]) * weight + 32) >> 6)
        });
    }
    Some(())
}

fn flat_colour(bits: u128) -> Option<[usize; 4]> {
    let [left, right, top, bottom] = [0, 1, 2, 3].map(|edge| field(bits, 12 + 13 * edge, 13));
    let has_no_extent = left & right & top & bottom == 0x1FFF;
    let is_ldr = field(bits, 9, 3) == 0b110;
    (is_ldr && (has_no_extent || left < right && top < bottom))
        .then(|| [0, 1, 2, 3].map(|c| field(bits, 64 + 16 * c, 16)))
}

/// Each subset's ends, and the channel of the second plane.
fn read_colours(bits: u128, mode: Mode, subsets: usize) -> Option<([Ends; 4], usize)> {
    let mut end = 128 - mode.weight_bits();
    let mut kinds = [if subsets == 1 { field(bits, 13, 4) } else { field(bits, 25, 4) }; 4];
    if let (2.., class @ 1..) = (subsets, field(bits, 23, 2)) {
        // The subsets' kinds differ, and the rest of their bits lie below the weights.
        end -= 3 * subsets - 4;
        let all = field(bits, 25, 4) | field(bits, end, 3 * subsets - 4) << 4;
        kinds =
            [0, 1, 2, 3].map(|s| (class - 1 + (all >> s & 1)) << 2 | all >> (subsets + 2 * s) & 3);
    }
    if mode.planes == 2 {
        end = (subsets < 4).then_some(end - 2)?;
    }
    let count = kinds[..subsets].iter().map(|&kind| endpoints::value_count(kind)).sum();
    let range = RANGES[Range::for_colours(count, end.checked_sub(colour_start(subsets))?)?];
    let mut values = [0; MOST_COLOUR_VALUES];
    sequence::read(range, bits >> colour_start(subsets), &mut values[..count]);
    let values = values.map(|symbol| range.colour(symbol));

    let (mut ends, mut rest) = ([Ends::default(); 4], &values[..]);
    for (ends, &kind) in ends.iter_mut().zip(&kinds[..subsets]) {
        *ends = endpoints::decode(kind, rest.split_off(..endpoints::value_count(kind))?)?;
    }
    Some((ends, field(bits, end, 2)))
}

fn infill(weights: &[u8], mode: Mode, side: usize, x: usize, y: usize) -> usize {
    let (column, across) = grid_position(side, mode.width, x);
    let (row, down) = grid_position(side, mode.height, y);
    let at = |right: usize, below: usize| {
        usize::from(weights[((row + below) * mode.width + column + right) * mode.planes])
    };
    let both = (across * down + 8) >> 4;
    let near = at(0, 0) * (16 + both - across - down) + at(1, 0) * (across - both);
    (near + at(0, 1) * (down - both) + at(1, 1) * both + 8) >> 4
}

fn field(bits: u128, first: usize, count: usize) -> usize {
    (bits >> first) as usize & ((1 << count) - 1)
}
