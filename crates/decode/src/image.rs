//! PNG and JPEG images as RGBA8 pixels. Decoding needs the `image` feature.

use std::fmt;

use lysa_vfs::Vfs;

use crate::error::bail;
use crate::{Bytes, Result};

/// The longest side of an image or texture, in pixels.
pub(crate) const MAX_SIDE: u32 = 32_768;
/// The most bytes that one image, texture or sound decodes to.
pub(crate) const MAX_BYTES: u64 = 1 << 30;

/// RGBA8 pixels in tight rows, top row first, with straight alpha. Cheap to clone.
#[derive(Clone, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Bytes,
    warnings: Vec<String>,
}

/// Warnings do not count.
impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        (self.width, self.height, &self.pixels) == (other.width, other.height, &other.pixels)
    }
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
        Ok(Self { width, height, pixels, warnings: Vec::new() })
    }

    /// Reads an image file as [`decode`](Self::decode) does.
    pub fn load(vfs: &Vfs, name: &str) -> Result<Self> {
        crate::load_with(vfs, name, |file, _| Self::decode(&file))
    }

    /// Decodes a PNG or JPEG, told by content. Sixteen-bit channels are reduced to eight.
    /// With the `cooked` feature, a cooked image is decoded too, at the size of its source.
    ///
    /// Without the `image` feature it fails with [`FeatureOff`](crate::ErrorKind::FeatureOff).
    pub fn decode(file: &[u8]) -> Result<Self> {
        if file.is_empty() || lysa_vfs::text::is_git_lfs_pointer(file) {
            return Err(crate::error::not_a("an image", file));
        }
        #[cfg(feature = "image")]
        return Self::decode_pixels(file);
        #[cfg(not(feature = "image"))]
        Err(crate::error::feature_off("a PNG or JPEG", "image"))
    }

    #[cfg(feature = "image")]
    fn decode_pixels(file: &[u8]) -> Result<Self> {
        #[cfg(feature = "cooked")]
        let source_size = crate::cooked_image::source_size(file)?;
        let image = lysa_pixels::decode(file).map_err(|error| restate(error, file))?;
        let (size, pixels) = ((image.width, image.height), image.rgba);
        #[cfg(feature = "cooked")]
        let (size, pixels) = match source_size {
            Some(source @ (width, height)) if source != size => {
                byte_length(width, height)?;
                (source, crate::cooked_image::stretch(&pixels, size, source))
            }
            _ => (size, pixels),
        };
        let warnings = image.flaws.iter().map(ToString::to_string).collect();
        Ok(Self { warnings, ..Self::new(size.0, size.1, pixels)? })
    }

    /// The flaws that were passed over in the file. None changes a pixel.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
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
pub(crate) fn restate(error: lysa_pixels::Error, file: &[u8]) -> crate::Error {
    use lysa_pixels::Error::{OutOfMemory, TooLarge, Unreadable, Unsupported};
    use lysa_pixels::Kind;

    use crate::error::feature_off;
    use crate::{Error, ErrorKind};
    match (&error, Kind::of(file)) {
        (Unreadable { .. }, Some(Kind::WebP)) => feature_off("WebP", "webp"),
        (Unreadable { .. }, Some(Kind::Ktx2 | Kind::Dds)) => {
            feature_off("a cooked image, or other KTX2 or DDS as pixels,", "cooked")
        }
        (Unreadable { .. }, Some(Kind::Radiance)) => {
            Error::new(ErrorKind::Unsupported, "Radiance has no 8-bit pixels; load it as a Texture")
        }
        (Unreadable { .. }, _) => {
            Error::invalid(format_args!("this is not a PNG or JPEG: {error}"))
        }
        (TooLarge { .. } | OutOfMemory { .. }, _) => Error::new(ErrorKind::Limit, error),
        (Unsupported { .. }, _) => Error::new(ErrorKind::Unsupported, error),
        _ => Error::invalid(error),
    }
}
