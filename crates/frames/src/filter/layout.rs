//! What each filter takes an element for.

use alloc::vec::Vec;

/// The most classes that a filter has: BC7's eight modes, and its reserved one.
pub(crate) const MAX_CLASSES: usize = 9;

// A tag below `MAX_CLASSES` takes the next element of that class. These repeat an earlier element.
pub(crate) const TAG_PREVIOUS: u8 = 9;
pub(crate) const TAG_SAME_DISTANCE: u8 = 10;
pub(crate) const TAG_NEW_DISTANCE: u8 = 11;

/// The discriminant is the filter's code in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Filter {
    Bytes2 = 2,
    Bytes4,
    Bytes8,
    Bytes12,
    Bytes16,
    Steps16x1,
    Steps16x2,
    Steps32x1,
    Steps32x2,
    Steps32x3,
    Steps32x4,
    Words2,
    Words3,
    Words4,
    Bc1,
    Bc3,
    Bc4,
    Bc5,
    Bc7,
}

impl Filter {
    pub fn from_code(code: u8) -> Option<Self> {
        use Filter::*;
        let all = [
            Bytes2, Bytes4, Bytes8, Bytes12, Bytes16, Steps16x1, Steps16x2, Steps32x1, Steps32x2,
            Steps32x3, Steps32x4, Words2, Words3, Words4, Bc1, Bc3, Bc4, Bc5, Bc7,
        ];
        all.into_iter().find(|&filter| filter as u8 == code)
    }

    /// The length of an element.
    pub fn width(self) -> usize {
        match self {
            Self::Bytes2 | Self::Steps16x1 => 2,
            Self::Bytes4 | Self::Steps16x2 | Self::Steps32x1 => 4,
            Self::Bytes8 | Self::Steps32x2 | Self::Words2 | Self::Bc1 | Self::Bc4 => 8,
            Self::Bytes12 | Self::Steps32x3 | Self::Words3 => 12,
            Self::Bytes16 | Self::Steps32x4 | Self::Words4 | Self::Bc3 | Self::Bc5 | Self::Bc7 => {
                16
            }
        }
    }

    /// The length of the integers of an element, if each is stored as its step from the last element.
    #[cfg(feature = "encode")]
    pub fn step_len(self) -> Option<usize> {
        match self {
            Self::Steps16x1 | Self::Steps16x2 => Some(2),
            Self::Steps32x1 | Self::Steps32x2 | Self::Steps32x3 | Self::Steps32x4 => Some(4),
            _ => None,
        }
    }

    pub fn class_count(self) -> usize {
        if self == Self::Bc7 { MAX_CLASSES } else { 1 }
    }

    #[cfg(feature = "encode")]
    pub fn class_of(self, element: &[u8]) -> u8 {
        if self == Self::Bc7 { element[0].trailing_zeros() as u8 } else { 0 }
    }

    pub fn shape(self, class: usize) -> Shape {
        let mut fields = Fields::default();
        match self {
            Self::Words2 | Self::Words3 | Self::Words4 => return Shape::Words(self.width() / 4),
            Self::Bc1 => fields.bc1(),
            Self::Bc3 => fields.bc4().bc1(),
            Self::Bc4 => fields.bc4(),
            Self::Bc5 => fields.bc4().bc4(),
            Self::Bc7 if class < 8 => fields.bc7(class as u8),
            _ => return Shape::Bytes(self.width()),
        };
        let Fields { marker, mut firsts, seconds, others, .. } = fields;
        let pairs = firsts.len();
        firsts.extend(seconds.into_iter().chain(others));
        Shape::Fields { marker, pairs, fields: firsts }
    }
}

/// How the elements of one class are cut into columns.
pub(crate) enum Shape {
    /// A column for each of so many bytes.
    Bytes(usize),
    /// A column for each of so many 32-bit words, which lets Zstandard match whole numbers.
    Words(usize),
    /// A column for each field, which lies in the high bits of its byte so that sums wrap.
    Fields {
        /// The bits of the first byte that all elements of the class have.
        marker: u8,
        /// Fields `i` and `pairs + i` are the two ends of a range, for each `i` below `pairs`. They
        /// are stored as its middle and its length, which do not jump when the ends swap.
        pairs: usize,
        fields: Vec<Field>,
    },
}

impl Shape {
    pub fn column_count(&self) -> usize {
        match self {
            Self::Bytes(count) | Self::Words(count) => *count,
            Self::Fields { fields, .. } => fields.len(),
        }
    }

    /// The length of each column for `count` elements.
    pub fn column_len(&self, count: usize) -> usize {
        if matches!(self, Self::Words(_)) { 4 * count } else { count }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    /// Its lowest bit, counted from the lowest of the element's first byte.
    pub at: u8,
    pub bits: u8,
}

impl Field {
    /// Half of a signed difference, rounded down to the field's bits.
    #[inline]
    pub fn half(self, difference: u8) -> u8 {
        (difference.cast_signed() >> 1).cast_unsigned() & (u8::MAX << (8 - self.bits))
    }
}

/// Gathers the fields of a block format, in the order of its bits.
#[derive(Default)]
struct Fields {
    at: u8,
    marker: u8,
    firsts: Vec<Field>,
    seconds: Vec<Field>,
    others: Vec<Field>,
}

impl Fields {
    fn bc1(&mut self) -> &mut Self {
        for is_first in [true, false] {
            [5, 6, 5].into_iter().for_each(|bits| self.end(is_first, bits));
        }
        self.others(&[8; 4])
    }

    fn bc4(&mut self) -> &mut Self {
        self.end(true, 8);
        self.end(false, 8);
        self.others(&[6; 8])
    }

    fn bc7(&mut self, mode: u8) -> &mut Self {
        // The partition or rotation, the subsets, each channel's bits, then the P-bits and the
        // indices. Those are cut between texels where the format fixes their places.
        let (selector, subsets, channels, rest): (&[u8], _, &[u8], &[u8]) = match mode {
            0 => (&[4], 3, &[4, 4, 4], &[6, 5, 8, 8, 8, 8, 8]),
            1 => (&[6], 2, &[6, 6, 6], &[2, 6, 8, 8, 8, 8, 8]),
            2 => (&[6], 3, &[5, 5, 5], &[5, 8, 8, 8]),
            3 => (&[6], 2, &[7, 7, 7], &[4, 6, 8, 8, 8]),
            4 => (&[3], 1, &[5, 5, 5, 6], &[7, 8, 8, 8, 5, 6, 6, 6, 6, 6, 6, 6]),
            5 => (&[2], 1, &[7, 7, 7, 8], &[7, 8, 8, 8, 7, 8, 8, 8]),
            6 => (&[], 1, &[7, 7, 7, 7], &[2, 7, 8, 8, 8, 8, 8, 8, 8]),
            _ => (&[6], 2, &[5, 5, 5, 5], &[4, 6, 8, 8, 8]),
        };
        (self.marker, self.at) = (1 << mode, mode + 1);
        self.others(selector);
        for &bits in channels {
            (0..2 * subsets).for_each(|end| self.end(end % 2 == 0, bits));
        }
        self.others(rest)
    }

    fn end(&mut self, is_first: bool, bits: u8) {
        let ends = if is_first { &mut self.firsts } else { &mut self.seconds };
        ends.push(Field { at: self.at, bits });
        self.at += bits;
    }

    fn others(&mut self, widths: &[u8]) -> &mut Self {
        for &bits in widths {
            self.others.push(Field { at: self.at, bits });
            self.at += bits;
        }
        self
    }
}
