//! Radiance and OpenEXR files, whose values may exceed 1.

use std::fmt;
use std::io::Cursor;

use image::ImageDecoder;
use image::codecs::hdr::HdrDecoder;

use crate::error::{Error, contain};
use crate::image_error::explain;
use crate::info::Info;
use crate::kind::{self, Kind};
use crate::rows::check_memory;

/// The most pixels that a Radiance or OpenEXR image may have: 16,384 by 8,192, or 2 GiB of floats.
pub const MAX_HDR_PIXELS: u32 = 1 << 27;

/// Decodes a whole Radiance or OpenEXR image.
pub fn decode_hdr(file: &[u8]) -> Result<HdrImage, Error> {
    HdrReader::new(file)?.decode()
}

/// A decoded image in linear light.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HdrImage {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// Four values a pixel, top row first, as the file has them. Those of an OpenEXR file may be
    /// negative, infinite or NaN.
    pub rgba: Vec<f32>,
}

/// A Radiance or OpenEXR file whose header has been read.
pub struct HdrReader<'a> {
    info: Info,
    decoder: Box<dyn ImageDecoder + 'a>,
}

impl<'a> HdrReader<'a> {
    /// Reads and checks the header.
    pub fn new(file: &'a [u8]) -> Result<Self, Error> {
        let unreadable = || Error::Unreadable { what: kind::describe(file) };
        let kind = Kind::of(file).ok_or_else(unreadable)?;
        let decoder = contain(kind, || {
            let decoder = match kind {
                // The strict decoder knows only one of the two signatures.
                Kind::Radiance => HdrDecoder::new_nonstrict(Cursor::new(file)).map(boxed),
                #[cfg(feature = "exr")]
                Kind::OpenExr => {
                    image::codecs::openexr::OpenExrDecoder::new(Cursor::new(file)).map(boxed)
                }
                _ if kind.is_hdr() => return Err(unreadable()),
                _ => return Err(Error::Unreadable { what: "neither Radiance nor OpenEXR" }),
            };
            decoder.map_err(|error| explain(kind, error))
        })?;
        let (width, height) = decoder.dimensions();
        // A row of any length may be one run, but takes at least four bytes.
        let most_pixels = match kind {
            Kind::Radiance => file.len() as u64 / 4 * u64::from(width),
            _ => u64::MAX,
        };
        let info = Info::new(kind, (width, height), decoder.color_type().has_alpha());
        if info.checked(most_pixels)?.pixel_count() > MAX_HDR_PIXELS as usize {
            let what = format!("{width}x{height} pixels, over the limit of {MAX_HDR_PIXELS}");
            return Err(Error::Unsupported { kind, what });
        }
        Ok(Self { info, decoder })
    }

    /// The format and size.
    pub fn info(&self) -> Info {
        self.info
    }

    /// Reads the pixels.
    pub fn decode(self) -> Result<HdrImage, Error> {
        let Self { info: info @ Info { kind, width, height, has_alpha, .. }, decoder } = self;
        // The OpenEXR decoder keeps a copy of its own.
        let (count, copies) = (info.pixel_count(), if kind == Kind::OpenExr { 2 } else { 1 });
        check_memory(count.saturating_mul(copies * size_of::<[f32; 4]>()), info)?;
        let mut rgba = vec![0.0_f32; 4 * count];
        let stored = bytemuck::cast_slice_mut(&mut rgba[..count * if has_alpha { 4 } else { 3 }]);
        contain(kind, || decoder.read_image_boxed(stored).map_err(|error| explain(kind, error)))?;
        if !has_alpha {
            for pixel in (0..count).rev() {
                rgba.copy_within(3 * pixel..3 * pixel + 3, 4 * pixel);
                rgba[4 * pixel + 3] = 1.0;
            }
        }
        Ok(HdrImage { width, height, rgba })
    }
}

fn boxed<'a>(decoder: impl ImageDecoder + 'a) -> Box<dyn ImageDecoder + 'a> {
    Box::new(decoder)
}

impl fmt::Debug for HdrReader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HdrReader").field("info", &self.info).finish_non_exhaustive()
    }
}
