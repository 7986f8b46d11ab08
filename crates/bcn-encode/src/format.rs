/// A block-compressed format. Every block covers 4x4 pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// RGB in 8 bytes, optionally with on/off alpha.
    Bc1,
    /// RGB and 4-bit alpha in 16 bytes.
    Bc2,
    /// RGB and interpolated alpha in 16 bytes.
    Bc3,
    /// The red channel in 8 bytes.
    Bc4,
    /// The red and green channels in 16 bytes.
    Bc5,
    /// RGB or RGBA in 16 bytes, at the highest quality.
    Bc7,
}

impl Format {
    /// The size of one block.
    pub const fn block_bytes(self) -> usize {
        match self {
            Self::Bc1 | Self::Bc4 => 8,
            Self::Bc2 | Self::Bc3 | Self::Bc5 | Self::Bc7 => 16,
        }
    }

    /// The size of one tight row of blocks.
    pub const fn row_bytes(self, width: u32) -> usize {
        (width.div_ceil(4) as usize).saturating_mul(self.block_bytes())
    }

    /// The size of an image with tight rows, or `usize::MAX` if no buffer could hold it.
    pub const fn encoded_len(self, width: u32, height: u32) -> usize {
        self.row_bytes(width).saturating_mul(height.div_ceil(4) as usize)
    }
}

/// How much time the encoder spends on lowering the error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Quality {
    /// For previews.
    Fastest,
    /// For quick iteration.
    Fast,
    /// Good enough to ship.
    #[default]
    Balanced,
    /// A wider search.
    High,
    /// The widest search.
    Best,
}

impl Quality {
    /// The names that command lines use, from the fastest quality up.
    pub const NAMES: &[&str] = &["fastest", "fast", "balanced", "high", "best"];

    /// The quality with one of [`Quality::NAMES`], in any letter case.
    ///
    /// ```
    /// # use bcn_encode::Quality;
    /// assert_eq!(Quality::from_name("High"), Some(Quality::High));
    /// assert_eq!(Quality::from_name("ultra"), None);
    /// ```
    pub fn from_name(name: &str) -> Option<Self> {
        let place = Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name))?;
        Some([Self::Fastest, Self::Fast, Self::Balanced, Self::High, Self::Best][place])
    }
}
