//! A material's colour factor and alpha mode, applied to texels.

use std::array;

use bcn_encode::srgb;

use super::alpha::{Alpha, to_share};

/// What to do to each texel of a source.
pub(super) enum Bake {
    Nothing,
    MakeOpaque,
    /// Each channel's new value by its old one.
    Tables(Box<[[u8; 256]; 4]>),
}

impl Bake {
    pub fn new(factor: [f32; 4], alpha: Alpha, source_has_alpha: bool) -> Self {
        match alpha {
            _ if factor != [1.0; 4] => {}
            Alpha::Opaque if source_has_alpha => return Self::MakeOpaque,
            Alpha::Mask { .. } => {}
            _ => return Self::Nothing,
        }
        Self::Tables(Box::new(array::from_fn(|channel| {
            array::from_fn(|value| match channel {
                3 => alpha.store(to_share(value as u8) * factor[3]),
                _ => srgb::from_linear(srgb::to_linear(value as u8) * factor[channel]),
            })
        })))
    }

    pub fn apply(&self, rgba: &mut [u8]) {
        let texels = rgba.as_chunks_mut::<4>().0.iter_mut();
        match self {
            Self::Nothing => {}
            // Whole words vectorise, where every fourth byte would not.
            Self::MakeOpaque => {
                texels.for_each(|t| *t = (u32::from_le_bytes(*t) | 0xff00_0000).to_le_bytes());
            }
            Self::Tables(tables) => {
                texels.for_each(|t| *t = array::from_fn(|i| tables[i][usize::from(t[i])]));
            }
        }
    }
}
