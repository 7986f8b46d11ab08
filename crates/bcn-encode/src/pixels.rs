//! The checks of pixel buffers against their sizes.

use crate::Error;

pub(crate) type Pixel = [u8; 4];

/// The length of an RGBA8 image, or `usize::MAX` if no buffer could hold it.
pub(crate) fn byte_len(width: u32, height: u32) -> usize {
    value_count(width, height, 4)
}

pub(crate) fn value_count(width: u32, height: u32, per_pixel: usize) -> usize {
    (width as usize).saturating_mul(height as usize).saturating_mul(per_pixel)
}

#[cfg(any(feature = "encode", feature = "decode"))]
pub(crate) fn check_values(
    actual: usize,
    width: u32,
    height: u32,
    per_pixel: usize,
) -> Result<(), Error> {
    if actual == value_count(width, height, per_pixel) {
        Ok(())
    } else {
        Err(Error::ValueCount { width, height, per_pixel, actual })
    }
}

pub(crate) fn check(rgba: &[u8], width: u32, height: u32) -> Result<(), Error> {
    if rgba.len() == byte_len(width, height) {
        Ok(())
    } else {
        Err(Error::PixelLength { width, height, actual: rgba.len() })
    }
}
