//! The rows that go to the GPU: a file's own bytes, or its blocks decompressed on the way.

use std::borrow::Cow;
use std::ops::Range;

use lysa_texture_format::TextureFormat;

use crate::Result;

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
        let (block_height, pitch) = (format.block().height, self.width as usize * 4);
        let block_row = rows.start / block_height;
        let blocks = Self { data: &self.data[block_row as usize * self.pitch..], ..*self };
        let mut pixels = blocks.decode(format, rows.end - block_row * block_height)?;
        pixels.drain(..(rows.start % block_height) as usize * pitch);
        Ok((pixels.into(), pitch))
    }

    #[cfg(feature = "decompress")]
    fn decode(&self, format: TextureFormat, height: u32) -> Result<Vec<u8>> {
        let decoder = bcn_encode::Decoder::of(format).ok_or(bcn_encode::Error::NoDecoder(format));
        decoder
            .and_then(|decoder| decoder.row_pitch(self.pitch).decode(self.data, self.width, height))
            .map_err(|cause| crate::Error::new(crate::ErrorKind::Invalid, cause))
    }

    #[cfg(not(feature = "decompress"))]
    fn decode(&self, _: TextureFormat, _: u32) -> Result<Vec<u8>> {
        unreachable!("nothing is decompressed without the `decompress` feature")
    }
}
