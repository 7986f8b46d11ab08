use std::format;
use std::io::{self, Write};
use std::vec::Vec;

use super::header::*;
use crate::bc1::bc1_has_holes;
use crate::format::TextureFormat;
use crate::layout::RowPitch;
use crate::texture::{Meaning, Shape, Texture};

/// Capabilities, height, width, pixel format and number of levels.
const FIELDS_PRESENT: u32 = 0x2_1007;
const HAS_PITCH: u32 = 0x8;
const HAS_LINEAR_SIZE: u32 = 0x8_0000;
const HAS_DEPTH: u32 = 0x80_0000;
const IS_TEXTURE: u32 = 0x1000;
const IS_COMPLEX: u32 = 0x8;
const HAS_MIPS: u32 = 0x40_0000;
const DX10_TEXTURE_2D: u32 = 3;
const RESERVED_AT: usize = 32;
/// Plain pixels are often someone's source, so a program must be able to tell its own output.
const SIGNATURE: [&[u8; 4]; 3] = [b"bcn-", b"enco", b"de\0\0"];

pub(crate) fn write(texture: &Texture<'_>, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(&header(texture, dxgi_code(texture)?))?;
    let chains = texture.shape().chain_count() as usize;
    for chain in 0..chains {
        for level in texture.levels() {
            let length = level.len() / chains;
            out.write_all(&level[chain * length..][..length])?;
        }
    }
    Ok(())
}

/// Fails where a reader would see another picture.
fn dxgi_code(texture: &Texture<'_>) -> io::Result<u32> {
    let refuse = |what: &dyn std::fmt::Display| {
        io::Error::new(io::ErrorKind::InvalidInput, format!("DDS cannot hold {what}"))
    };
    let format = texture.format();
    if (Meaning { premultiplied: false, source_size: None, ..texture.meaning() })
        != Meaning::default()
    {
        return Err(refuse(&"a flipped or swizzled texture"));
    }
    let is_opaque_bc1 = matches!(format, TextureFormat::BC1_RGB | TextureFormat::BC1_RGB_SRGB);
    if is_opaque_bc1 && texture.levels().any(bc1_has_holes) {
        return Err(refuse(&"the black texels of BC1 without alpha"));
    }
    format.dxgi().ok_or_else(|| refuse(&format))
}

fn header(texture: &Texture<'_>, dxgi_code: u32) -> Vec<u8> {
    let (format, premultiplied) = (texture.format(), texture.meaning().premultiplied);
    let Shape { width, height, depth, layers, cube } = texture.shape();
    let is_plain = texture.shape() == Shape::flat(width, height);
    let old_code = FOUR_CCS
        .iter()
        .find(|(_, named)| named.dxgi() == Some(dxgi_code))
        .filter(|_| is_plain && !premultiplied)
        .map(|&(code, _)| code);
    let top = RowPitch::Tight.layout(format, width, height, 0);
    let (size_flag, size) = match format.is_compressed() {
        true => (HAS_LINEAR_SIZE, top.tight_len() as u32),
        false => (HAS_PITCH, top.pitch as u32),
    };
    let level_count = texture.levels().len() as u32;
    let flag = |is_set: bool, bits: u32| if is_set { bits } else { 0 };

    let mut head = b"DDS ".to_vec();
    let mut put = |offset: usize, words: &[u32]| {
        head.resize(offset, 0);
        head.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    };
    let flags = FIELDS_PRESENT | size_flag | flag(depth.is_some(), HAS_DEPTH);
    put(EXTENT_AT, &[124, flags, height, width, size, depth.unwrap_or(0), level_count]);
    if !format.is_compressed() {
        put(RESERVED_AT, &SIGNATURE.map(|word| u32::from_le_bytes(*word)));
    }
    put(PIXEL_FORMAT_AT, &[32, HAS_FOUR_CC, u32::from_le_bytes(old_code.unwrap_or(DX10))]);
    let caps = flag(level_count > 1, HAS_MIPS) | flag(level_count > 1 || !is_plain, IS_COMPLEX);
    put(
        CAPS_AT,
        &[IS_TEXTURE | caps, flag(cube, CUBE | ALL_FACES) | flag(depth.is_some(), VOLUME)],
    );
    let dx10 = [
        dxgi_code,
        if depth.is_some() { DX10_TEXTURE_3D } else { DX10_TEXTURE_2D },
        flag(cube, DX10_CUBE),
        layers.unwrap_or(1),
        flag(premultiplied, DX10_PREMULTIPLIED),
    ];
    put(HEADER_END, if old_code.is_some() { &[] } else { &dx10 });
    head
}
