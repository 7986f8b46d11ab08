//! Blocks back to pixels.

use lysa_texture_format::TextureFormat;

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
        self.checked_pitch(blocks, width, height)?;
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
        let pitch = self.checked_pitch(blocks, width, height)?;
        pixels::check(rgba, width, height)?;
        if rgba.is_empty() {
            return Ok(());
        }
        let (width, block_bytes) = (width as usize, self.format.block_bytes());
        let strips = rgba.as_chunks_mut().0.chunks_mut(4 * width);
        for (strip, block_row) in strips.zip(blocks.chunks(pitch)) {
            for (x, block) in (0..width).step_by(4).zip(block_row.chunks_exact(block_bytes)) {
                let texels = decode_block(self.format, block);
                let columns = (width - x).min(4);
                for (row, texels) in strip.chunks_exact_mut(width).zip(texels.chunks_exact(4)) {
                    row[x..x + columns].copy_from_slice(&texels[..columns]);
                }
            }
            if self.opaque && self.format == Format::Bc1 {
                strip.iter_mut().for_each(|[.., alpha]| *alpha = 255);
            }
        }
        Ok(())
    }

    fn checked_pitch(&self, blocks: &[u8], width: u32, height: u32) -> Result<usize, Error> {
        let row = self.format.row_bytes(width);
        let pitch = self.row_pitch.unwrap_or(row);
        if pitch < row {
            return Err(Error::RowPitch { pitch, row });
        }
        let expected = match (height.div_ceil(4) as usize).checked_sub(1) {
            Some(padded_rows) => pitch.saturating_mul(padded_rows).saturating_add(row),
            None => 0,
        };
        let actual = blocks.len();
        if actual < expected || (actual > expected && self.row_pitch.is_none()) {
            return Err(Error::BlockLength { expected, actual });
        }
        Ok(pitch)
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
