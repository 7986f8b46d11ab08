//! The numbers of levels that weights and colours can have, and what their symbols stand for.

/// `radix << bits` levels. A *symbol* is a digit in that radix above `bits` plain bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub radix: u8,
    pub bits: u8,
}

/// From 2 levels to 256. Weights use the first 12, and colours all from [`FIRST_COLOUR_RANGE`] on.
#[rustfmt::skip]
pub const RANGES: [Range; 21] = {
    const fn range(radix: u8, bits: u8) -> Range {
        Range { radix, bits }
    }
    [
        range(1, 1), range(3, 0), range(1, 2), range(5, 0), range(3, 1), range(1, 3), range(5, 1),
        range(3, 2), range(1, 4), range(5, 2), range(3, 3), range(1, 5), range(5, 3), range(3, 4),
        range(1, 6), range(5, 4), range(3, 5), range(1, 7), range(5, 5), range(3, 6), range(1, 8),
    ]
};
pub const WEIGHT_RANGES: usize = 12;
pub const FIRST_COLOUR_RANGE: usize = 4;
pub const MOST_COLOUR_VALUES: usize = 18;

impl Range {
    pub const fn levels(self) -> usize {
        (self.radix as usize) << self.bits
    }

    /// The length of a sequence of `count` symbols.
    pub const fn bit_len(self, count: usize) -> usize {
        let digits = match self.radix {
            3 => (8 * count).div_ceil(5),
            5 => (7 * count).div_ceil(3),
            _ => 0,
        };
        count * self.bits as usize + digits
    }

    /// The place in [`RANGES`] of the finest one in which `count` colour values fit into `bits`.
    pub fn for_colours(count: usize, bits: usize) -> Option<usize> {
        (FIRST_COLOUR_RANGE..RANGES.len())
            .rfind(|&place| count <= MOST_COLOUR_VALUES && RANGES[place].bit_len(count) <= bits)
    }

    /// Counted from 0, the colour level `high * radix + digit` of the lower half has the value
    /// `(digit * factors[0] + (high * factors[1] >> 4)) >> 2`. The upper half mirrors it. The second
    /// factor does by a product what the specification does by repeating bits.
    pub const fn colour_factors(self) -> [i16; 2] {
        match self.radix {
            3 => [[0, 0], [204, 0], [93, 4448], [44, 2128], [22, 1040], [11, 516], [5, 257]]
                [self.bits as usize],
            5 => {
                [[0, 0], [113, 0], [54, 4288], [26, 2088], [13, 1032], [6, 514]][self.bits as usize]
            }
            _ => [0, [0, 0, 0, 2336, 1088, 528, 260, 128, 64][self.bits as usize]],
        }
    }

    /// From 0 to 255.
    pub fn colour(self, symbol: u8) -> u8 {
        let (digit, high, mirrored) = self.split(symbol);
        let [by_digit, by_high] = self.colour_factors().map(i32::from);
        let lower = ((digit * by_digit + ((high * by_high) >> 4)) >> 2) as u8;
        if mirrored { 255 - lower } else { lower }
    }

    /// From 0 to 64.
    pub fn weight(self, symbol: u8) -> u8 {
        if self.bits == 0 {
            return symbol * (64 / (self.radix - 1));
        }
        let (digit, high, mirrored) = self.split(symbol);
        let [by_digit, by_high] = match self.radix {
            3 => [[0, 0], [50, 0], [23, 69], [11, 33]][usize::from(self.bits)],
            5 => [[0, 0], [28, 0], [13, 66]][usize::from(self.bits)],
            _ => [0, [0, 0, 84, 36, 17, 8][usize::from(self.bits)]],
        };
        let lower = ((digit * by_digit + high * by_high) >> 2) as u8;
        if mirrored { 64 - lower } else { lower }
    }

    /// A symbol's digit and high bits, counted from the nearer end, and whether that is the top.
    fn split(self, symbol: u8) -> (i32, i32, bool) {
        let (symbol, mask) = (i32::from(symbol), (1 << self.bits) - 1);
        match self.radix {
            1 => (0, symbol.min(mask - symbol), symbol > mask / 2),
            _ => (symbol >> self.bits, (symbol & mask) >> 1, symbol & 1 == 1),
        }
    }
}
