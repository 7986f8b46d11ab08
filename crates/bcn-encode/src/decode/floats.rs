//! BC6H to floats or half floats.

use lysa_texture_format::TextureFormat;

use super::rows::Rows;
use crate::{Error, pixels};

const HALF_ONE: u16 = 0x3C00;

/// Decodes BC6H images of any size. Blocks in a reserved mode come out black, as on a GPU.
#[derive(Clone, Copy, Debug, Default)]
pub struct HdrDecoder {
    signed: bool,
    row_pitch: Option<usize>,
}

impl HdrDecoder {
    /// A decoder of unsigned blocks in tight rows, whose input must have exactly the image's length.
    pub const fn new() -> Self {
        Self { signed: false, row_pitch: None }
    }

    /// The decoder of a GPU format, if that is signed or unsigned BC6H.
    pub fn of(format: TextureFormat) -> Option<Self> {
        let signed = format == TextureFormat::BC6H_SIGNED;
        (signed || format == TextureFormat::BC6H).then_some(Self { signed, row_pitch: None })
    }

    /// Sets the bytes from one row of blocks to the next. The input may then end anywhere after
    /// its last block.
    #[must_use]
    pub const fn row_pitch(mut self, bytes: usize) -> Self {
        self.row_pitch = Some(bytes);
        self
    }

    /// Decodes into a new buffer of three values a pixel.
    pub fn decode(&self, blocks: &[u8], width: u32, height: u32) -> Result<Vec<f32>, Error> {
        self.rows(blocks, width, height)?;
        let mut rgb = vec![0.0; pixels::value_count(width, height, 3)];
        self.decode_into(blocks, width, height, &mut rgb)?;
        Ok(rgb)
    }

    /// Decodes into `rgb`, which holds exactly three values for each pixel.
    pub fn decode_into(
        &self,
        blocks: &[u8],
        width: u32,
        height: u32,
        rgb: &mut [f32],
    ) -> Result<(), Error> {
        let rows = self.rows(blocks, width, height)?;
        pixels::check_values(rgb.len(), width, height, 3)?;
        rows.decode(rgb.as_chunks_mut().0, |block| {
            let mut texels = [[0.0; 3]; 16];
            bcdec_rs::bc6h_float(block, texels.as_flattened_mut(), 12, self.signed);
            texels
        });
        Ok(())
    }

    /// Decodes into `rgba`, which holds exactly eight bytes for each pixel: little-endian half
    /// floats, with alpha 1. That is what a GPU without BC6H can take in its place.
    pub fn decode_rgba16f_into(
        &self,
        blocks: &[u8],
        width: u32,
        height: u32,
        rgba: &mut [u8],
    ) -> Result<(), Error> {
        let rows = self.rows(blocks, width, height)?;
        pixels::check_values(rgba.len(), width, height, 8)?;
        rows.decode(rgba.as_chunks_mut().0.as_chunks_mut().0, |block| {
            let mut texels = [[0; 3]; 16];
            bcdec_rs::bc6h_half(block, texels.as_flattened_mut(), 12, self.signed);
            texels.map(|[r, g, b]| [r, g, b, HALF_ONE].map(u16::to_le_bytes))
        });
        Ok(())
    }

    fn rows<'a>(&self, blocks: &'a [u8], width: u32, height: u32) -> Result<Rows<'a>, Error> {
        Rows::new(blocks, TextureFormat::BC6H.block().bytes as usize, self.row_pitch, width, height)
    }
}
