//! The public face of the BC6H encoder.

use std::fmt;
use std::ops::ControlFlow;

use lysa_lanes::{Level, dispatch};

use super::bc6h::{BLOCK_BYTES, HdrEffort, HdrImage, Rows};
use super::strips::{Layout, Strips};
use crate::{Error, Quality, pixels};

/// Encodes an image of any size to unsigned BC6H on the calling thread, as tight rows of blocks.
///
/// `rgb` has three linear values a pixel, and `blocks` has 16 bytes for each 4x4 pixels. NaN and
/// negative values are stored as 0, and those above the greatest half float, 65,504, as that. The
/// result is the same on every CPU.
///
/// ```
/// use bcn_encode::{HdrDecoder, Quality, encode_hdr_into};
///
/// let rgb = [0.25, 300.0, f32::INFINITY].repeat(8 * 8);
/// let mut blocks = [0; 2 * 2 * 16];
/// encode_hdr_into(&rgb, 8, 8, Quality::Balanced, &mut blocks)?;
/// assert_eq!(HdrDecoder::new().decode(&blocks, 8, 8)?[..3], [0.25, 300.0, 65504.0]);
/// # Ok::<(), bcn_encode::Error>(())
/// ```
///
/// # Errors
///
/// Fails if either buffer has the wrong length.
pub fn encode_hdr_into(
    rgb: &[f32],
    width: u32,
    height: u32,
    quality: Quality,
    blocks: &mut [u8],
) -> Result<(), Error> {
    HdrEncoder::new(quality).encode_into(rgb, width, height, blocks)
}

/// Encodes unsigned BC6H with more options than [`encode_hdr_into`] has.
#[derive(Clone, Copy)]
#[must_use]
pub struct HdrEncoder<'a> {
    quality: Quality,
    strips: Strips<'a>,
    level: Level,
}

impl<'a> HdrEncoder<'a> {
    /// An encoder that writes tight rows on the calling thread.
    pub fn new(quality: Quality) -> Self {
        Self { quality, strips: Strips::default(), level: Level::new() }
    }

    /// Gives every row of blocks, the last included, this many bytes. The padding is zeroed.
    pub fn row_pitch(mut self, bytes: usize) -> Self {
        self.strips.row_pitch = Some(bytes);
        self
    }

    /// Shares the work among the threads of the current rayon pool. The result is the same.
    #[cfg(feature = "threads")]
    pub fn parallel(mut self, parallel: bool) -> Self {
        self.strips.parallel = parallel;
        self
    }

    /// Calls `report`, from any thread, with the number of blocks just finished. If it breaks,
    /// encoding stops with [`Error::Cancelled`].
    pub fn progress(mut self, report: &'a (dyn Fn(usize) -> ControlFlow<()> + Sync)) -> Self {
        self.strips.progress = Some(report);
        self
    }

    /// Encodes an image into a new buffer.
    ///
    /// # Errors
    ///
    /// As [`HdrEncoder::encode_into`].
    pub fn encode(&self, rgb: &[f32], width: u32, height: u32) -> Result<Vec<u8>, Error> {
        let mut blocks = self.layout(rgb, width, height)?.allocate()?;
        self.encode_into(rgb, width, height, &mut blocks)?;
        Ok(blocks)
    }

    /// Encodes an image of any size. Blocks that hang over its edge repeat the last pixels.
    ///
    /// # Errors
    ///
    /// Fails if a buffer has the wrong length or the row pitch is too small, or when cancelled.
    pub fn encode_into(
        &self,
        rgb: &[f32],
        width: u32,
        height: u32,
        blocks: &mut [u8],
    ) -> Result<(), Error> {
        let layout = self.layout(rgb, width, height)?;
        let image = HdrImage { rgb, width: width as usize, height: height as usize };
        let (effort, pitch) = (HdrEffort::of(self.quality), layout.pitch);
        let encode = |_: &mut (), first_row, rows: &mut [u8]| {
            dispatch(self.level, Rows { effort, image, first_row, pitch, rows });
        };
        self.strips.fill(layout, blocks, || (), encode)
    }

    fn layout(&self, rgb: &[f32], width: u32, height: u32) -> Result<Layout, Error> {
        pixels::check_values(rgb.len(), width, height, 3)?;
        self.strips.layout(width, height, BLOCK_BYTES)
    }
}

impl fmt::Debug for HdrEncoder<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("HdrEncoder")
            .field("quality", &self.quality)
            .field("row_pitch", &self.strips.row_pitch)
            .finish_non_exhaustive()
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_gives_the_same_bytes() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut rgb = Vec::new();
        for _ in 0..3000 {
            // Floats of any bits, from nearly flat to pure noise, and mostly in a half's range.
            let bits = if random.u8(..8) == 0 { 0..=u32::MAX } else { 0x3300_0000..=0x4800_0000 };
            let (colour, grain) = ([(); 3].map(|()| random.u32(bits.clone())), random.u32(..20));
            rgb.extend((0..48).map(|i| f32::from_bits(colour[i % 3] ^ random.u32(..) >> grain)));
        }
        for quality in Quality::ALL {
            let encoder = HdrEncoder::new(quality);
            for (width, height) in [(4, 12000), (250, 192)] {
                let expected = encoder.encode(&rgb, width, height).unwrap();
                for level in lysa_lanes::runnable_levels() {
                    let blocks = HdrEncoder { level, ..encoder }.encode(&rgb, width, height);
                    assert!(blocks.unwrap() == expected, "{encoder:?} differs at {level:?}");
                }
            }
        }
    }
}
