//! The public face of the encoder: options, checks, threads and progress.

use std::fmt;
use std::ops::ControlFlow;

use lysa_lanes::{Level, dispatch};

use super::effort::Effort;
use super::rdo::{Compressor, Protection, Rdo, Window, rdo_window_rows};
use super::settings::Settings;
use super::strips::{Layout, Strips};
use super::tile::Image;
use super::worker::Worker;
use crate::{Error, Format, Quality, pixels};

/// Changes whenever the same input may give other blocks. Put it in the key of a cache.
pub const ENCODER_VERSION: u32 = 2;

/// Encodes an image of any size on the calling thread, as tight rows of blocks.
///
/// `rgba` has four bytes a pixel, and `blocks` must be [`Format::encoded_len`] long. The result is
/// the same on every CPU.
///
/// ```
/// use bcn_encode::{Format, Quality, encode_into};
///
/// let rgba = [200; 8 * 8 * 4];
/// let mut blocks = vec![0; Format::Bc7.encoded_len(8, 8)];
/// encode_into(&rgba, 8, 8, Format::Bc7, Quality::Balanced, &mut blocks)?;
/// # Ok::<(), bcn_encode::Error>(())
/// ```
///
/// # Errors
///
/// Fails if either buffer has the wrong length.
pub fn encode_into(
    rgba: &[u8],
    width: u32,
    height: u32,
    format: Format,
    quality: Quality,
    blocks: &mut [u8],
) -> Result<(), Error> {
    Encoder::new(format, quality).encode_into(rgba, width, height, blocks)
}

/// Like [`encode_into`], with rate-distortion optimisation for the least plain error: see
/// [`Encoder::rdo`].
///
/// # Errors
///
/// Fails if either buffer has the wrong length, or `lambda` is negative or not finite.
pub fn encode_rdo_into(
    rgba: &[u8],
    width: u32,
    height: u32,
    format: Format,
    quality: Quality,
    lambda: f32,
    blocks: &mut [u8],
) -> Result<(), Error> {
    Encoder::new(format, quality).rdo(lambda).encode_into(rgba, width, height, blocks)
}

/// Encodes with more options than [`encode_into`] has.
///
/// ```
/// use bcn_encode::{Encoder, Format, Quality};
///
/// let encoder = Encoder::new(Format::Bc1, Quality::High).punch_through(128).row_pitch(256);
/// let blocks = encoder.encode(&[200; 8 * 8 * 4], 8, 8)?;
/// assert_eq!(blocks.len(), 2 * 256);
/// # Ok::<(), bcn_encode::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Encoder<'a> {
    format: Format,
    quality: Quality,
    effort: &'static Effort,
    weights: [f32; 4],
    punch_through: Option<u8>,
    lambda: f32,
    protection: Protection,
    compressor: Compressor,
    strips: Strips<'a>,
    level: Level,
}

impl<'a> Encoder<'a> {
    /// An encoder that weighs all channels alike and writes tight rows on the calling thread.
    pub fn new(format: Format, quality: Quality) -> Self {
        Self {
            format,
            quality,
            effort: Effort::of(quality),
            weights: [1.0; 4],
            punch_through: None,
            lambda: 0.0,
            protection: Protection::None,
            compressor: Compressor::Zstandard,
            strips: Strips::default(),
            level: Level::new(),
        }
    }

    /// Searches as `effort` says, whatever the quality.
    #[cfg(feature = "tuning")]
    #[doc(hidden)]
    pub fn effort(self, effort: &'static Effort) -> Self {
        Self { effort, ..self }
    }

    /// Sets how much the squared errors of red, green, blue and alpha count. Only the ratios
    /// matter, up to 1,000 to 1, and only between channels that share bits.
    pub fn weights(self, weights: [f32; 4]) -> Self {
        Self { weights, ..self }
    }

    /// In BC1, stores pixels whose alpha is below `threshold` as transparent black. Without this,
    /// BC1 ignores alpha. Other formats are not affected.
    pub fn punch_through(self, threshold: u8) -> Self {
        Self { punch_through: Some(threshold), ..self }
    }

    /// Rate-distortion optimisation: accepts `lambda` more squared error in a block for each bit that
    /// this saves once the blocks are compressed with Zstandard or the like. 0 turns it off.
    ///
    /// ```
    /// use bcn_encode::{Encoder, Format, MILD_RDO_LAMBDA, Protection, Quality};
    ///
    /// let encoder = Encoder::new(Format::Bc7, Quality::Balanced)
    ///     .rdo(MILD_RDO_LAMBDA)
    ///     .rdo_protection(Protection::Smooth);
    /// let blocks = encoder.encode(&[200; 8 * 8 * 4], 8, 8)?;
    /// # Ok::<(), bcn_encode::Error>(())
    /// ```
    pub fn rdo(self, lambda: f32) -> Self {
        Self { lambda, ..self }
    }

    /// Sets where [`Encoder::rdo`] holds back.
    pub fn rdo_protection(self, protection: Protection) -> Self {
        Self { protection, ..self }
    }

    /// Sets the compressor whose output [`Encoder::rdo`] is to make small.
    pub fn rdo_compressor(self, compressor: Compressor) -> Self {
        Self { compressor, ..self }
    }

    /// Gives every row of blocks, the last included, this many bytes. The padding is zeroed.
    pub fn row_pitch(self, bytes: usize) -> Self {
        Self { strips: Strips { row_pitch: Some(bytes), ..self.strips }, ..self }
    }

    /// Shares the work among the threads of the current rayon pool. The result is the same.
    #[cfg(feature = "threads")]
    pub fn parallel(self, parallel: bool) -> Self {
        Self { strips: Strips { parallel, ..self.strips }, ..self }
    }

    /// Calls `report`, from any thread, with the number of blocks just finished. If it breaks,
    /// encoding stops with [`Error::Cancelled`].
    pub fn progress(self, report: &'a (dyn Fn(usize) -> ControlFlow<()> + Sync)) -> Self {
        Self { strips: Strips { progress: Some(report), ..self.strips }, ..self }
    }

    /// Encodes an image into a new buffer.
    ///
    /// # Errors
    ///
    /// As [`Encoder::encode_into`].
    pub fn encode(&self, rgba: &[u8], width: u32, height: u32) -> Result<Vec<u8>, Error> {
        let mut blocks = self.layout(rgba, width, height)?.allocate()?;
        self.encode_into(rgba, width, height, &mut blocks)?;
        Ok(blocks)
    }

    /// Encodes an image of any size. Blocks that hang over its edge repeat the last pixels.
    ///
    /// # Errors
    ///
    /// Fails if a buffer has the wrong length or an option is out of range, or when cancelled.
    pub fn encode_into(
        &self,
        rgba: &[u8],
        width: u32,
        height: u32,
        blocks: &mut [u8],
    ) -> Result<(), Error> {
        let mut layout = self.layout(rgba, width, height)?;
        let (settings, rdo) = (self.settings()?, self.checked_rdo()?);
        if rdo.is_some() {
            layout.strip_rows = rdo_window_rows(width) as usize / 4;
        }
        let (Settings { format, weights, .. }, pitch) = (settings, layout.pitch);
        let image = Image { rgba, width: width as usize, height: height as usize };
        let encode = |worker: &mut Worker<'_>, first_row, rows: &mut [u8]| {
            worker.encode_rows(image, first_row, pitch, rows);
            if let Some(rdo) = rdo {
                dispatch(
                    self.level,
                    Window { rdo, format, weights, image, first_row, pitch, rows },
                );
            }
        };
        self.strips.fill(layout, blocks, || Worker::new(&settings, self.level), encode)
    }

    fn layout(&self, rgba: &[u8], width: u32, height: u32) -> Result<Layout, Error> {
        pixels::check(rgba, width, height)?;
        self.strips.layout(width, height, self.format.block_bytes())
    }

    fn checked_rdo(&self) -> Result<Option<Rdo>, Error> {
        let Self { lambda, protection, compressor, quality, .. } = *self;
        if !(0.0..f32::INFINITY).contains(&lambda) {
            return Err(Error::Lambda);
        }
        Ok((lambda > 0.0).then_some(Rdo { lambda, protection, compressor, quality }))
    }

    fn settings(&self) -> Result<Settings, Error> {
        if !self.weights.iter().all(|weight| weight.is_finite() && *weight > 0.0) {
            return Err(Error::Weights);
        }
        // The search's thresholds are in units of error, so colour is brought to a mean weight of 1.
        let greatest = self.weights.into_iter().fold(0.0, f32::max);
        let shares = self.weights.map(|weight| (weight / greatest).max(1e-3));
        let colour = (shares[0] + shares[1] + shares[2]) / 3.0;
        Ok(Settings {
            format: self.format,
            effort: self.effort,
            weights: shares.map(|share| share / colour),
            punch_through: self.punch_through,
        })
    }
}

impl fmt::Debug for Encoder<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Encoder")
            .field("format", &self.format)
            .field("quality", &self.quality)
            .field("weights", &self.weights)
            .field("punch_through", &self.punch_through)
            .field("lambda", &self.lambda)
            .field("protection", &self.protection)
            .field("compressor", &self.compressor)
            .field("row_pitch", &self.strips.row_pitch)
            .finish_non_exhaustive()
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;

    /// Blocks from nearly flat to pure noise, two in three of them opaque.
    fn varied_blocks(count: usize) -> Vec<u8> {
        let mut random = fastrand::Rng::with_seed(1);
        let mut rgba = Vec::new();
        for block in 0..count {
            let colours: [[u8; 4]; 3] = [(); 3].map(|()| random.u32(..).to_le_bytes());
            let (used, grain) = (random.usize(1..=3), 255 >> random.u32(0..8));
            for pixel in 0..16 {
                let mut colour =
                    colours[pixel * used / 16].map(|value| value ^ random.u8(..=grain));
                colour[3] |= if block % 3 > 0 { 255 } else { 0 };
                rgba.extend(colour);
            }
        }
        rgba
    }

    #[test]
    fn every_instruction_set_gives_the_same_bytes() {
        let rgba = varied_blocks(1500);
        for format in [Format::Bc1, Format::Bc2, Format::Bc3, Format::Bc4, Format::Bc5, Format::Bc7]
        {
            for quality in Quality::ALL {
                let plain = Encoder::new(format, quality);
                let uneven = plain.weights([1.0, 900.0, 0.3, 7.0]).punch_through(128);
                let protected = uneven
                    .rdo(30.0)
                    .rdo_protection(Protection::Smooth)
                    .rdo_compressor(Compressor::Frames);
                for encoder in [plain, uneven, plain.rdo(300.0), protected] {
                    let expected = encoder.encode(&rgba, 4, 6000).unwrap();
                    for level in lysa_lanes::runnable_levels() {
                        let blocks = Encoder { level, ..encoder }.encode(&rgba, 4, 6000).unwrap();
                        assert!(blocks == expected, "{encoder:?} differs at {level:?}");
                    }
                }
            }
        }
    }
}
