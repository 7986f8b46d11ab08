//! Image formats, and how the rows of a mip level lie in the file.

use core::fmt;

/// Every level is written at a multiple of this from the start of the image data.
pub const LEVEL_ALIGNMENT: u64 = 512;

/// The number of levels in the longest chain that Lysa takes, which ends where the shorter side
/// is 1.
pub fn level_count(width: u32, height: u32) -> u32 {
    width.min(height).checked_ilog2().map_or(0, |halvings| halvings + 1)
}

/// A pixel format by Lysa's own code, which is neither Vulkan's nor DXGI's.
///
/// Codes without a constant here are kept as they are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ImageFormat(pub u32);

macro_rules! formats {
    ($($name:ident = $code:literal, $text:literal, $side:literal, $bytes:literal;)*) => {
        impl ImageFormat {
            $(
                #[doc = concat!($text, ", in ", $bytes, "-byte blocks of ", $side, "x", $side, ".")]
                pub const $name: Self = Self($code);
            )*

            /// Every format that has a constant.
            pub const KNOWN: &[Self] = &[$(Self::$name),*];

            /// Its name, and the side and length of a block.
            fn describe(self) -> Option<(&'static str, u32, u32)> {
                match self.0 {
                    $($code => Some(($text, $side, $bytes)),)*
                    _ => None,
                }
            }
        }
    };
}

formats! {
    R8 = 0, "R8", 1, 1;
    RG8 = 4, "RG8", 1, 2;
    RGBA8 = 8, "RGBA8", 1, 4;
    RGBA8_SRGB = 12, "RGBA8 sRGB", 1, 4;
    BGRA8 = 13, "BGRA8", 1, 4;
    BGRA8_SRGB = 14, "BGRA8 sRGB", 1, 4;
    RGBA16_FLOAT = 33, "RGBA16 float", 1, 8;
    RGBA32_FLOAT = 45, "RGBA32 float", 1, 16;
    BC1 = 50, "BC1", 4, 8;
    BC1_SRGB = 51, "BC1 sRGB", 4, 8;
    BC2 = 52, "BC2", 4, 16;
    BC2_SRGB = 53, "BC2 sRGB", 4, 16;
    BC3 = 54, "BC3", 4, 16;
    BC3_SRGB = 55, "BC3 sRGB", 4, 16;
    BC4 = 56, "BC4", 4, 8;
    BC4_SIGNED = 57, "BC4 signed", 4, 8;
    BC5 = 58, "BC5", 4, 16;
    BC5_SIGNED = 59, "BC5 signed", 4, 16;
    BC6H = 60, "BC6H", 4, 16;
    BC6H_SIGNED = 61, "BC6H signed", 4, 16;
    BC7 = 62, "BC7", 4, 16;
    BC7_SRGB = 63, "BC7 sRGB", 4, 16;
}

impl ImageFormat {
    /// Whether sampling turns its colours from sRGB to linear.
    pub fn is_srgb(self) -> bool {
        matches!(
            self,
            Self::RGBA8_SRGB
                | Self::BGRA8_SRGB
                | Self::BC1_SRGB
                | Self::BC2_SRGB
                | Self::BC3_SRGB
                | Self::BC7_SRGB
        )
    }
}

impl fmt::Display for ImageFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.describe() {
            Some((name, ..)) => f.pad(name),
            None => write!(f, "format {}", self.0),
        }
    }
}

impl fmt::Debug for ImageFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// How far apart the rows of a level are. A row is a row of blocks, or of pixels if uncompressed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RowPitch {
    /// For Lysa's default back end: a multiple of 128 bytes in BC1 and BC4, otherwise of 256.
    #[default]
    Vulkan,
    /// For Lysa's Direct3D 12 back end: always a multiple of 256 bytes.
    D3d12,
    /// No padding. Lysa draws the narrow levels of such a file wrongly.
    Tight,
}

impl RowPitch {
    /// The layout of one level of an image whose level 0 is `width` by `height`.
    /// `None` if the format is unknown.
    pub fn layout(
        self,
        format: ImageFormat,
        width: u32,
        height: u32,
        level: u32,
    ) -> Option<LevelLayout> {
        let (_, block_side, block_bytes) = format.describe()?;
        let [width, height] = [width, height].map(|n| n.checked_shr(level).unwrap_or(0).max(1));
        let row_bytes = u64::from(width.div_ceil(block_side)) * u64::from(block_bytes);
        let alignment = match self {
            Self::Vulkan if (block_side, block_bytes) == (4, 8) => 128,
            Self::Vulkan | Self::D3d12 => 256,
            Self::Tight => 1,
        };
        let (rows, pitch) = (height.div_ceil(block_side), row_bytes.next_multiple_of(alignment));
        Some(LevelLayout { width, height, rows, row_bytes, pitch })
    }
}

/// The shape of one mip level.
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
    pub(crate) fn span(&self) -> u64 {
        self.pitch.saturating_mul(u64::from(self.rows) - 1).saturating_add(self.row_bytes)
    }
}
