use crate::filter::layout::Filter;

/// What a frame holds, which tells the encoder the filters worth trying. Any bytes round-trip under
/// any of these, and a wrong one costs only size. The frame should start at an element's start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
#[repr(u8)]
pub enum Content {
    /// Anything, which is compressed without a filter.
    Bytes,
    /// Triangle indices of 32 bits.
    Indices,
    /// Elements of 2 bytes, such as mono samples, short indices or RG8 pixels.
    Elements2,
    /// Elements of 4 bytes, such as floats, stereo samples or RGBA8 pixels.
    Elements4,
    /// Elements of 8 bytes, such as pairs of floats, half-float pixels or ETC2 blocks.
    Elements8,
    /// Elements of 12 bytes, such as vectors of three floats.
    Elements12,
    /// Elements of 16 bytes, such as vectors of four floats, or BC6H or ASTC blocks.
    Elements16,
    /// BC1 blocks.
    Bc1,
    /// BC3 blocks.
    Bc3,
    /// BC4 blocks.
    Bc4,
    /// BC5 blocks.
    Bc5,
    /// BC7 blocks.
    Bc7,
}

/// A filter, and whether it is to look for repeated elements.
pub(super) type Candidate = (Filter, bool);

impl Content {
    /// Every kind, each at the place of its discriminant.
    pub const ALL: &[Self] = {
        use Content::*;
        &[
            Bytes, Indices, Elements2, Elements4, Elements8, Elements12, Elements16, Bc1, Bc3, Bc4,
            Bc5, Bc7,
        ]
    };

    /// The kind for elements of `len` bytes of which nothing more is known.
    pub fn elements(len: usize) -> Self {
        match len {
            2 => Self::Elements2,
            4 => Self::Elements4,
            8 => Self::Elements8,
            12 => Self::Elements12,
            _ if len.is_multiple_of(16) => Self::Elements16,
            _ => Self::Bytes,
        }
    }

    /// The kinds of which one makes [`encode`](crate::encode) give `stored` again, if this version
    /// of the encoder wrote it.
    pub fn behind(stored: &[u8]) -> impl Iterator<Item = Self> + use<> {
        let filter = stored.first().copied().and_then(Filter::from_code);
        Self::ALL.iter().copied().filter(move |kind| match filter {
            Some(filter) => kind.candidates().iter().any(|candidate| candidate.0 == filter),
            None => *kind == Self::Bytes,
        })
    }

    /// The length of one element.
    pub fn element_len(self) -> usize {
        self.candidates().first().map_or(1, |(filter, _)| filter.width())
    }

    pub(super) fn candidates(self) -> &'static [Candidate] {
        use Filter::*;
        match self {
            Self::Bytes => &[],
            Self::Indices => &[(Steps32x1, false)],
            Self::Elements2 => &[(Steps16x1, false), (Bytes2, false)],
            Self::Elements4 => {
                &[(Bytes4, false), (Bytes4, true), (Steps16x2, false), (Steps32x1, false)]
            }
            Self::Elements8 => &[(Bytes8, true), (Steps32x2, true), (Words2, true)],
            Self::Elements12 => &[(Bytes12, true), (Steps32x3, true), (Words3, true)],
            Self::Elements16 => &[(Bytes16, true), (Steps32x4, true), (Words4, true)],
            Self::Bc1 => &[(Bc1, true), (Bc1, false)],
            Self::Bc3 => &[(Bc3, true)],
            Self::Bc4 => &[(Bc4, true)],
            Self::Bc5 => &[(Bc5, true)],
            Self::Bc7 => &[(Bc7, true)],
        }
    }
}
