//! Textures ready to upload: decoded images, or the blocks and mips of a KTX2 file.
//!
//! The `ktx2` feature reads KTX2, and `texture` reads PNG and JPEG as well.

mod format;
#[cfg(feature = "ktx2")]
mod ktx2;
mod premultiply;

use std::fmt;

pub use format::{Block, TextureFormat};

use crate::Bytes;
use crate::image::Image;

/// How an image becomes a texture. The defaults change nothing.
///
/// A KTX2 file is never changed: it states its own colour space, alpha and orientation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TextureOptions {
    /// Tags the pixels as sRGB, so that the GPU converts them to linear light when sampling.
    pub srgb: bool,
    /// Multiplies colour by alpha: in linear light with `srgb`, else as stored.
    pub premultiply_alpha: bool,
    /// Puts the bottom row first.
    pub flip_vertically: bool,
}

impl TextureOptions {
    /// Sets [`srgb`](field@Self::srgb).
    #[must_use]
    pub const fn srgb(self, srgb: bool) -> Self {
        Self { srgb, ..self }
    }

    /// Sets [`premultiply_alpha`](field@Self::premultiply_alpha).
    #[must_use]
    pub const fn premultiply_alpha(self, premultiply_alpha: bool) -> Self {
        Self { premultiply_alpha, ..self }
    }

    /// Sets [`flip_vertically`](field@Self::flip_vertically).
    #[must_use]
    pub const fn flip_vertically(self, flip_vertically: bool) -> Self {
        Self { flip_vertically, ..self }
    }
}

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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture {
    format: TextureFormat,
    block: Block,
    srgb: bool,
    premultiplied: bool,
    flipped: bool,
    layers: u32,
    faces: u32,
    levels: Vec<Level>,
}

impl Texture {
    /// Reads a texture file as [`decode`](Self::decode) does.
    pub fn load(vfs: &lysa_vfs::Vfs, name: &str, options: &TextureOptions) -> crate::Result<Self> {
        crate::load_with(vfs, name, |file, _| Self::decode(file, options))
    }

    /// Decodes a PNG, a JPEG or a KTX2 file, told by content. One whose feature is off fails with
    /// [`FeatureOff`](crate::ErrorKind::FeatureOff).
    pub fn decode(file: Bytes, options: &TextureOptions) -> crate::Result<Self> {
        if !file.starts_with(b"\xABKTX") {
            return Ok(Self::from_image(Image::decode(&file)?, options));
        }
        #[cfg(feature = "ktx2")]
        return Self::from_ktx2(file);
        #[cfg(not(feature = "ktx2"))]
        Err(crate::error::feature_off("KTX2", "ktx2"))
    }

    /// Reads a KTX2 file. Plain levels share `file`; Zstandard and zlib levels are inflated.
    #[cfg(feature = "ktx2")]
    pub fn from_ktx2(file: Bytes) -> crate::Result<Self> {
        ktx2::read(&file)
    }

    /// Makes a one-level RGBA8 texture.
    pub fn from_image(image: Image, options: &TextureOptions) -> Self {
        let (width, height) = (image.width(), image.height());
        let mut data = image.into_pixels();
        if options.premultiply_alpha || options.flip_vertically {
            let mut pixels = Vec::from(data);
            if options.premultiply_alpha {
                premultiply::apply(&mut pixels, options.srgb);
            }
            if options.flip_vertically {
                flip_rows(&mut pixels, width as usize * 4);
            }
            data = pixels.into();
        }
        Self {
            format: if options.srgb { TextureFormat::RGBA8_SRGB } else { TextureFormat::RGBA8 },
            block: Block { width: 1, height: 1, bytes: 4 },
            srgb: options.srgb,
            premultiplied: options.premultiply_alpha,
            flipped: options.flip_vertically,
            layers: 1,
            faces: 1,
            levels: vec![Level { width, height, depth: 1, data }],
        }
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
        self.block
    }

    /// Whether the format is an sRGB one.
    pub fn is_srgb(&self) -> bool {
        self.srgb
    }

    /// Whether colour has been multiplied by alpha.
    pub fn is_premultiplied(&self) -> bool {
        self.premultiplied
    }

    /// Whether the bottom row comes first.
    pub fn is_flipped(&self) -> bool {
        self.flipped
    }

    /// The number of array layers, at least 1.
    pub fn layers(&self) -> u32 {
        self.layers
    }

    /// 6 for a cube map, else 1.
    pub fn faces(&self) -> u32 {
        self.faces
    }

    /// The mip levels, largest first. There is at least one.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The pixel `x` from the left in stored row `y` of the largest level, if the format is RGBA8.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        let is_rgba8 = matches!(self.format, TextureFormat::RGBA8 | TextureFormat::RGBA8_SRGB);
        (is_rgba8 && x < self.width() && y < self.height())
            .then(|| self.levels[0].data.as_chunks().0[(y * self.width() + x) as usize])
    }
}

fn flip_rows(pixels: &mut [u8], row_length: usize) {
    let mut rows = pixels.chunks_exact_mut(row_length);
    while let (Some(top), Some(bottom)) = (rows.next(), rows.next_back()) {
        top.swap_with_slice(bottom);
    }
}
