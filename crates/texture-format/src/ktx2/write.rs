use std::io::{self, Write};
use std::vec::Vec;

use ktx2::{Header, Index, LevelIndex, SupercompressionScheme, dfd};

use super::source_size;
use crate::texture::{Meaning, Texture};

const WRITER: &[u8] = b"bcn-encode";

/// `frames` has a Zstandard frame for each level, if they are to be stored so.
pub(crate) fn write(
    texture: &Texture<'_>,
    frames: Option<&[Vec<u8>]>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (format, shape) = (ktx2::Format::new(texture.format().vulkan()), texture.shape());
    let (descriptor, type_size) = descriptor(format, texture.meaning())?;
    let pairs = pairs(texture);
    let descriptor_at = Header::LENGTH + texture.levels().len() * LevelIndex::LENGTH;
    let pairs_at = descriptor_at + descriptor.len();
    let header = Header {
        format,
        type_size,
        pixel_width: shape.width,
        pixel_height: shape.height,
        pixel_depth: shape.depth.unwrap_or(0),
        layer_count: shape.layers.unwrap_or(0),
        face_count: if shape.cube { 6 } else { 1 },
        level_count: texture.levels().len() as u32,
        supercompression_scheme: frames.map(|_| SupercompressionScheme::Zstandard),
        index: Index {
            dfd_byte_offset: descriptor_at as u32,
            dfd_byte_length: descriptor.len() as u32,
            kvd_byte_offset: pairs_at as u32,
            kvd_byte_length: pairs.len() as u32,
            sgd_byte_offset: 0,
            sgd_byte_length: 0,
        },
    };

    // The smallest level is stored first. A plain one starts at a multiple of both 4 and a block's
    // length.
    let block_len = u64::from(texture.format().block().bytes);
    let alignment = block_len << 2_u32.saturating_sub(block_len.trailing_zeros());
    let (stored, alignment): (Vec<_>, _) = match frames {
        Some(frames) => (frames.iter().map(Vec::as_slice).collect(), 1),
        None => (texture.levels().collect(), alignment),
    };
    let mut end = (pairs_at + pairs.len()) as u64;
    let place = |(stored, level): (&&[u8], &[u8])| {
        let (byte_offset, byte_length) = (end.next_multiple_of(alignment), stored.len() as u64);
        let gap = (byte_offset - end) as usize;
        end = byte_offset + byte_length;
        (gap, LevelIndex { byte_offset, byte_length, uncompressed_byte_length: level.len() as u64 })
    };
    let places: Vec<_> = stored.iter().zip(texture.levels()).rev().map(place).collect();

    let mut head = header.as_bytes().to_vec();
    head.extend(places.iter().rev().flat_map(|(_, entry)| entry.as_bytes()));
    head.extend(descriptor.into_iter().chain(pairs));
    out.write_all(&head)?;
    stored.iter().rev().zip(places).try_for_each(|(level, (gap, _))| {
        out.write_all(&std::vec![0; gap])?;
        out.write_all(level)
    })
}

/// The data format descriptor, led by its length, and the header's type size.
fn descriptor(format: Option<ktx2::Format>, meaning: Meaning) -> io::Result<(Vec<u8>, u32)> {
    let describe =
        |format| dfd::Basic::from_format_with(format, meaning.premultiplied, None, None, None).ok();
    let (basic, type_size) = format.and_then(describe).ok_or_else(|| {
        io::Error::new(io::ErrorKind::InvalidInput, "KTX2 cannot describe this texture's format")
    })?;
    let block = dfd::Block::Basic(basic).to_vec();
    Ok(([&(4 + block.len() as u32).to_le_bytes()[..], &block].concat(), type_size))
}

/// The keys and values, in the order of their keys.
fn pairs(texture: &Texture<'_>) -> Vec<u8> {
    let Meaning { flipped, swizzle, .. } = texture.meaning();
    let axes: &[u8] = if texture.shape().depth.is_some() { b"rui" } else { b"ru" };
    let source_size = texture.meaning().source_size.map(source_size::text);
    let pairs = [
        flipped.then_some(("KTXorientation", axes)),
        (swizzle != Meaning::default().swizzle).then_some(("KTXswizzle", &swizzle[..])),
        Some(("KTXwriter", WRITER)),
        source_size.as_ref().map(|text| (source_size::KEY, text.as_bytes())),
    ];
    let mut bytes = Vec::new();
    for (key, value) in pairs.into_iter().flatten() {
        let pair = [key.as_bytes(), b"\0", value, b"\0"].concat();
        bytes.extend((pair.len() as u32).to_le_bytes());
        bytes.extend(pair);
        bytes.resize(bytes.len().next_multiple_of(4), 0);
    }
    bytes
}
