//! The three ways in which a DDS file names its format: DXGI number, four characters, or masks.

use alloc::format;

use super::header::{DX10, FOUR_CCS, HAS_FOUR_CC, PIXEL_FORMAT_AT, words};
use crate::error::Error;
use crate::format::TextureFormat;
use crate::masks::ChannelMasks;

const HAS_ALPHA: u32 = 0x1;
const ALPHA_ONLY: u32 = 0x2;
const HAS_PALETTE: u32 = 0x20;
const RGB: u32 = 0x40;
const YUV: u32 = 0x200;
const LUMINANCE: u32 = 0x2_0000;
const SIGNED: u32 = 0x8_0000;

/// How the file stores its pixels.
#[derive(Clone, Copy)]
pub enum Stored {
    AsIs(TextureFormat),
    /// In a way that no GPU samples, so they are widened to this RGBA8 format.
    Masked(ChannelMasks, TextureFormat),
}

/// The four-character code. Some writers forget its flag, and some leave rubbish in its place.
pub fn four_cc(file: &[u8]) -> Result<Option<[u8; 4]>, Error> {
    let [_, flags, code] = words(file, PIXEL_FORMAT_AT)?;
    let code = code.to_le_bytes();
    let is_known = code == DX10 || FOUR_CCS.iter().any(|(name, _)| *name == code);
    let has_masks = flags & (RGB | LUMINANCE | ALPHA_ONLY | SIGNED) != 0;
    let counts = if flags & HAS_FOUR_CC != 0 { code != [0; 4] } else { is_known && !has_masks };
    Ok(counts.then_some(code))
}

pub fn of_four_cc(code: [u8; 4]) -> Result<Stored, Error> {
    let row = FOUR_CCS.iter().find(|(name, _)| *name == code);
    row.map(|&(_, format)| Stored::AsIs(format))
        .ok_or_else(|| Error::Unsupported(format!("the DDS format \"{}\"", code.escape_ascii())))
}

pub fn of_dxgi(code: u32) -> Result<Stored, Error> {
    const BGRX: [u64; 4] = [0xff_0000, 0xff00, 0xff, 0];
    let masked = |pixel_len, masks, format| {
        Ok(Stored::Masked(ChannelMasks { pixel_len, masks, signed: false }, format))
    };
    let typed = match code {
        65 => return masked(1, [0, 0, 0, 0xff], TextureFormat::RGBA8),
        88 | 92 => return masked(4, BGRX, TextureFormat::RGBA8),
        93 => return masked(4, BGRX, TextureFormat::RGBA8_SRGB),
        // A TYPELESS format is read as the usual one of its family, which mostly comes next.
        1 | 9 | 15 | 23 | 27 | 33 | 48 | 53 | 60 | 70 | 73 | 76 | 79 | 82 | 94 | 97 => code + 1,
        39 => 41,
        90 => 87,
        _ => code,
    };
    let format = TextureFormat::from_dxgi(typed);
    format.map(Stored::AsIs).ok_or_else(|| Error::Unsupported(format!("DXGI format {code}")))
}

pub fn of_masks(file: &[u8]) -> Result<Stored, Error> {
    let [_, flags, _, bits, red, green, blue, alpha] = words(file, PIXEL_FORMAT_AT)?;
    if flags & (YUV | HAS_PALETTE) != 0 {
        return Err(Error::Unsupported("a DDS file with a palette or YUV pixels".into()));
    }
    if !matches!(bits, 8 | 16 | 24 | 32) {
        return Err(Error::Invalid(format!("a DDS pixel cannot have {bits} bits")));
    }
    let within = |mask: u32| u64::from(mask) & ((1 << bits) - 1);
    let alpha = if flags & (HAS_ALPHA | ALPHA_ONLY | SIGNED) != 0 { within(alpha) } else { 0 };
    let is_grey = flags & LUMINANCE != 0 || (flags & RGB != 0 && green | blue == 0);
    let masks = match within(red) {
        // Pillow puts the mask of grey, or of the alpha beside it, outside the pixel.
        _ if is_grey && bits == 16 && flags & HAS_ALPHA != 0 && alpha == 0 => {
            [255, 255, 255, 255 << 8]
        }
        0 if is_grey => [within(!0), within(!0), within(!0), 0],
        grey if is_grey => [grey, grey, grey, alpha],
        red => [red, within(green), within(blue), alpha],
    };
    let is_one_run = |mask: u64| mask & (mask + (mask & mask.wrapping_neg())) == 0;
    let signed = flags & SIGNED != 0;
    let is_sound = |&mask: &u64| is_one_run(mask) && !(signed && mask.is_power_of_two());
    if masks == [0; 4] || !masks.iter().all(is_sound) {
        return Err(Error::Invalid("the DDS channel masks describe no pixel".into()));
    }
    let masks = ChannelMasks { pixel_len: bits as usize / 8, masks, signed };
    // Few GPUs sample the 16- and 24-bit colour formats.
    let is_same = |&format: &TextureFormat| {
        ChannelMasks::of(format) == Some(masks) && (bits == 32 || !format.has_channel('b'))
    };
    let format = TextureFormat::ALL.iter().copied().find(is_same);
    Ok(format.map_or(Stored::Masked(masks, TextureFormat::RGBA8), Stored::AsIs))
}
