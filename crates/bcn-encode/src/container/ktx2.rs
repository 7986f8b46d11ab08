//! KTX 2.0, as the Khronos specification lays it out.

use std::borrow::Cow;
use std::io::{self, Write};

use super::{
    Codes, ColorSpace, Header, Texture, code_of, format_of, part, push_words, unsupported, words,
};
use crate::{Error, Format};

pub(super) const MAGIC: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";
const HEADER_LEN: usize = 80;
const LEVEL_ENTRY_LEN: usize = 24;
const WRITER: &[u8] = b"KTXwriter\0bcn-encode\0";
#[cfg(feature = "zstd")]
const ZSTANDARD: u32 = 2;

const VK_FORMATS: Codes = [
    (None, 37, 43),
    (Some(Format::Bc1), 133, 134),
    (Some(Format::Bc2), 135, 136),
    (Some(Format::Bc3), 137, 138),
    (Some(Format::Bc4), 139, 0),
    (Some(Format::Bc5), 141, 0),
    (Some(Format::Bc7), 145, 146),
];

/// Vulkan numbers its two BC1 formats without alpha this far before those with it.
const OPAQUE_BC1_OFFSET: u32 = 2;

pub(super) fn parse(file: &[u8]) -> Result<Texture<'_>, Error> {
    let [vk_format, _, width, height, depth, layers, faces, level_count, scheme] =
        words(file, MAGIC.len())?;
    if vk_format == 0 {
        return unsupported("a Basis Universal texture");
    }
    let opaque_bc1 = matches!(vk_format, 131 | 132);
    let code = if opaque_bc1 { vk_format + OPAQUE_BC1_OFFSET } else { vk_format };
    let Some((format, color_space)) = format_of(&VK_FORMATS, code) else {
        return unsupported(format!("VkFormat {vk_format}"));
    };
    if depth > 0 || layers > 1 || faces != 1 {
        return unsupported("a cube map, array or volume");
    }
    let header = Header { format, color_space, opaque_bc1, width, height: height.max(1) };
    // A count of 0 asks the loader to make the other levels.
    let level_count = level_count.max(1);
    header.check(level_count)?;
    let levels = (0..level_count as usize).map(|level| {
        let entry: [u32; 4] = words(file, HEADER_LEN + level * LEVEL_ENTRY_LEN)?;
        let wide = |low: u32, high: u32| u64::from(low) | (u64::from(high) << 32);
        let stored = part(file, wide(entry[0], entry[1]), wide(entry[2], entry[3]))?;
        let expected = header.level_len(level);
        let bytes = match scheme {
            0 => Cow::Borrowed(stored),
            #[cfg(feature = "zstd")]
            ZSTANDARD => Cow::Owned(inflate(stored, expected).ok_or(Error::Damaged { level })?),
            _ => return unsupported(format!("supercompression scheme {scheme}")),
        };
        if bytes.len() == expected { Ok(bytes) } else { Err(Error::Damaged { level }) }
    });
    Ok(Texture { header, levels: levels.collect::<Result<_, _>>()? })
}

/// Memory grows with the bytes that really come out, which stop just past `expected`.
#[cfg(feature = "zstd")]
fn inflate(stored: &[u8], expected: usize) -> Option<Vec<u8>> {
    use std::io::Read;
    let decoder = ruzstd::decoding::StreamingDecoder::new(stored).ok()?;
    let mut bytes = Vec::new();
    decoder.take(expected as u64 + 1).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

pub(super) fn write(texture: &Texture<'_>, out: &mut dyn Write) -> io::Result<()> {
    let Texture { header, levels } = texture;
    let vk_format =
        code_of(&VK_FORMATS, header) - if header.opaque_bc1 { OPAQUE_BC1_OFFSET } else { 0 };
    let descriptor = descriptor(header);
    let descriptor_at = (HEADER_LEN + levels.len() * LEVEL_ENTRY_LEN) as u32;
    let descriptor_len = 4 * descriptor.len() as u32;
    let keys_at = descriptor_at + descriptor_len;
    let keys_len = (4 + WRITER.len() as u32).next_multiple_of(4);
    // Levels start on a whole block. They are whole blocks, so only the first needs padding.
    let data_at = ((keys_at + keys_len) as usize).next_multiple_of(block_bytes(header));

    let mut head = MAGIC.to_vec();
    push_words(&mut head, &[vk_format, 1, header.width, header.height, 0, 0, 1]);
    push_words(&mut head, &[levels.len() as u32, 0]);
    push_words(&mut head, &[descriptor_at, descriptor_len, keys_at, keys_len, 0, 0, 0, 0]);
    // The index lists the largest level first, and the file stores it last.
    let mut end = data_at + levels.iter().map(|level| level.len()).sum::<usize>();
    for level in levels {
        end -= level.len();
        let entry = [end, level.len(), level.len()];
        head.extend(entry.into_iter().flat_map(|value| (value as u64).to_le_bytes()));
    }
    push_words(&mut head, &descriptor);
    push_words(&mut head, &[WRITER.len() as u32]);
    head.extend(WRITER);
    head.resize(data_at, 0);
    out.write_all(&head)?;
    levels.iter().rev().try_for_each(|level| out.write_all(level))
}

fn block_bytes(header: &Header) -> usize {
    header.format.map_or(4, Format::block_bytes)
}

/// The data format descriptor: its length, and one basic block.
fn descriptor(header: &Header) -> Vec<u32> {
    const ALPHA: u32 = 15;
    const ALWAYS_LINEAR: u32 = 0x10;
    const BT709: u32 = 1;
    const VERSION: u32 = 2;
    let (model, channels): (u32, &[u32]) = match header.format {
        None => (1, &[0, 1, 2, ALPHA]),
        Some(Format::Bc1) => (128, if header.opaque_bc1 { &[0] } else { &[1] }),
        Some(Format::Bc2) => (129, &[ALPHA, 0]),
        Some(Format::Bc3) => (130, &[ALPHA, 0]),
        Some(Format::Bc4) => (131, &[0]),
        Some(Format::Bc5) => (132, &[0, 1]),
        Some(Format::Bc7) => (134, &[0]),
    };
    let srgb = header.color_space == ColorSpace::Srgb;
    let transfer = if srgb { 2 } else { 1 };
    let (extent, upper) = if header.format.is_some() { (0x0303, u32::MAX) } else { (0, 255) };
    let (bytes, count) = (block_bytes(header) as u32, channels.len() as u32);
    let (block_len, bits) = (24 + 16 * count, 8 * bytes / count);

    let mut words = vec![4 + block_len, 0, VERSION | (block_len << 16)];
    words.extend([model | (BT709 << 8) | (transfer << 16), extent, bytes, 0]);
    for (index, &channel) in (0..).zip(channels) {
        let kind = if srgb && channel == ALPHA { channel | ALWAYS_LINEAR } else { channel };
        words.extend([(index * bits) | ((bits - 1) << 16) | (kind << 24), 0, 0, upper]);
    }
    words
}
