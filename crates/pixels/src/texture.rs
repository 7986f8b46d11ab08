//! KTX2 and DDS files in plain, BCn or ASTC formats. Only the largest level is read.

use lysa_texture_decode::{Decoder, level_rgba8};
use lysa_texture_format::{Error as Fault, Meaning, Shape, Texture};

use crate::error::Error;
use crate::info::Info;
use crate::kind::Kind;
use crate::rows::{self, Layout, Opened};

#[cfg(feature = "basis")]
pub(crate) fn has_decoder(vulkan: u32) -> bool {
    lysa_texture_format::TextureFormat::from_vulkan(vulkan).and_then(Decoder::of).is_some()
}

pub(crate) fn open(kind: Kind, file: &[u8]) -> Result<Opened<'_>, Error> {
    let texture = Texture::parse(file).map_err(|error| explain(kind, error))?;
    let (format, shape, meaning) = (texture.format(), texture.shape(), texture.meaning());
    if shape.chain_count() > 1 || shape.depth.is_some() {
        return Err(Error::Unsupported { kind, what: "a cube map, an array or a volume".into() });
    }
    if Decoder::of(format).is_none_or(|decoder| decoder.is_hdr()) {
        return Err(Error::Unsupported { kind, what: format!("pixels in {format}") });
    }
    let Shape { width, height, .. } = shape;
    let has_alpha = match meaning.swizzle[3] {
        b'1' => false,
        b'a' => format.has_channel('a'),
        _ => true,
    };
    let two_channels = format.has_channel('g') && !format.has_channel('b');
    let info = Info { kind, width, height, has_alpha, two_channels }.checked(u64::MAX)?;
    let decode = move || {
        rows::check_memory(4 * info.pixel_count(), info)?;
        let mut rgba = level_rgba8(&texture, 0).map_err(|error| Error::damaged(kind, error))?;
        straighten(&mut rgba, meaning);
        Ok(rgba)
    };
    Ok(Opened::new(info, rows::whole(Layout::RGBA8, decode)))
}

/// Applies the file's swizzle, and undoes its premultiplying.
fn straighten(rgba: &mut [u8], meaning: Meaning) {
    let pixels = rgba.as_chunks_mut::<4>().0;
    if meaning.swizzle != Meaning::default().swizzle {
        let places = meaning.swizzle.map(|from| b"rgba01".iter().position(|&name| name == from));
        for pixel in &mut *pixels {
            let choices = [pixel[0], pixel[1], pixel[2], pixel[3], 0, 255];
            *pixel = places.map(|place| place.map_or(0, |place| choices[place]));
        }
    }
    if meaning.premultiplied {
        for [colour @ .., alpha] in pixels.iter_mut().filter(|pixel| pixel[3] > 0) {
            let alpha = u32::from(*alpha);
            *colour =
                colour.map(|value| ((u32::from(value) * 255 + alpha / 2) / alpha).min(255) as u8);
        }
    }
}

fn explain(kind: Kind, error: Fault) -> Error {
    match error {
        Fault::CutOff { .. } => Error::CutOff(kind),
        Fault::Unsupported(what) => Error::Unsupported { kind, what },
        Fault::NoGpuFormat => Error::Unsupported { kind, what: "Basis Universal data".into() },
        other => Error::damaged(kind, other),
    }
}
