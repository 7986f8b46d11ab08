//! How the rows of a mip level lie in memory.

use crate::format::TextureFormat;

/// The number of levels from an image with this longest side down to a single pixel.
pub fn full_chain_len(longest_side: u32) -> u32 {
    longest_side.checked_ilog2().map_or(0, |halvings| halvings + 1)
}

/// A side of a mip level. It halves, rounding down, but never to 0.
pub(crate) fn side_at(side: u32, level: u32) -> u32 {
    side.checked_shr(level).unwrap_or(0).max(1)
}

/// How far apart the rows of a level are. A row is a row of blocks, or of pixels if uncompressed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RowPitch {
    /// For Lysa's default back end: a multiple of 128 bytes in BC1 and BC4, otherwise of 256.
    #[default]
    Vulkan,
    /// For Direct3D 12: always a multiple of 256 bytes.
    D3d12,
    /// No padding, as in KTX2 and DDS. Lysa draws the narrow levels of such a file wrongly.
    Tight,
}

impl RowPitch {
    /// The layout of one level of an image whose level 0 is `width` by `height`.
    pub fn layout(self, format: TextureFormat, width: u32, height: u32, level: u32) -> LevelLayout {
        let block = format.block();
        let (width, height) = (side_at(width, level), side_at(height, level));
        let row_bytes = u64::from(width.div_ceil(block.width)) * u64::from(block.bytes);
        let alignment = match self {
            Self::Vulkan if format.is_compressed() && block.bytes == 8 => 128,
            Self::Vulkan | Self::D3d12 => 256,
            Self::Tight => 1,
        };
        let (rows, pitch) = (height.div_ceil(block.height), row_bytes.next_multiple_of(alignment));
        LevelLayout { width, height, rows, row_bytes, pitch }
    }
}

/// The shape of one 2D slice of a mip level. Lengths past `u64::MAX` saturate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LevelLayout {
    /// Its width in pixels.
    pub width: u32,
    /// Its height in pixels.
    pub height: u32,
    /// The number of rows of blocks.
    pub rows: u32,
    /// The length of a row without padding.
    pub row_bytes: u64,
    /// The distance from one row to the next.
    pub pitch: u64,
}

impl LevelLayout {
    /// Its length without any padding.
    pub fn tight_len(&self) -> u64 {
        self.row_bytes.saturating_mul(self.rows.into())
    }

    /// Its length with every row padded.
    pub fn padded_len(&self) -> u64 {
        self.pitch.saturating_mul(self.rows.into())
    }

    /// From its first byte to its last: the final row needs no padding.
    pub fn span(&self) -> u64 {
        self.pitch.saturating_mul(u64::from(self.rows) - 1).saturating_add(self.row_bytes)
    }
}
