//! One 2D image, a row of blocks at a time.

use astc_encode::Block as AstcBlock;
use half::f16;
use lysa_texture_format::{ChannelMasks, RowPitch, TextureFormat};

use crate::error::Error;
use crate::floats::Floats;

/// Decodes images of any size in one format.
#[derive(Clone, Copy, Debug)]
pub struct Decoder {
    format: TextureFormat,
    method: Method,
    row_pitch: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
enum Method {
    Plain(ChannelMasks),
    Bcn(bcn_encode::Decoder),
    Astc(AstcBlock),
    Floats(Floats),
}

impl Decoder {
    /// The decoder of `format`, if there is one. It takes tight rows, of exactly the image's length.
    pub fn of(format: TextureFormat) -> Option<Self> {
        let is_astc =
            |block: &AstcBlock| TextureFormat::astc(block.side() as u32, format.color_space());
        let method = (Floats::of(format).map(Method::Floats))
            .or_else(|| ChannelMasks::of(format).map(Method::Plain))
            .or_else(|| bcn_encode::Decoder::of(format).map(Method::Bcn))
            .or_else(|| {
                AstcBlock::ALL.into_iter().find(|b| is_astc(b) == Some(format)).map(Method::Astc)
            })?;
        Some(Self { format, method, row_pitch: None })
    }

    /// Sets the bytes from one row of blocks to the next. The input may then end anywhere after
    /// its last block.
    #[must_use]
    pub const fn row_pitch(self, bytes: usize) -> Self {
        Self { row_pitch: Some(bytes), ..self }
    }

    /// If so, it gives [`floats`](Self::floats) and [`halves`](Self::halves), and otherwise
    /// [`rgba8`](Self::rgba8).
    pub const fn is_hdr(&self) -> bool {
        matches!(self.method, Method::Floats(_))
    }

    /// Four bytes a pixel.
    pub fn rgba8(&self, stored: &[u8], width: u32, height: u32) -> Result<Vec<u8>, Error> {
        self.checked_pitch(stored, width, height)?;
        let mut rgba = vec![0; 4 * width as usize * height as usize];
        self.rgba8_into(stored, width, height, &mut rgba).map(|()| rgba)
    }

    /// Fills `rgba`, which has exactly four bytes for each pixel.
    pub fn rgba8_into(
        &self,
        stored: &[u8],
        width: u32,
        height: u32,
        rgba: &mut [u8],
    ) -> Result<(), Error> {
        let rows = self.rows(stored, width, height)?;
        if rgba.len() != 4 * width as usize * height as usize {
            return Err(Error::Length { width, height, actual: rgba.len() });
        }
        let (row_len, block_height) = (4 * width as usize, self.format.block().height as usize);
        let space = self.format.color_space();
        let strips = rows.zip(rgba.chunks_mut(row_len * block_height));
        for ((blocks, strip), top) in strips.zip((0..).step_by(block_height)) {
            let rows = (strip.len() / row_len) as u32;
            let is_legal = match self.method {
                Method::Plain(masks) => {
                    masks.widen(blocks, strip);
                    true
                }
                Method::Bcn(decoder) => decoder.decode_into(blocks, width, rows, strip).is_ok(),
                Method::Astc(block) => {
                    astc_encode::decode_into(blocks, width, rows, block, space, strip).is_ok()
                }
                Method::Floats(_) => return Err(Error::NotRgba8(self.format)),
            };
            if !is_legal {
                return Err(Error::IllegalBlock(top));
            }
        }
        Ok(())
    }

    /// Four floats a pixel.
    pub fn floats(&self, stored: &[u8], width: u32, height: u32) -> Result<Vec<f32>, Error> {
        self.hdr(stored, width, height, |value| value)
    }

    /// The image in [`TextureFormat::RGBA16_FLOAT`].
    pub fn halves(&self, stored: &[u8], width: u32, height: u32) -> Result<Vec<u8>, Error> {
        let halves = self.hdr(stored, width, height, |value| f16::from_f32(value).to_le_bytes());
        halves.map(Vec::into_flattened)
    }

    fn hdr<T: Copy + Default>(
        &self,
        stored: &[u8],
        width: u32,
        height: u32,
        convert: impl Fn(f32) -> T,
    ) -> Result<Vec<T>, Error> {
        let Method::Floats(floats) = self.method else { return Err(Error::NotFloats(self.format)) };
        let (rows, block) = (self.rows(stored, width, height)?, self.format.block());
        let (width, side) = (width as usize, block.width as usize);
        let mut pixels = vec![[T::default(); 4]; width * height as usize];
        let mut texels = [[0.0; 4]; 16];
        for (blocks, strip) in rows.zip(pixels.chunks_mut(width * side)) {
            for (block, x) in blocks.chunks(block.bytes as usize).zip((0..).step_by(side)) {
                floats.decode_block(block, &mut texels);
                for (row, texels) in strip.chunks_mut(width).zip(texels.chunks(side)) {
                    row[x..].iter_mut().zip(texels).for_each(|(to, from)| *to = from.map(&convert));
                }
            }
        }
        Ok(pixels.into_flattened())
    }

    /// The rows of blocks, without their padding.
    fn rows<'a>(
        &self,
        stored: &'a [u8],
        width: u32,
        height: u32,
    ) -> Result<impl Iterator<Item = &'a [u8]> + use<'a>, Error> {
        let pitch = self.checked_pitch(stored, width, height)?;
        let layout = RowPitch::Tight.layout(self.format, width, height, 0);
        let rows = stored.chunks(pitch).take(layout.rows as usize);
        Ok(rows.map(move |row| &row[..layout.row_bytes as usize]))
    }

    fn checked_pitch(&self, stored: &[u8], width: u32, height: u32) -> Result<usize, Error> {
        let mut layout = RowPitch::Tight.layout(self.format, width, height, 0);
        layout.pitch = self.row_pitch.map_or(layout.pitch, |pitch| pitch as u64);
        let (actual, needed) = (stored.len() as u64, layout.span());
        let fits = actual == needed || (actual > needed && self.row_pitch.is_some());
        match fits && width > 0 && height > 0 && layout.pitch >= layout.row_bytes {
            true => Ok(layout.pitch as usize),
            false => Err(Error::Length { width, height, actual: stored.len() }),
        }
    }
}
