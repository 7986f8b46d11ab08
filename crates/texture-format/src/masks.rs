//! Plain pixels of any bit layout, widened to RGBA8.

use crate::format::{Sample, TextureFormat};

/// Where red, green, blue and alpha lie in a little-endian pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChannelMasks {
    /// From 1 to 8.
    pub(crate) pixel_len: usize,
    /// Each is one run of bits, or 0 for a channel that is absent.
    pub(crate) masks: [u64; 4],
    pub(crate) signed: bool,
}

impl ChannelMasks {
    /// The masks of a plain format whose values run from 0 or -1 to 1.
    pub fn of(format: TextureFormat) -> Option<Self> {
        if format.is_compressed() || !matches!(format.sample, Sample::Unorm | Sample::Snorm) {
            return None;
        }
        let (mut masks, mut shift) = ([0; 4], 0);
        for channel in format.names.channels.split(' ') {
            let (letter, bits) = channel.split_at(1);
            let bits: u32 = bits.parse().ok()?;
            masks["rgba".find(letter)?] = ((1 << bits) - 1) << shift;
            shift += bits;
        }
        let signed = format.sample == Sample::Snorm;
        Some(Self { pixel_len: format.block().bytes as usize, masks, signed })
    }

    /// Fills `rgba` from the start of `stored`, rounding each channel to 8 bits.
    ///
    /// An absent colour is 0 and an absent alpha 255, as on a GPU. Signed values are stored as in a
    /// normal map, with -1 as 0.
    pub fn widen(&self, stored: &[u8], rgba: &mut [u8]) {
        let pixels = rgba.as_chunks_mut::<4>().0;
        for (pixel, stored) in pixels.iter_mut().zip(stored.chunks_exact(self.pixel_len)) {
            let word = stored.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
            *pixel = core::array::from_fn(|channel| match self.masks[channel] {
                0 if channel == 3 => 255,
                0 => 0,
                mask => self.to_byte(word & mask, mask),
            });
        }
    }

    fn to_byte(self, bits: u64, mask: u64) -> u8 {
        let (value, top) = (bits >> mask.trailing_zeros(), mask >> mask.trailing_zeros());
        // The two lowest signed values both mean -1.
        let (value, top) = match self.signed {
            true => ((value ^ top.div_ceil(2)).saturating_sub(1), top - 1),
            false => (value, top),
        };
        if top == 255 { value as u8 } else { ((value * 255 + top / 2) / top) as u8 }
    }
}
