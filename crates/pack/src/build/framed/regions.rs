//! What the stretches of a file hold. Files are told by their content, and never refused: one that
//! cannot be parsed is plain bytes.

use std::ops::Range;

use lysa_assets_format::model::{self, Container};
use lysa_frames::Content;
use lysa_texture_format::{ColorSpace, Texture, TextureFormat};

use crate::build::input::Planned;
use crate::error::Result;

/// A longer model or texture is packed as plain bytes.
const MAX_PARSED_LEN: u64 = 2 << 30;
/// How much of each end of a file is read before the first try at parsing it.
const FIRST_LOOK: usize = 1 << 20;
/// A stretch of tables this short, such as a buffer's count, joins the buffer before it.
const MAX_GAP_LEN: u64 = 16;

pub(super) struct Region {
    pub range: Range<u64>,
    pub content: Content,
    pub role: Role,
}

/// Regions of one content and role are alike enough to share a frame.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Role(pub u8);

impl Role {
    /// A file, or a part of one, of which nothing is known.
    pub const OTHER: Self = Self(0);
    /// The largest level of an image.
    pub const IMAGE: Self = Self(1);
    /// Its other levels.
    pub const MIPS: Self = Self(2);
    const TABLES: Self = Self(3);
    const INDICES: Self = Self(4);
    const KEYS: Self = Self(5);

    fn is_texels(self) -> bool {
        self == Self::IMAGE || self == Self::MIPS
    }

    /// A model's first four streams are its positions, normals, UVs and tangents.
    fn vertices(stream: usize) -> Self {
        Self(6 + stream.min(4) as u8)
    }
}

/// Regions that cover the file in order.
pub(super) fn find(file: &Planned<'_>) -> Result<Vec<Region>> {
    let mut head = [0; 36];
    file.read_at(0, &mut head[..file.len().min(36) as usize])?;
    let found = match head {
        [b'A', b'S', b'S', b'E', b'T', b'S', ..] => parse(file, of_model)?,
        [0xab, b'K', b'T', b'X', ..] | [b'D', b'D', b'S', b' ', ..] => parse(file, of_texture)?,
        _ => None,
    };
    let content = match head[8..].strip_prefix(b"WAVEfmt ") {
        // The length of one sample of every channel.
        Some(&[.., len, 0, _, _]) => Content::elements(len.into()),
        _ => Content::Bytes,
    };
    Ok(found.unwrap_or_else(|| vec![Region { range: 0..file.len(), content, role: Role::OTHER }]))
}

/// Parsers want a whole file but do not look at its images. So this reads ever more from both ends
/// into zeroed memory, which takes no room until it is written, until all before the images is there.
fn parse(
    file: &Planned<'_>,
    regions_of: fn(&[u8]) -> Option<Vec<Region>>,
) -> Result<Option<Vec<Region>>> {
    if file.len() >= MAX_PARSED_LEN {
        return Ok(None);
    }
    let mut bytes = vec![0; file.len() as usize];
    let (mut unread, mut step) = (0..bytes.len(), FIRST_LOOK);
    loop {
        let start = unread.end.min(unread.start + step);
        let end = start.max(unread.end.saturating_sub(step));
        for range in [unread.start..start, end..unread.end] {
            file.read_at(range.start as u64, &mut bytes[range])?;
        }
        (unread, step) = (start..end, 2 * step);
        let regions = regions_of(&bytes);
        let first_image = regions.iter().flatten().find(|region| region.role.is_texels());
        if unread.is_empty() || first_image.is_some_and(|image| image.range.start <= start as u64) {
            return Ok(regions);
        }
    }
}

fn of_model(bytes: &[u8]) -> Option<Vec<Region>> {
    let (mut regions, mut streams) = (Vec::<Region>::new(), 0..);
    for region in Container::parse(bytes).ok()?.regions() {
        let range = region.range.start as u64..region.range.end as u64;
        let (content, role) = match region.content {
            model::Content::Indices => (Content::Indices, Role::INDICES),
            model::Content::Vertices { stride } => {
                (floats(stride), Role::vertices(streams.next().unwrap_or_default()))
            }
            model::Content::Keys { stride } => (floats(stride), Role::KEYS),
            model::Content::Image(image) => {
                let content = image.format().texture_format().map_or(Content::Bytes, texels);
                let mips = image.levels().nth(1).map(|level| range.start + level.offset_in_image());
                let top = range.start..mips.unwrap_or(range.end).min(range.end);
                regions.extend(levels(range, top, content));
                continue;
            }
            _ => (Content::Bytes, Role::TABLES),
        };
        let is_gap = role == Role::TABLES && range.end - range.start <= MAX_GAP_LEN;
        match regions.last_mut() {
            Some(last) if is_gap && !last.role.is_texels() => last.range.end = range.end,
            _ => regions.push(Region { range, content, role }),
        }
    }
    Some(regions)
}

fn of_texture(bytes: &[u8]) -> Option<Vec<Region>> {
    let texture = Texture::parse(bytes).ok()?;
    let (format, end) = (texture.format(), bytes.len() as u64);
    // The levels end the file, but one that had to be converted, inflated or gathered is a copy.
    let in_place = texture.levels().map(|level| {
        let start = bytes.element_offset(level.first()?)? as u64;
        Some(start..start + level.len() as u64)
    });
    let (start, top) = match in_place.collect::<Option<Vec<_>>>() {
        Some(levels) => (levels.iter().map(|level| level.start).min()?, levels[0].clone()),
        // A DDS holds the faces of a cube, or an array's layers, each with its own levels.
        None if bytes.starts_with(b"DDS ") && format.is_compressed() => {
            let start = end.checked_sub(texture.levels().map(|level| level.len() as u64).sum())?;
            (start, start..end)
        }
        None => return None,
    };
    let header = Region { range: 0..start, content: Content::Bytes, role: Role::TABLES };
    Some([header].into_iter().chain(levels(start..end, top, texels(format))).collect())
}

/// The regions of an image whose largest level lies at `top`.
fn levels(all: Range<u64>, top: Range<u64>, content: Content) -> impl Iterator<Item = Region> {
    let (before, after) = (all.start..top.start, top.end..all.end);
    let parts = [(before, Role::MIPS), (top, Role::IMAGE), (after, Role::MIPS)].into_iter();
    parts.filter(|(range, _)| !range.is_empty()).map(move |(range, role)| Region {
        range,
        content,
        role,
    })
}

fn floats(stride: usize) -> Content {
    match Content::elements(stride) {
        Content::Bytes => Content::Elements4,
        content => content,
    }
}

fn texels(format: TextureFormat) -> Content {
    match format.in_color_space(ColorSpace::Linear).unwrap_or(format) {
        TextureFormat::BC1_RGB | TextureFormat::BC1_RGBA => Content::Bc1,
        TextureFormat::BC3 => Content::Bc3,
        TextureFormat::BC4 | TextureFormat::BC4_SIGNED => Content::Bc4,
        TextureFormat::BC5 | TextureFormat::BC5_SIGNED => Content::Bc5,
        TextureFormat::BC7 => Content::Bc7,
        _ => Content::elements(format.block().bytes as usize),
    }
}
