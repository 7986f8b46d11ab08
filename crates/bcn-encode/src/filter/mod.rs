//! Resizing that respects what the channels mean.

mod bands;
mod chain;
mod cutout;
mod halve;
mod resample;

pub use chain::{Level, MipChain};

use crate::Error;
use crate::pixels::{self, Pixel};
use bands::Bands;

/// What an image's red, green and blue mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Content {
    /// sRGB colour, which is filtered in linear light.
    Color,
    /// Values that are filtered as they are, such as roughness or height.
    Linear,
    /// Vectors, with -1 to 1 stored as 0 to 255, which are kept at unit length.
    Normal,
}

/// What an image's alpha means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Alpha {
    /// Nothing, or data of its own. It has no effect on the other channels.
    Independent,
    /// Transparency, not premultiplied. A pixel's colour counts as far as it is visible.
    Blend,
    /// A pixel is visible if its alpha is at least this. Alpha becomes 0 or 255, and the visible
    /// share of the image stays the same at every size.
    Cutout(u8),
}

/// How to average an image's pixels. The result is the same on every platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Filter {
    content: Content,
    alpha: Alpha,
}

impl Filter {
    /// A filter for images with these meanings.
    pub const fn new(content: Content, alpha: Alpha) -> Self {
        Self { content, alpha }
    }

    /// Resizes an RGBA8 image. Sizes are `(width, height)`, and no side may be 0.
    ///
    /// A side that shrinks is averaged by area, so halving an image gives its next mip level. A
    /// side that grows is interpolated, with a Catmull-Rom spline where alpha is independent.
    pub fn resize_into(
        self,
        source: &[u8],
        source_size: (u32, u32),
        target: &mut [u8],
        target_size: (u32, u32),
    ) -> Result<(), Error> {
        let source = View::new(source, source_size)?;
        let width = View::new(target, target_size)?.width;
        let target = target.as_chunks_mut().0;
        if let Alpha::Cutout(threshold) = self.alpha {
            resample::resample(self, source, target, width);
            cutout::bleed(target, width);
            cutout::Coverage::of(source.pixels, threshold).impose(target);
        } else {
            self.average(source, target, width, Bands::InTurn);
        }
        Ok(())
    }

    fn average(self, source: View<'_>, target: &mut [Pixel], width: usize, bands: Bands) {
        let is_half = source.width == 2 * width && source.pixels.len() == 4 * target.len();
        match halve::kernel(self) {
            Some(kernel) if is_half => bands.fill(target, width, |first_row, band| {
                let pixels = &source.pixels[2 * first_row * source.width..];
                halve::halve(kernel, View { pixels, ..source }, band);
            }),
            _ => resample::resample(self, source, target, width),
        }
    }
}

/// An image with at least one pixel.
#[derive(Clone, Copy)]
struct View<'a> {
    pixels: &'a [Pixel],
    width: usize,
}

impl<'a> View<'a> {
    fn new(rgba: &'a [u8], (width, height): (u32, u32)) -> Result<Self, Error> {
        pixels::check(rgba, width, height)?;
        if rgba.is_empty() {
            return Err(Error::Empty);
        }
        Ok(Self { pixels: rgba.as_chunks().0, width: width as usize })
    }
}

/// Stores the direction of a vector, or straight up if it has none.
#[inline]
fn pack_normal([x, y, z]: [f32; 3]) -> [u8; 3] {
    // The nudge settles the zero vector without a branch. It is far below one stored step.
    let z = z + 1.0 / 1024.0;
    let scale = 127.5 / (x * x + y * y + z * z + 1e-12).sqrt();
    [x, y, z].map(|part| round_in_range(part * scale + 127.5))
}

/// Rounds a value between -0.5 and 255.5. Unlike a cast, this vectorises on every target.
#[inline]
fn round_in_range(value: f32) -> u8 {
    const ONE_UNIT_PER_BIT: f32 = 12_582_912.0;
    (value + ONE_UNIT_PER_BIT).to_bits() as u8
}
