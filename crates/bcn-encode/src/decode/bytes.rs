//! BC1 to BC5 and BC7 to RGBA8.

use lysa_texture_format::TextureFormat;

use super::rows::Rows;
use crate::pixels::{self, Pixel};
use crate::{Error, Format};

/// Decodes tight rows of blocks into RGBA8. [`Decoder`] has the details, and reads padded rows.
pub fn decode_into(
    blocks: &[u8],
    width: u32,
    height: u32,
    format: Format,
    rgba: &mut [u8],
) -> Result<(), Error> {
    Decoder::new(format).decode_into(blocks, width, height, rgba)
}

/// Decodes images of any size into RGBA8.
///
/// Channels that a format lacks come out as a GPU samples them: green and blue 0, alpha 255.
#[derive(Clone, Copy, Debug)]
pub struct Decoder {
    format: Format,
    /// The fourth colour of BC1 is black, and not a hole.
    opaque: bool,
    row_pitch: Option<usize>,
}

impl Decoder {
    /// A decoder of tight rows, whose input must have exactly the image's encoded length.
    pub const fn new(format: Format) -> Self {
        Self { format, opaque: false, row_pitch: None }
    }

    /// The decoder of a GPU format, if there is one. It tells BC1 without alpha from BC1 with it.
    pub fn of(format: TextureFormat) -> Option<Self> {
        Some(Self { opaque: !format.has_channel('a'), ..Self::new(Format::of(format)?) })
    }

    /// Sets the bytes from one row of blocks to the next. The input may then end anywhere after
    /// its last block.
    #[must_use]
    pub const fn row_pitch(mut self, bytes: usize) -> Self {
        self.row_pitch = Some(bytes);
        self
    }

    /// Decodes into a new buffer.
    pub fn decode(&self, blocks: &[u8], width: u32, height: u32) -> Result<Vec<u8>, Error> {
        self.rows(blocks, width, height)?;
        let mut rgba = vec![0; pixels::byte_len(width, height)];
        self.decode_into(blocks, width, height, &mut rgba)?;
        Ok(rgba)
    }

    /// Decodes into `rgba`, which holds exactly four bytes for each pixel.
    pub fn decode_into(
        &self,
        blocks: &[u8],
        width: u32,
        height: u32,
        rgba: &mut [u8],
    ) -> Result<(), Error> {
        let rows = self.rows(blocks, width, height)?;
        pixels::check(rgba, width, height)?;
        rows.decode(rgba.as_chunks_mut().0, |block| {
            let mut texels = decode_block(self.format, block);
            if self.opaque && self.format == Format::Bc1 {
                texels.iter_mut().for_each(|[.., alpha]| *alpha = 255);
            }
            texels
        });
        Ok(())
    }

    fn rows<'a>(&self, blocks: &'a [u8], width: u32, height: u32) -> Result<Rows<'a>, Error> {
        Rows::new(blocks, self.format.block_bytes(), self.row_pitch, width, height)
    }
}

fn decode_block(format: Format, block: &[u8]) -> [Pixel; 16] {
    use texpresso::Format as Legacy;
    match format {
        Format::Bc1 => Legacy::Bc1.decompress_block(block),
        Format::Bc2 => Legacy::Bc2.decompress_block(block),
        Format::Bc3 => Legacy::Bc3.decompress_block(block),
        Format::Bc4 => Legacy::Bc4.decompress_block(block).map(|[red, ..]| [red, 0, 0, 255]),
        Format::Bc5 => Legacy::Bc5.decompress_block(block),
        Format::Bc7 => {
            let mut texels = [[0; 4]; 16];
            bcdec_rs::bc7(block, texels.as_flattened_mut(), 16);
            texels
        }
    }
}
