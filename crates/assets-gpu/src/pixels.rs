//! The rows that go to the GPU: a file's own bytes, or its blocks decompressed on the way.

use std::borrow::Cow;
use std::ops::Range;

#[cfg(feature = "decompress")]
use lysa_texture_decode::Decoder;
use lysa_texture_format::{Sample, TextureFormat};

use crate::Result;

/// Whether blocks of this format can become pixels. Signed BC4 and BC5 would lose their sign.
pub fn has_decoder(format: TextureFormat) -> bool {
    #[cfg(feature = "decompress")]
    let is_known = Decoder::of(format).is_some();
    #[cfg(not(feature = "decompress"))]
    let is_known = false;
    is_known && format.is_compressed() && format.sample() != Sample::Snorm
}

/// The plain format that holds all that a GPU would sample from blocks of `format`.
pub fn decompressed(format: TextureFormat) -> TextureFormat {
    match format.sample() {
        Sample::Float | Sample::Ufloat => TextureFormat::RGBA16_FLOAT,
        _ if format.is_srgb() => TextureFormat::RGBA8_SRGB,
        _ => TextureFormat::RGBA8,
    }
}

/// One 2D slice of one mip level.
#[derive(Clone, Copy)]
pub struct Slice<'data> {
    pub data: &'data [u8],
    /// The distance between rows in `data`.
    pub pitch: usize,
    /// In pixels.
    pub width: u32,
    /// The format of `data`, if it holds blocks but the GPU is to get pixels.
    pub decompress: Option<TextureFormat>,
}

impl<'data> Slice<'data> {
    /// Bytes that start with the first of `rows`, and the distance between rows in them.
    pub fn rows(&self, rows: Range<u32>) -> Result<(Cow<'data, [u8]>, usize)> {
        let Some(format) = self.decompress else {
            return Ok((self.data[rows.start as usize * self.pitch..].into(), self.pitch));
        };
        let block_height = format.block().height;
        let pitch = self.width as usize * decompressed(format).block().bytes as usize;
        let block_row = rows.start / block_height;
        let blocks = Self { data: &self.data[block_row as usize * self.pitch..], ..*self };
        let mut pixels = blocks.decode(format, rows.end - block_row * block_height)?;
        pixels.drain(..(rows.start % block_height) as usize * pitch);
        Ok((pixels.into(), pitch))
    }

    #[cfg(feature = "decompress")]
    fn decode(&self, format: TextureFormat, height: u32) -> Result<Vec<u8>> {
        let decoder = Decoder::of(format).expect("`has_decoder` was asked").row_pitch(self.pitch);
        let decode = if decoder.is_hdr() { Decoder::halves } else { Decoder::rgba8 };
        decode(&decoder, self.data, self.width, height)
            .map_err(|cause| crate::Error::new(crate::ErrorKind::Invalid, cause))
    }

    #[cfg(not(feature = "decompress"))]
    fn decode(&self, _: TextureFormat, _: u32) -> Result<Vec<u8>> {
        unreachable!("nothing is decompressed without the `decompress` feature")
    }
}
