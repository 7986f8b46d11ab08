//! Pixels to the stored format and back. No other file knows the encoders, so a new one goes here.

use std::ops::ControlFlow;

use bcn_encode::{Decoder, Encoder, Error, Format, Quality};
use lysa_texture_format::{ColorSpace, RowPitch, TextureFormat};

/// How pixels are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// As they are.
    Rgba8,
    /// In blocks of 4x4.
    Bcn(Format),
}

impl From<Format> for Encoding {
    fn from(format: Format) -> Self {
        Self::Bcn(format)
    }
}

/// Takes the number of blocks just finished, and says whether to go on.
pub(crate) type Progress<'a> = dyn Fn(usize) -> ControlFlow<()> + Sync + 'a;

/// An encoding with all that decides its bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Codec {
    pub encoding: Encoding,
    pub color_space: ColorSpace,
    pub quality: Quality,
    pub weights: Option<[f32; 4]>,
    /// Every alpha is 0 or 255, which even BC1 can store.
    pub is_mask: bool,
}

impl Codec {
    pub fn format(&self) -> TextureFormat {
        let linear = match self.encoding {
            Encoding::Rgba8 => TextureFormat::RGBA8,
            Encoding::Bcn(Format::Bc1) if !self.is_mask => TextureFormat::BC1_RGB,
            Encoding::Bcn(format) => format.texture_format(),
        };
        linear.in_color_space(self.color_space).unwrap_or(linear)
    }

    /// With `parallel`, it shares the work among the current pool's threads.
    pub fn encode(
        &self,
        rgba: &[u8],
        (width, height): (u32, u32),
        stored: &mut [u8],
        parallel: bool,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        let Encoding::Bcn(format) = self.encoding else {
            stored.copy_from_slice(rgba);
            return progress(rgba.len() / 4).continue_value().ok_or(Error::Cancelled);
        };
        let encoder = Encoder::new(format, self.quality).parallel(parallel).progress(progress);
        let encoder = self.weights.map_or(encoder, |weights| encoder.weights(weights));
        let encoder = if self.is_mask { encoder.punch_through(128) } else { encoder };
        encoder.encode_into(rgba, width, height, stored)
    }

    pub fn decode(&self, stored: &[u8], size: (u32, u32), rgba: &mut [u8]) -> Result<(), Error> {
        match self.encoding {
            Encoding::Rgba8 => rgba.copy_from_slice(stored),
            Encoding::Bcn(format) => {
                Decoder::new(format).decode_into(stored, size.0, size.1, rgba)?
            }
        }
        Ok(())
    }
}

/// The length of tight rows of blocks.
pub(crate) fn stored_len(format: TextureFormat, (width, height): (u32, u32)) -> usize {
    RowPitch::Tight.layout(format, width, height, 0).tight_len() as usize
}
