//! PNG and JPEG images as RGBA8 pixels. Decoding needs the `image` feature.

use std::fmt;

use crate::error::bail;
use crate::{Bytes, Result};

/// The longest side of an image or texture, in pixels.
pub(crate) const MAX_SIDE: u32 = 32_768;
/// The most bytes that one image, texture or sound decodes to.
pub(crate) const MAX_BYTES: u64 = 1 << 30;

/// RGBA8 pixels in tight rows, top row first, with straight alpha. Cheap to clone.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Bytes,
}

impl Image {
    /// Wraps `width * height * 4` bytes without copying them.
    pub fn new(width: u32, height: u32, pixels: impl Into<Bytes>) -> Result<Self> {
        let pixels = pixels.into();
        let expected = byte_length(width, height)?;
        if pixels.len() != expected {
            bail!(
                Invalid,
                "{width}x{height} RGBA pixels take {expected} bytes, not {}",
                pixels.len()
            );
        }
        Ok(Self { width, height, pixels })
    }

    /// Decodes a PNG or JPEG, told by content. Sixteen-bit channels are rounded to eight.
    #[cfg(feature = "image")]
    pub fn decode(file: &[u8]) -> Result<Self> {
        crate::error::contain("image", || codec::decode(file))
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// All pixels, four bytes each.
    pub fn pixels(&self) -> &Bytes {
        &self.pixels
    }

    /// All pixels, four bytes each.
    pub fn into_pixels(self) -> Bytes {
        self.pixels
    }

    /// The pixel `x` from the left and `y` from the top, if that is inside the image.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        (x < self.width && y < self.height)
            .then(|| self.pixels.as_chunks().0[(y * self.width + x) as usize])
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}

/// The bytes that RGBA8 pixels of this size take, if the size is within the limits.
pub(crate) fn byte_length(width: u32, height: u32) -> Result<usize> {
    if width == 0 || height == 0 {
        bail!(Invalid, "an image of {width}x{height} has no pixels");
    }
    if width.max(height) > MAX_SIDE {
        bail!(Limit, "{width}x{height} pixels is over the limit of {MAX_SIDE} a side");
    }
    let length = u64::from(width) * u64::from(height) * 4;
    if length > MAX_BYTES {
        bail!(Limit, "{width}x{height} pixels is over the limit of 1 GiB decoded");
    }
    Ok(length as usize)
}

#[cfg(feature = "image")]
mod codec {
    use std::io::Cursor;

    use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

    use super::{Image, byte_length};
    use crate::error::bail;
    use crate::{Error, Result};

    pub(super) fn decode(file: &[u8]) -> Result<Image> {
        let (format, name) = match image::guess_format(file) {
            Ok(ImageFormat::Png) => (ImageFormat::Png, "PNG"),
            Ok(ImageFormat::Jpeg) => (ImageFormat::Jpeg, "JPEG"),
            Ok(other) => bail!(Unsupported, "the image is {other:?}; save it as PNG or JPEG"),
            Err(_) => return Err(crate::error::not_a("a PNG or JPEG image", file)),
        };
        if format == ImageFormat::Jpeg && !reaches_end_marker(file) {
            bail!(Invalid, "the JPEG is cut off");
        }
        let damaged = |cause: ImageError| {
            Error::invalid(format_args!("the {name} is damaged or cut off: {cause}"))
        };
        let decoder =
            ImageReader::with_format(Cursor::new(file), format).into_decoder().map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        byte_length(width, height)?;
        // Deflate packs at most 1,032 bytes, so 8,256 one-bit pixels, into a byte. JPEG packs fewer.
        if u64::from(width) * u64::from(height) / 8_256 > file.len() as u64 {
            bail!(
                Invalid,
                "the {name} is too short for the {width}x{height} pixels that it claims"
            );
        }
        let pixels = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8();
        Image::new(width, height, pixels.into_raw())
    }

    /// The JPEG decoder paints what is missing grey, so the markers have to tell.
    fn reaches_end_marker(mut rest: &[u8]) -> bool {
        loop {
            let skip = match *rest {
                [0xFF, 0xD9, ..] => return true,
                [0xFF, 0xC0..=0xCF | 0xDA..=0xFE, high, low, ..] => {
                    2 + usize::from(u16::from_be_bytes([high, low]))
                }
                _ => 1,
            };
            let Some(next) = rest.get(skip..) else { return false };
            rest = next;
        }
    }
}
