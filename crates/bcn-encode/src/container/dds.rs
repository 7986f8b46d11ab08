//! DirectDraw Surface files, with and without the DX10 header.

use std::borrow::Cow;
use std::io::{self, Write};

use super::{
    Codes, ColorSpace, Header, Texture, code_of, format_of, part, push_words, unsupported, words,
};
use crate::{Error, Format};

pub(super) const MAGIC: &[u8] = b"DDS ";
const HEADER_END: usize = 128;
const DX10_HEADER_END: usize = 148;
const PIXEL_FORMAT_AT: usize = 76;
const CAPS2_AT: usize = 112;

const HAS_FOUR_CC: u32 = 0x4;
const CUBE_OR_VOLUME: u32 = 0x20_0200;
const TEXTURE_2D: u32 = 3;
const DX10_CUBE: u32 = 0x4;

const DXGI_FORMATS: Codes = [
    (None, 28, 29),
    (Some(Format::Bc1), 71, 72),
    (Some(Format::Bc2), 74, 75),
    (Some(Format::Bc3), 77, 78),
    (Some(Format::Bc4), 80, 0),
    (Some(Format::Bc5), 83, 0),
    (Some(Format::Bc7), 98, 99),
];

/// Each format's first name is the one written.
const FOUR_CCS: [(Format, [u8; 4]); 7] = [
    (Format::Bc1, *b"DXT1"),
    (Format::Bc2, *b"DXT3"),
    (Format::Bc3, *b"DXT5"),
    (Format::Bc4, *b"ATI1"),
    (Format::Bc4, *b"BC4U"),
    (Format::Bc5, *b"ATI2"),
    (Format::Bc5, *b"BC5U"),
];

pub(super) fn parse(file: &[u8]) -> Result<Texture<'_>, Error> {
    let [_, _, height, width, _, _, level_count] = words(file, MAGIC.len())?;
    let [caps2] = words(file, CAPS2_AT)?;
    if caps2 & CUBE_OR_VOLUME != 0 {
        return unsupported("a cube map, array or volume");
    }
    let (format, color_space, data_at) = parse_format(file)?;
    let header = Header { format, color_space, opaque_bc1: false, width, height };
    let level_count = level_count.max(1);
    header.check(level_count)?;
    let mut offset = data_at as u64;
    let levels = (0..level_count as usize).map(|level| {
        let bytes = part(file, offset, header.level_len(level) as u64)?;
        offset += bytes.len() as u64;
        Ok(Cow::Borrowed(bytes))
    });
    Ok(Texture { header, levels: levels.collect::<Result<_, Error>>()? })
}

/// The format, and the offset of the first level.
fn parse_format(file: &[u8]) -> Result<(Option<Format>, ColorSpace, usize), Error> {
    let [_, flags, four_cc] = words(file, PIXEL_FORMAT_AT)?;
    let four_cc = four_cc.to_le_bytes();
    if flags & HAS_FOUR_CC == 0 {
        return unsupported("a DDS file with channel masks instead of blocks");
    }
    if &four_cc != b"DX10" {
        return match FOUR_CCS.iter().find(|(_, name)| *name == four_cc) {
            Some(&(format, _)) => Ok((Some(format), ColorSpace::Linear, HEADER_END)),
            None => unsupported(format!("the DDS format \"{}\"", four_cc.escape_ascii())),
        };
    }
    let [dxgi_format, dimension, flags, layers] = words(file, HEADER_END)?;
    if dimension != TEXTURE_2D || flags & DX10_CUBE != 0 || layers > 1 {
        return unsupported("a cube map, array or volume");
    }
    match format_of(&DXGI_FORMATS, dxgi_format) {
        Some((format, color_space)) => Ok((format, color_space, DX10_HEADER_END)),
        None => unsupported(format!("DXGI format {dxgi_format}")),
    }
}

pub(super) fn write(texture: &Texture<'_>, out: &mut dyn Write) -> io::Result<()> {
    // Capabilities, height, width, pixel format and mip count.
    const FIELDS_PRESENT: u32 = 0x2_1007;
    const HAS_PITCH: u32 = 0x8;
    const HAS_LINEAR_SIZE: u32 = 0x8_0000;
    const IS_TEXTURE: u32 = 0x1000;
    const HAS_MIPS: u32 = 0x40_0008;

    let Texture { header, levels } = texture;
    let old_name = FOUR_CCS
        .iter()
        .find(|(format, _)| Some(*format) == header.format)
        .filter(|_| header.color_space == ColorSpace::Linear);
    let four_cc = u32::from_le_bytes(old_name.map_or(*b"DX10", |&(_, name)| name));
    let (size_flag, size) = match header.format {
        Some(_) => (HAS_LINEAR_SIZE, header.level_len(0) as u32),
        None => (HAS_PITCH, 4 * header.width),
    };

    let mut head = MAGIC.to_vec();
    push_words(&mut head, &[124, FIELDS_PRESENT | size_flag, header.height, header.width]);
    push_words(&mut head, &[size, 0, levels.len() as u32]);
    head.resize(PIXEL_FORMAT_AT, 0);
    push_words(&mut head, &[32, HAS_FOUR_CC, four_cc, 0, 0, 0, 0, 0]);
    push_words(&mut head, &[IS_TEXTURE | if levels.len() > 1 { HAS_MIPS } else { 0 }]);
    head.resize(HEADER_END, 0);
    if old_name.is_none() {
        push_words(&mut head, &[code_of(&DXGI_FORMATS, header), TEXTURE_2D, 0, 1, 0]);
    }
    out.write_all(&head)?;
    levels.iter().try_for_each(|level| out.write_all(level))
}
