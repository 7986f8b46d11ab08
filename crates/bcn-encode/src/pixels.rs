//! The one check of an RGBA8 buffer against its size.

use crate::Error;

pub(crate) type Pixel = [u8; 4];

/// The length of an RGBA8 image, or `usize::MAX` if no buffer could hold it.
pub(crate) fn byte_len(width: u32, height: u32) -> usize {
    (width as usize).saturating_mul(height as usize).saturating_mul(4)
}

pub(crate) fn check(rgba: &[u8], width: u32, height: u32) -> Result<(), Error> {
    if rgba.len() == byte_len(width, height) {
        Ok(())
    } else {
        Err(Error::PixelLength { width, height, actual: rgba.len() })
    }
}
