//! Where a layout's numbers go in its 128 bits, worked out once so that packing has no branches.

use std::sync::LazyLock;

use crate::format::mode::{Mode, colour_start};
use crate::format::range::{FIRST_COLOUR_RANGE, RANGES, Range, WEIGHT_RANGES};
use crate::format::sequence::{MOST_IN_GROUP, Writer, group_len};

/// A fitted block's numbers are its weights by pixel and plane, then its colour values by subset,
/// channel and end. The last is always 0.
pub(super) const FIRST_VALUE: usize = 128;
pub(super) const NUMBERS: usize = 256;

static WEIGHT_WRITERS: LazyLock<Vec<Writer>> =
    LazyLock::new(|| writers(&RANGES[..WEIGHT_RANGES], Range::weight));
static COLOUR_WRITERS: LazyLock<Vec<Writer>> =
    LazyLock::new(|| writers(&RANGES[FIRST_COLOUR_RANGE..], Range::colour));

fn writers(ranges: &[Range], value_of: fn(Range, u8) -> u8) -> Vec<Writer> {
    ranges.iter().map(|&range| Writer::new(range, |symbol| value_of(range, symbol))).collect()
}

#[derive(Clone)]
pub(super) struct Packing {
    /// Without the pattern's seed, and for ends that are no offsets.
    pub header: u32,
    /// Where the channel of a second plane lies.
    pub plane_shift: usize,
    pub weights: Sequence,
    pub colours: Sequence,
}

#[derive(Clone)]
pub(super) struct Sequence {
    writer: &'static Writer,
    /// The places of its numbers, from the last group to the first.
    groups: Box<[[u8; MOST_IN_GROUP]]>,
}

impl Packing {
    /// `family` counts from 0 the pairs of values that a line's colour takes.
    pub fn new(
        side: usize,
        mode_bits: u16,
        mode: Mode,
        subsets: usize,
        channels: usize,
        family: usize,
        colour_range: usize,
    ) -> Self {
        let row = mode.width * mode.planes;
        let weights = (0..mode.weight_count()).map(|n| n / row * side * mode.planes + n % row);
        let is_stored = |value: &usize| value / 2 % channels <= family || value / 2 % channels == 3;
        let colours =
            (0..subsets * channels * 2).filter(is_stored).map(|value| FIRST_VALUE + value);
        let kind = [0, 6, 8][family] + 4 * (channels - 3);
        let colour_writer = &COLOUR_WRITERS[colour_range - FIRST_COLOUR_RANGE];
        Self {
            header: u32::from(mode_bits)
                | ((subsets - 1) << 11 | kind << kind_shift(subsets)) as u32,
            plane_shift: 126 - mode.weight_bits(),
            weights: Sequence::new(&WEIGHT_WRITERS[mode.range], mode.weight_range(), weights),
            colours: Sequence::new(colour_writer, RANGES[colour_range], colours),
        }
    }
}

/// Where the kind of ends lies, when all subsets share it.
pub(super) const fn kind_shift(subsets: usize) -> usize {
    colour_start(subsets) - 4
}

impl Sequence {
    fn new(writer: &'static Writer, range: Range, places: impl Iterator<Item = usize>) -> Self {
        let places: Vec<usize> = places.collect();
        let padded = |group: &[usize]| {
            std::array::from_fn(|i| *group.get(i).unwrap_or(&(NUMBERS - 1)) as u8)
        };
        Self { writer, groups: places.chunks(group_len(range)).rev().map(padded).collect() }
    }

    #[inline(always)]
    pub fn write(&self, number_at: impl Fn(usize) -> u8) -> u128 {
        self.writer
            .write(self.groups.iter().map(|group| group.map(|place| number_at(place.into()))))
    }
}
