//! A block's first 11 bits, which give its grid of weights, and that grid's place over the pixels.

use super::range::{RANGES, Range};

pub const MOST_WEIGHTS: usize = 64;

/// The low 9 bits of a block of one colour.
pub const VOID_EXTENT: u16 = 0x1FC;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    pub width: usize,
    pub height: usize,
    /// With two, one channel has weights of its own.
    pub planes: usize,
    /// A place in [`RANGES`].
    pub range: usize,
}

impl Mode {
    /// `None` for a reserved mode, and for one that is illegal in blocks of this side.
    pub fn parse(bits: u16, side: usize) -> Option<Self> {
        let field = |first: u16, count: u16| usize::from(bits >> first & ((1 << count) - 1));
        let (a, b) = (field(5, 2), field(7, 2));
        let (mut is_fine, mut is_dual) = (field(9, 1), field(10, 1));
        let (range_high, (width, height)) = match (field(0, 2), field(2, 2)) {
            (0, 0) => return None,
            (0, range_high) => match (b, a) {
                (0, _) => (range_high, (12, a + 2)),
                (1, _) => (range_high, (a + 2, 12)),
                (2, _) => {
                    (is_fine, is_dual) = (0, 0);
                    (range_high, (a + 6, field(9, 2) + 6))
                }
                (_, 0) => (range_high, (6, 10)),
                (_, 1) => (range_high, (10, 6)),
                _ => return None,
            },
            (range_high, 0) => (range_high, (b + 4, a + 2)),
            (range_high, 1) => (range_high, (b + 8, a + 2)),
            (range_high, 2) => (range_high, (a + 2, b + 8)),
            (range_high, _) if b >= 2 => (range_high, (b, a + 2)),
            (range_high, _) => (range_high, (a + 2, b + 6)),
        };
        let range = 2 * range_high + field(4, 1) - 2 + 6 * is_fine;
        let mode = Self { width, height, planes: 1 + is_dual, range };
        let fits = width <= side && height <= side && mode.weight_count() <= MOST_WEIGHTS;
        (fits && (24..=96).contains(&mode.weight_bits())).then_some(mode)
    }

    pub fn weight_count(self) -> usize {
        self.width * self.height * self.planes
    }

    pub fn weight_range(self) -> Range {
        RANGES[self.range]
    }

    pub fn weight_bits(self) -> usize {
        self.weight_range().bit_len(self.weight_count())
    }
}

/// Where colour values start, after the header of a block with this many subsets.
pub const fn colour_start(subsets: usize) -> usize {
    if subsets == 1 { 17 } else { 29 }
}

/// On a line of `points` grid points across a block, the point at or before `pixel`, and the way to
/// the next in sixteenths.
pub const fn grid_position(side: usize, points: usize, pixel: usize) -> (usize, usize) {
    let position = ((1024 + side / 2) / (side - 1) * pixel * (points - 1) + 32) >> 6;
    (position >> 4, position & 15)
}
