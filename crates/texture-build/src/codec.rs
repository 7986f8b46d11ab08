//! RGBA8 to the stored format and back. No other file knows its encoders, so a new one goes here.

use std::ops::ControlFlow;

use bcn_encode::{Compressor, Encoder, Format, Protection, Quality, rdo_window_rows};
use lysa_texture_decode::Decoder;
use lysa_texture_format::{ColorSpace, RowPitch, TextureFormat};

use crate::encoding::Encoding;
use crate::source::Stop;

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
    pub rdo: Option<Rdo>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rdo {
    pub lambda: f32,
    pub protection: Protection,
    pub compressor: Compressor,
}

impl Codec {
    pub fn format(&self) -> TextureFormat {
        self.encoding.format(self.color_space, self.is_mask)
    }

    /// A level of this width may be cut at multiples of so many rows, and no byte changes.
    pub fn independent_rows(&self, width: u32) -> u32 {
        if self.rdo.is_some() { rdo_window_rows(width) } else { self.format().block().height }
    }

    /// With `parallel`, it shares the work among the current pool's threads.
    pub fn encode(
        &self,
        rgba: &[u8],
        (width, height): (u32, u32),
        stored: &mut [u8],
        parallel: bool,
        progress: &Progress<'_>,
    ) -> Result<(), Stop> {
        match self.encoding {
            Encoding::Rgba8 => stored.copy_from_slice(rgba),
            Encoding::Bcn(format) => {
                let encoder = self.bcn_encoder(format).parallel(parallel).progress(progress);
                return Ok(encoder.encode_into(rgba, width, height, stored)?);
            }
            Encoding::Astc(block) => astc_encode::Encoder::new(block, self.quality)
                .parallel(parallel)
                .encode_into(rgba, width, height, stored)
                .map_err(Stop::codec)?,
            Encoding::Hdr(_) => return Err(Stop::codec("a model's images cannot be HDR")),
        }
        let blocks = stored.len() / self.format().block().bytes as usize;
        progress(blocks).continue_value().ok_or(Stop::Cancelled)
    }

    fn bcn_encoder<'a>(&self, format: Format) -> Encoder<'a> {
        let encoder = Encoder::new(format, self.quality);
        let encoder = self.weights.map_or(encoder, |weights| encoder.weights(weights));
        let encoder = self.rdo.map_or(encoder, |Rdo { lambda, protection, compressor }| {
            encoder.rdo(lambda).rdo_protection(protection).rdo_compressor(compressor)
        });
        if self.is_mask { encoder.punch_through(128) } else { encoder }
    }
}

pub(crate) fn decoder(format: TextureFormat) -> Decoder {
    Decoder::of(format).expect("every encoding has a decoder")
}

/// The length of tight rows of blocks.
pub(crate) fn stored_len(format: TextureFormat, (width, height): (u32, u32)) -> usize {
    RowPitch::Tight.layout(format, width, height, 0).tight_len() as usize
}
