//! The ways in which BC7 can spend a block's 128 bits.

use crate::encode::line::{Arithmetic, Grid, Parity};

/// A mode of the format; mode 4 counts twice, as it can give either part the finer indices.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// Mode 6: one line with 4-bit indices.
    OneLine,
    /// Mode 5: one channel split off, with fine endpoints and 2-bit indices.
    Split,
    /// Mode 4: one channel split off and given 3-bit indices.
    SplitFineChannel,
    /// Mode 4: one channel split off, and 3-bit indices for the others.
    SplitFineLine,
    /// Mode 1: two opaque lines with 3-bit indices.
    TwoFineIndices,
    /// Mode 3: two opaque lines with fine endpoints.
    TwoFineEnds,
    /// Mode 7: two lines with alpha.
    TwoWithAlpha,
    /// Mode 0: three opaque lines with 3-bit indices, in the first 16 shapes only.
    ThreeFineIndices,
    /// Mode 2: three opaque lines with 2-bit indices.
    ThreeCoarse,
}

pub(super) const MODE_COUNT: usize = 9;

const fn grid(bits: u32, parity: Parity, index_bits: u32) -> Grid {
    Grid::new([bits; 4], parity, (1 << index_bits) - 1, Arithmetic::Bc7)
}

impl Mode {
    pub const SPLIT: [Self; 3] = [Self::Split, Self::SplitFineChannel, Self::SplitFineLine];
    pub const ALL: [Self; MODE_COUNT] = [
        Self::OneLine,
        Self::Split,
        Self::SplitFineChannel,
        Self::SplitFineLine,
        Self::TwoFineIndices,
        Self::TwoFineEnds,
        Self::TwoWithAlpha,
        Self::ThreeFineIndices,
        Self::ThreeCoarse,
    ];

    pub fn number(self) -> u32 {
        [6, 5, 4, 4, 1, 3, 7, 0, 2][self as usize]
    }

    pub fn subsets(self) -> usize {
        [1, 1, 1, 1, 2, 2, 2, 3, 3][self as usize]
    }

    pub fn shape_bits(self) -> u32 {
        [0, 0, 0, 0, 6, 6, 6, 4, 6][self as usize]
    }

    pub fn line_grid(self, opaque: bool) -> &'static Grid {
        match self {
            Self::OneLine if opaque => &const { grid(8, Parity::Odd, 4) },
            Self::OneLine => &const { grid(8, Parity::EachEnd, 4) },
            Self::Split => &const { grid(7, Parity::Free, 2) },
            Self::SplitFineChannel | Self::ThreeCoarse => &const { grid(5, Parity::Free, 2) },
            Self::SplitFineLine => &const { grid(5, Parity::Free, 3) },
            Self::TwoFineIndices => &const { grid(7, Parity::Shared, 3) },
            Self::TwoFineEnds => &const { grid(8, Parity::EachEnd, 2) },
            Self::TwoWithAlpha => &const { grid(6, Parity::EachEnd, 2) },
            Self::ThreeFineIndices => &const { grid(5, Parity::EachEnd, 3) },
        }
    }

    /// The grid of the channel that is split off, if one is.
    pub fn channel_grid(self) -> Option<&'static Grid> {
        match self {
            Self::Split => Some(&const { grid(8, Parity::Free, 2) }),
            Self::SplitFineChannel => Some(&const { grid(6, Parity::Free, 3) }),
            Self::SplitFineLine => Some(&const { grid(6, Parity::Free, 2) }),
            _ => None,
        }
    }
}
