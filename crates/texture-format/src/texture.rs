//! A texture in memory, whichever container it came from.

use alloc::borrow::Cow;
use alloc::format;
use alloc::vec::Vec;

use crate::error::Error;
use crate::format::TextureFormat;
use crate::layout::{RowPitch, full_chain_len, side_at};

/// The extent of a texture, and the kind of view that a shader needs for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// The slices of a volume.
    pub depth: Option<u32>,
    /// The layers of an array. A shader tells an array of one layer from a plain texture.
    pub layers: Option<u32>,
    /// Whether each layer has six faces: +X, -X, +Y, -Y, +Z, -Z.
    pub cube: bool,
}

impl Shape {
    /// The longest side that a texture may have.
    pub const MAX_SIDE: u32 = 32_768;
    /// The most bytes that one level may have, with all its layers and faces.
    pub const MAX_LEVEL_LEN: u64 = 1 << 30;

    /// A plain 2D texture.
    pub const fn flat(width: u32, height: u32) -> Self {
        Self { width, height, depth: None, layers: None, cube: false }
    }

    /// The shape of a mip level.
    pub fn at_level(self, level: u32) -> Self {
        let side = |side| side_at(side, level);
        let depth = self.depth.map(side);
        Self { width: side(self.width), height: side(self.height), depth, ..self }
    }

    /// The number of mip chains: one for each face of each layer.
    pub fn chain_count(self) -> u64 {
        u64::from(self.layers.unwrap_or(1)) * if self.cube { 6 } else { 1 }
    }

    /// The length of a level with tight rows, or `u64::MAX` if it is longer.
    pub fn level_len(self, format: TextureFormat, level: u32) -> u64 {
        let slice = RowPitch::Tight.layout(format, self.width, self.height, level).tight_len();
        let depth = self.at_level(level).depth.unwrap_or(1);
        slice.saturating_mul(depth.into()).saturating_mul(self.chain_count())
    }

    pub(crate) fn longest_side(self) -> u32 {
        self.width.max(self.height).max(self.depth.unwrap_or(1))
    }

    /// Fails if no texture has this shape, or it is past a limit. After this, every level's length
    /// fits a `usize`.
    pub fn check(self, format: TextureFormat, level_count: u64) -> Result<(), Error> {
        let Self { width, height, depth, layers, cube } = self;
        let (longest, length) = (self.longest_side(), self.level_len(format, 0));
        Err(if width == 0 || height == 0 || depth == Some(0) || layers == Some(0) {
            Error::Invalid("the texture has no pixels".into())
        } else if longest > Self::MAX_SIDE {
            let limit = Self::MAX_SIDE;
            Error::TooLarge(format!("a side of {longest} pixels is over the limit of {limit}"))
        } else if length > Self::MAX_LEVEL_LEN {
            Error::TooLarge(format!("a mip level of {length} bytes is over the limit of 1 GiB"))
        } else if !(1..=full_chain_len(longest).into()).contains(&level_count) {
            Error::Invalid(format!("{width}x{height} pixels cannot have {level_count} mip levels"))
        } else if cube && (width != height || depth.is_some()) {
            Error::Invalid(format!("a cube map needs flat, square faces, not {width}x{height}"))
        } else {
            return Ok(());
        })
    }
}

/// How the stored values are meant to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Meaning {
    /// Colour has been multiplied by alpha.
    pub premultiplied: bool,
    /// The bottom row comes first.
    pub flipped: bool,
    /// Where red, green, blue and alpha come from: each is one of `rgba01`.
    pub swizzle: [u8; 4],
    /// The width and height of the image that this stands in for, in whose pixels an atlas or a
    /// tileset gives its coordinates. Only KTX2 keeps it.
    pub source_size: Option<(u32, u32)>,
}

impl Default for Meaning {
    fn default() -> Self {
        Self { premultiplied: false, flipped: false, swizzle: *b"rgba", source_size: None }
    }
}

/// Mip levels with their format. Every level has exactly the length that its shape implies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture<'a> {
    format: TextureFormat,
    shape: Shape,
    meaning: Meaning,
    levels: Vec<Cow<'a, [u8]>>,
}

impl<'a> Texture<'a> {
    /// Gathers levels, largest first. The chain may end early.
    ///
    /// A level is tight rows of blocks, for each slice of each face of each layer.
    pub fn new<L: Into<Cow<'a, [u8]>>>(
        format: TextureFormat,
        shape: Shape,
        levels: impl IntoIterator<Item = L>,
    ) -> Result<Self, Error> {
        let levels: Vec<_> = levels.into_iter().map(Into::into).collect();
        shape.check(format, levels.len() as u64)?;
        for (level, bytes) in levels.iter().enumerate() {
            let (actual, expected) = (bytes.len() as u64, shape.level_len(format, level as u32));
            if actual != expected {
                let cause = format!("it has {actual} bytes, but its size needs {expected}");
                return Err(Error::Damaged { level, cause });
            }
        }
        Ok(Self { format, shape, meaning: Meaning::default(), levels })
    }

    /// Says how the values are meant. They are not changed.
    #[must_use]
    pub fn with_meaning(self, meaning: Meaning) -> Self {
        Self { meaning, ..self }
    }

    /// The format of every level.
    pub fn format(&self) -> TextureFormat {
        self.format
    }

    /// The shape of the largest level.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// What the file says of alpha, orientation and channels.
    pub fn meaning(&self) -> Meaning {
        self.meaning
    }

    /// Each level's bytes, largest first. There is at least one.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = &[u8]> + DoubleEndedIterator + Clone {
        self.levels.iter().map(|level| &**level)
    }

    /// The levels, of which those that were stored plainly still borrow from the file.
    pub fn into_levels(self) -> Vec<Cow<'a, [u8]>> {
        self.levels
    }
}
