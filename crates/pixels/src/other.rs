//! The formats that the `image` crate decodes whole.

#[cfg(any(feature = "tga", feature = "webp"))]
use std::borrow::Cow;
use std::io::Cursor;

use image::{ImageDecoder, ImageError};

use crate::error::Error;
#[cfg(any(feature = "tga", feature = "webp"))]
use crate::flaw::Flaw;
use crate::image_error::explain;
use crate::info::Info;
use crate::kind::Kind;
use crate::rows::{self, Layout, Opened};

#[cfg(feature = "webp")]
pub(crate) fn open_webp(file: &[u8]) -> Result<Opened<'_>, Error> {
    // A flat image of any size fits in a few bytes.
    let open = |file| {
        let decoder = image::codecs::webp::WebPDecoder::new(Cursor::new(file));
        open(Kind::WebP, decoder, u64::MAX, false)
    };
    let riff_len = file[4..].first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes));
    let (error, flaw) = if (file.len() as u64) < u64::from(riff_len) + 8 {
        (Error::CutOff(Kind::WebP), Flaw::NoEnd(Kind::WebP))
    } else {
        match open(Cow::from(file)) {
            Err(error @ Error::Damaged { .. }) => (error, Flaw::Metadata),
            opened => return opened,
        }
    };
    let opened = webp_up_to_pixels(file).and_then(|sound| open(sound.into()).ok()).ok_or(error)?;
    Ok(Opened { flaws: vec![flaw], ..opened })
}

/// A file that ends with the first picture, if that is whole, and announces no metadata.
#[cfg(feature = "webp")]
fn webp_up_to_pixels(file: &[u8]) -> Option<Vec<u8>> {
    const FLAGS_AT: usize = 20;
    const HAS_METADATA: u8 = 0x2c;
    let mut start = 12;
    let end = loop {
        let (name, length) = file.get(start..)?.first_chunk::<8>()?.split_first_chunk::<4>()?;
        let end = (start + 8).checked_add(u32::from_le_bytes(*length.first_chunk()?) as usize)?;
        if matches!(name, b"VP8 " | b"VP8L" | b"ANMF") {
            break end;
        }
        start = end.checked_next_multiple_of(2)?;
    };
    let mut sound = file.get(..end)?.to_vec();
    sound.resize(end.next_multiple_of(2), 0);
    let riff_len = u32::try_from(sound.len() - 8).ok()?;
    sound[4..8].copy_from_slice(&riff_len.to_le_bytes());
    if sound[12..].starts_with(b"VP8X") {
        *sound.get_mut(FLAGS_AT)? &= !HAS_METADATA;
    }
    Some(sound)
}

#[cfg(feature = "tga")]
pub(crate) fn open_tga(file: &[u8]) -> Result<Opened<'_>, Error> {
    const DESCRIPTOR_AT: usize = 17;
    let header: &[u8; 18] = file.first_chunk().ok_or(Error::CutOff(Kind::Tga))?;
    let (has_palette, is_grey) = (header[2] & 3 == 1, header[2] & 3 == 3);
    let (bits, stated) = (header[if has_palette { 7 } else { 16 }], header[DESCRIPTOR_AT] & 15);
    let alpha_bits = if bits == 32 || (is_grey && bits == 16) { 8 } else { 0 };
    let is_plausible = stated == alpha_bits || matches!((bits, stated), (32, 0) | (16, 1) | (8, 8));
    let (mut file, mut flaws) = (Cow::from(file), Vec::new());
    if !is_plausible {
        file.to_mut()[DESCRIPTOR_AT] ^= stated ^ alpha_bits;
        flaws.push(Flaw::AlphaBits);
    }
    // With 32 bits and no alpha stated, some writers mean alpha and others leave the byte 0.
    let may_be_padding = (bits, stated) == (32, 0);
    // A run of 128 pixels takes at least two bytes.
    let most_pixels = file.len() as u64 * 64;
    let decoder = image::codecs::tga::TgaDecoder::new(Cursor::new(file));
    Ok(Opened { flaws, ..open(Kind::Tga, decoder, most_pixels, may_be_padding)? })
}

#[cfg(feature = "bmp")]
pub(crate) fn open_bmp(file: &[u8]) -> Result<Opened<'_>, Error> {
    // A run of 255 pixels takes two bytes.
    let most_pixels = file.len() as u64 * 128;
    // Many writers declare alpha and leave it 0, which browsers show as opaque.
    open(Kind::Bmp, image::codecs::bmp::BmpDecoder::new(Cursor::new(file)), most_pixels, true)
}

#[cfg(feature = "gif")]
pub(crate) fn open_gif(file: &[u8]) -> Result<Opened<'_>, Error> {
    // A code of twelve bits stands for at most 4,096 pixels.
    let most_pixels = file.len() as u64 * 4096;
    let decoder = image::codecs::gif::GifDecoder::new(Cursor::new(file)).and_then(|mut decoder| {
        // A frame states a size of its own, which may exceed the image's.
        let mut limits = image::Limits::no_limits();
        limits.max_alloc = Some(4 * most_pixels);
        decoder.set_limits(limits).map(|()| decoder)
    });
    open(Kind::Gif, decoder, most_pixels, false)
}

fn open<'a>(
    kind: Kind,
    decoder: Result<impl ImageDecoder + Send + 'a, ImageError>,
    most_pixels: u64,
    alpha_may_be_padding: bool,
) -> Result<Opened<'a>, Error> {
    let decoder = decoder.map_err(|error| explain(kind, error))?;
    let ((width, height), color_type) = (decoder.dimensions(), decoder.color_type());
    let has_alpha = color_type.has_alpha();
    let info = Info::new(kind, (width, height), has_alpha).checked(most_pixels)?;
    let layout = Layout::bytes(color_type.channel_count().into());
    let decode = move || {
        let mut stored = rows::zeroed(decoder.total_bytes() as usize, info)?;
        // The decoders keep a working copy of their own.
        rows::check_memory(4 * info.pixel_count(), info)?;
        decoder.read_image(&mut stored).map_err(|error| explain(kind, error))?;
        let may_be_padded = alpha_may_be_padding && layout == Layout::RGBA8;
        if may_be_padded && stored.iter().skip(3).step_by(4).all(|&alpha| alpha == 0) {
            stored.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = 255);
        }
        Ok(stored)
    };
    Ok(Opened::new(info, rows::whole(layout, decode)))
}
