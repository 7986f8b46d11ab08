//! A texture in memory.

use std::fmt;

use lysa_texture_format::{Block, Meaning, Shape, TextureFormat};

use crate::Bytes;

/// One mip level.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Level {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// The number of slices, which is 1 unless the texture is 3D.
    pub depth: u32,
    /// Tight rows of blocks, for each slice of each face of each array layer.
    pub data: Bytes,
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, height, depth, data } = self;
        write!(f, "Level({width}x{height}x{depth}, {} bytes)", data.len())
    }
}

/// Pixels or blocks with their format. Every level has exactly the length that its size implies.
#[derive(Clone, Debug, Eq)]
pub struct Texture {
    format: TextureFormat,
    shape: Shape,
    meaning: Meaning,
    levels: Vec<Level>,
    warnings: Vec<String>,
}

/// Warnings do not count.
impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        (self.format, self.shape, self.meaning, &self.levels)
            == (other.format, other.shape, other.meaning, &other.levels)
    }
}

impl Texture {
    pub(super) fn new(
        format: TextureFormat,
        shape: Shape,
        meaning: Meaning,
        levels: impl IntoIterator<Item = Bytes>,
    ) -> Self {
        let levels = (0..).zip(levels).map(|(level, data)| {
            let Shape { width, height, depth, .. } = shape.at_level(level);
            Level { width, height, depth: depth.unwrap_or(1), data }
        });
        Self { format, shape, meaning, levels: levels.collect(), warnings: Vec::new() }
    }

    pub(super) fn warned(self, warnings: impl IntoIterator<Item = String>) -> Self {
        Self { warnings: warnings.into_iter().collect(), ..self }
    }

    #[cfg(feature = "ktx2")]
    pub(super) fn meaning(&self) -> Meaning {
        self.meaning
    }

    /// The flaws that were passed over in the file, and why a cooked image lost its blocks.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The width and height that atlases and tilesets count their pixels by, so divide by these to
    /// get texture coordinates. They are the largest level's, unless a cook scaled the image down.
    pub fn source_size(&self) -> [u32; 2] {
        self.meaning.source_size.map_or([self.width(), self.height()], Into::into)
    }

    /// The size of the largest level, and whether it is an array, a cube map or a volume.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The width of the largest level, in pixels.
    pub fn width(&self) -> u32 {
        self.levels[0].width
    }

    /// The height of the largest level, in pixels.
    pub fn height(&self) -> u32 {
        self.levels[0].height
    }

    /// The pixel or block format.
    pub fn format(&self) -> TextureFormat {
        self.format
    }

    /// The size of one block of the format.
    pub fn block(&self) -> Block {
        self.format.block()
    }

    /// Whether the format is an sRGB one.
    pub fn is_srgb(&self) -> bool {
        self.format.is_srgb()
    }

    /// Whether colour has been multiplied by alpha.
    pub fn is_premultiplied(&self) -> bool {
        self.meaning.premultiplied
    }

    /// Whether the bottom row comes first.
    pub fn is_flipped(&self) -> bool {
        self.meaning.flipped
    }

    /// The number of array layers, at least 1.
    pub fn layers(&self) -> u32 {
        self.shape.layers.unwrap_or(1)
    }

    /// 6 for a cube map, else 1.
    pub fn faces(&self) -> u32 {
        if self.shape.cube { 6 } else { 1 }
    }

    /// The mip levels, largest first. There is at least one.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The pixel `x` from the left in stored row `y` of the largest level, if the format is RGBA8
    /// or, with the `cooked` feature, decodes to that.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        if x >= self.width() || y >= self.height() {
            return None;
        }
        let Block { width, height, bytes, .. } = self.block();
        let number = y / height * self.width().div_ceil(width) + x / width;
        let block = &self.levels[0].data[number as usize * bytes as usize..][..bytes as usize];
        match self.format {
            TextureFormat::RGBA8 | TextureFormat::RGBA8_SRGB => block.try_into().ok(),
            #[cfg(feature = "cooked")]
            format => {
                let decoder = lysa_texture_decode::Decoder::of(format)?;
                let pixels = decoder.rgba8(block, width, height).ok()?;
                Some(pixels.as_chunks().0[(y % height * width + x % width) as usize])
            }
            #[cfg(not(feature = "cooked"))]
            _ => None,
        }
    }
}
