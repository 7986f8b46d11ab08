//! The rows that go to the GPU: a file's own bytes, or its blocks decompressed on the way.

use std::borrow::Cow;
use std::ops::Range;

use crate::Result;

/// The BC formats that can be turned into RGBA8.
#[derive(Clone, Copy, Debug)]
pub enum Codec {
    Bc1,
    Bc2,
    Bc3,
    Bc4,
    Bc5,
    Bc7,
}

/// One 2D slice of one mip level.
#[derive(Clone, Copy)]
pub struct Slice<'data> {
    pub data: &'data [u8],
    /// The distance between rows in `data`.
    pub pitch: usize,
    /// In pixels.
    pub width: u32,
    /// Set if `data` holds blocks but the GPU is to get pixels.
    pub decompress: Option<Codec>,
}

impl<'data> Slice<'data> {
    /// Bytes that start with the first of `rows`, and the distance between rows in them.
    pub fn rows(&self, rows: Range<u32>) -> Result<(Cow<'data, [u8]>, usize)> {
        let Some(codec) = self.decompress else {
            return Ok((self.data[rows.start as usize * self.pitch..].into(), self.pitch));
        };
        let (block_row, pitch) = (rows.start / 4, self.width as usize * 4);
        let blocks = Self { data: &self.data[block_row as usize * self.pitch..], ..*self };
        let mut pixels = blocks.decode(codec, rows.end - block_row * 4)?;
        pixels.drain(..(rows.start % 4) as usize * pitch);
        Ok((pixels.into(), pitch))
    }

    #[cfg(feature = "decompress")]
    fn decode(&self, codec: Codec, height: u32) -> Result<Vec<u8>> {
        use bcn_encode::{Decoder, Format};
        let format = match codec {
            Codec::Bc1 => Format::Bc1,
            Codec::Bc2 => Format::Bc2,
            Codec::Bc3 => Format::Bc3,
            Codec::Bc4 => Format::Bc4,
            Codec::Bc5 => Format::Bc5,
            Codec::Bc7 => Format::Bc7,
        };
        let pixels =
            Decoder::new(format).row_pitch(self.pitch).decode(self.data, self.width, height);
        pixels.map_err(|cause| crate::Error::new(crate::ErrorKind::Invalid, cause))
    }

    #[cfg(not(feature = "decompress"))]
    fn decode(&self, _: Codec, _: u32) -> Result<Vec<u8>> {
        unreachable!("no codec is chosen without the `decompress` feature")
    }
}
