//! Blocks into KTX2 and DDS files, and those files back to pixels.

use std::borrow::Cow;
use std::ops::Deref;

use lysa_texture_format::{self as stored, ColorSpace, Shape, TextureFormat, bc1_has_holes};

use crate::{Error, Format};

/// A texture with its mip levels, joined to this crate's codecs. It dereferences to
/// [`lysa_texture_format::Texture`], which has its format, shape and levels, and writes the files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture<'a>(stored::Texture<'a>);

impl<'a> Texture<'a> {
    /// Gathers encoded 2D levels, largest first, each with tight rows. The chain may end early.
    ///
    /// BC1 has alpha only if a texel needs it. BC4 and BC5 have no sRGB form, and are refused with it.
    pub fn new<L: Into<Cow<'a, [u8]>>>(
        format: Format,
        color_space: ColorSpace,
        width: u32,
        height: u32,
        levels: impl IntoIterator<Item = L>,
    ) -> Result<Self, Error> {
        let levels: Vec<Cow<'a, [u8]>> = levels.into_iter().map(Into::into).collect();
        let linear = match format {
            Format::Bc1 if !levels.iter().any(|level| bc1_has_holes(level)) => {
                TextureFormat::BC1_RGB
            }
            _ => format.texture_format(),
        };
        let format = linear.in_color_space(color_space).ok_or(Error::NoSrgb(format))?;
        Ok(Self(stored::Texture::new(format, Shape::flat(width, height), levels)?))
    }

    /// Reads a KTX2 or DDS file, told apart by content. Supercompression needs the feature `zstd`.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        Ok(Self(stored::Texture::parse(file)?))
    }

    /// One level as RGBA8, as a GPU samples it. The faces, layers or slices follow one another.
    ///
    /// It takes this crate's block formats, and plain ones whose values are not floating-point.
    #[cfg(feature = "decode")]
    pub fn decode_level(&self, level: usize) -> Result<Vec<u8>, Error> {
        let (format, count) = (self.format(), self.levels().len());
        let bytes = self.levels().nth(level).ok_or(Error::NoSuchLevel { level, count })?;
        if let Some(masks) = stored::ChannelMasks::of(format) {
            let mut rgba = vec![0; bytes.len() / format.block().bytes as usize * 4];
            masks.widen(bytes, &mut rgba);
            return Ok(rgba);
        }
        let decoder = crate::decode::Decoder::of(format).ok_or(Error::NoDecoder(format))?;
        let Shape { width, height, .. } = self.shape().at_level(level as u32);
        let slices = bytes.chunks(Shape::flat(width, height).level_len(format, 0) as usize);
        let slice_len = crate::pixels::byte_len(width, height);
        let mut rgba = vec![0; slices.len() * slice_len];
        for (blocks, pixels) in slices.zip(rgba.chunks_mut(slice_len)) {
            decoder.decode_into(blocks, width, height, pixels)?;
        }
        Ok(rgba)
    }
}

impl<'a> Deref for Texture<'a> {
    type Target = stored::Texture<'a>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
