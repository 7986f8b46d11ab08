//! What an image record says about its pixels.

use core::fmt;

/// How an image's pixels are stored. The numbers are raylib's, and unknown ones are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PixelFormat(pub u8);

/// The name and bytes per pixel of formats 1 to 24. Block-compressed formats have no whole number of bytes.
const FORMATS: [(&str, Option<u8>); 24] = [
    ("grey", Some(1)),
    ("grey+alpha", Some(2)),
    ("R5G6B5", Some(2)),
    ("RGB8", Some(3)),
    ("R5G5B5A1", Some(2)),
    ("RGBA4", Some(2)),
    ("RGBA8", Some(4)),
    ("R32F", Some(4)),
    ("RGB32F", Some(12)),
    ("RGBA32F", Some(16)),
    ("R16F", Some(2)),
    ("RGB16F", Some(6)),
    ("RGBA16F", Some(8)),
    ("DXT1", None),
    ("DXT1+alpha", None),
    ("DXT3", None),
    ("DXT5", None),
    ("ETC1", None),
    ("ETC2", None),
    ("ETC2+EAC", None),
    ("PVRTC", None),
    ("PVRTC+alpha", None),
    ("ASTC4x4", None),
    ("ASTC8x8", None),
];

impl PixelFormat {
    /// One byte of brightness.
    pub const GREY: Self = Self(1);
    /// A byte of brightness and one of alpha.
    pub const GREY_ALPHA: Self = Self(2);
    /// A byte each of red, green and blue.
    pub const RGB8: Self = Self(4);
    /// A byte each of red, green, blue and alpha: the format that this crate writes.
    pub const RGBA8: Self = Self(7);

    /// `None` for a block-compressed or unknown format.
    pub fn bytes_per_pixel(self) -> Option<u8> {
        self.description()?.1
    }

    fn description(self) -> Option<&'static (&'static str, Option<u8>)> {
        FORMATS.get(usize::from(self.0).checked_sub(1)?)
    }
}

impl fmt::Display for PixelFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.description() {
            Some((name, _)) => f.write_str(name),
            None => write!(f, "format {}", self.0),
        }
    }
}

/// The shape of an image. Rows are tight, and the top one comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageInfo {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// How many levels the blob holds, largest first.
    pub mip_count: u32,
    /// How a pixel is stored.
    pub format: PixelFormat,
}

impl ImageInfo {
    /// The bytes in the largest level, where the format tells. An absurd size saturates.
    pub(crate) fn level_size(&self) -> Option<u64> {
        let pixels = u64::from(self.width).saturating_mul(self.height.into());
        Some(pixels.saturating_mul(self.format.bytes_per_pixel()?.into()))
    }

    /// The largest level of this image's `blob` as RGBA8, borrowed if it is so already.
    ///
    /// Sparky's own tool keeps a PNG's channels, so its packs may hold any of the four formats that
    /// [`PixelFormat`] names. Other formats, and a blob that is too short, give `None`.
    #[cfg(feature = "alloc")]
    pub fn to_rgba8<'blob>(&self, blob: &'blob [u8]) -> Option<alloc::borrow::Cow<'blob, [u8]>> {
        let level = blob.get(..usize::try_from(self.level_size()?).ok()?)?;
        Some(match self.format {
            PixelFormat::RGBA8 => level.into(),
            PixelFormat::RGB8 => {
                level.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, u8::MAX]).collect()
            }
            PixelFormat::GREY_ALPHA => {
                level.as_chunks().0.iter().flat_map(|&[y, a]| [y, y, y, a]).collect()
            }
            PixelFormat::GREY => level.iter().flat_map(|&y| [y, y, y, u8::MAX]).collect(),
            _ => return None,
        })
    }
}
