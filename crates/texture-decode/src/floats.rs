//! The formats whose values may exceed 1.

use std::array;

use half::f16;
use lysa_texture_format::TextureFormat;

const OPAQUE_BLACK: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Floats {
    Bc6h { signed: bool },
    Halves,
    Singles,
    Rgb9e5,
    Rg11b10,
}

impl Floats {
    pub fn of(format: TextureFormat) -> Option<Self> {
        use TextureFormat as F;
        Some(match format {
            F::BC6H | F::BC6H_SIGNED => Self::Bc6h { signed: format == F::BC6H_SIGNED },
            F::R16_FLOAT | F::RG16_FLOAT | F::RGBA16_FLOAT => Self::Halves,
            F::R32_FLOAT | F::RG32_FLOAT | F::RGBA32_FLOAT => Self::Singles,
            F::RGB9E5 => Self::Rgb9e5,
            F::RG11B10_FLOAT => Self::Rg11b10,
            _ => return None,
        })
    }

    /// Fills the start of `texels` from one block, row by row, or from one plain pixel.
    pub fn decode_block(self, stored: &[u8], texels: &mut [[f32; 4]; 16]) {
        let word = || stored.first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes));
        let half = |bits: u16| f16::from_bits(bits).to_f32();
        let opaque = |[red, green, blue]: [f32; 3]| [red, green, blue, 1.0];
        match self {
            Self::Bc6h { signed } => {
                let mut halves = [[0; 3]; 16];
                bcdec_rs::bc6h_half(stored, halves.as_flattened_mut(), 4 * 3, signed);
                *texels = halves.map(|texel| opaque(texel.map(half)));
            }
            Self::Halves => texels[0] = channels(stored, |bytes| half(u16::from_le_bytes(bytes))),
            Self::Singles => texels[0] = channels(stored, f32::from_le_bytes),
            Self::Rgb9e5 => {
                // The exponent's bias is 15, and the nine bits are all fraction.
                let step = f32::from_bits(((word() >> 27) + 127 - 15 - 9) << 23);
                texels[0] = opaque([0, 9, 18].map(|at| (word() >> at & 511) as f32 * step));
            }
            Self::Rg11b10 => {
                // Each is the top of a half float without its sign.
                let tops = [word() << 4 & 0x7ff0, word() >> 7 & 0x7ff0, word() >> 17 & 0x7fe0];
                texels[0] = opaque(tops.map(|bits| half(bits as u16)));
            }
        }
    }
}

fn channels<const N: usize>(stored: &[u8], value: impl Fn([u8; N]) -> f32) -> [f32; 4] {
    let stored = stored.as_chunks().0;
    array::from_fn(|channel| stored.get(channel).map_or(OPAQUE_BLACK[channel], |&b| value(b)))
}
