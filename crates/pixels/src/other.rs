//! The formats that the `image` crate decodes whole.

use std::io::{Cursor, ErrorKind};

use image::{ImageDecoder, ImageError};

use crate::rows::{self, Layout, Opened};
use crate::{Error, Info, Kind};

#[cfg(feature = "webp")]
pub(crate) fn open_webp(file: &[u8]) -> Opened<'_> {
    let riff_len = file[4..].first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes));
    if (file.len() as u64) < u64::from(riff_len) + 8 {
        return Err(Error::CutOff(Kind::WebP));
    }
    // A flat image of any size fits in a few bytes.
    open(Kind::WebP, image::codecs::webp::WebPDecoder::new(Cursor::new(file)), u64::MAX)
}

#[cfg(feature = "tga")]
pub(crate) fn open_tga(file: &[u8]) -> Opened<'_> {
    // A run of 128 pixels takes at least two bytes.
    let most_pixels = file.len() as u64 * 64;
    open(Kind::Tga, image::codecs::tga::TgaDecoder::new(Cursor::new(file)), most_pixels)
}

fn open<'a>(
    kind: Kind,
    decoder: Result<impl ImageDecoder + Send + 'a, ImageError>,
    most_pixels: u64,
) -> Opened<'a> {
    let decoder = decoder.map_err(|error| explain(kind, error))?;
    let ((width, height), color_type) = (decoder.dimensions(), decoder.color_type());
    let has_alpha = color_type.has_alpha();
    let info = Info { kind, width, height, has_alpha }.checked(most_pixels)?;
    let layout = Layout::bytes(color_type.channel_count().into());
    let decode = move || {
        let mut stored = rows::zeroed(decoder.total_bytes() as usize, info)?;
        // The decoders keep a working copy of their own.
        rows::check_memory(4 * info.pixel_count(), info)?;
        decoder.read_image(&mut stored).map_err(|error| explain(kind, error))?;
        Ok(stored)
    };
    Ok((info, rows::whole(layout, decode)))
}

fn explain(kind: Kind, error: ImageError) -> Error {
    match error {
        ImageError::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => {
            Error::CutOff(kind)
        }
        other => Error::damaged(kind, other),
    }
}
