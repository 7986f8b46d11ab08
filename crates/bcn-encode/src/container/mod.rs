//! KTX2 and DDS files that hold one 2D texture.

mod dds;
mod ktx2;

use std::borrow::Cow;
use std::io::{self, Write};

use crate::{Error, Format, pixels};

/// How the stored values relate to light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorSpace {
    /// They are sampled as they are.
    Linear,
    /// A GPU converts red, green and blue from sRGB when it samples them.
    Srgb,
}

/// A 2D texture with its mip levels, as KTX2 and DDS files hold it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture<'a> {
    header: Header,
    levels: Vec<Cow<'a, [u8]>>,
}

impl<'a> Texture<'a> {
    /// The longest side that a texture may have.
    pub const MAX_SIDE: u32 = 16384;

    /// Gathers encoded levels, largest first, each with tight rows. The chain may end early.
    ///
    /// BC4 and BC5 have no sRGB form, and are refused with it.
    pub fn new<L: Into<Cow<'a, [u8]>>>(
        format: Format,
        color_space: ColorSpace,
        width: u32,
        height: u32,
        levels: impl IntoIterator<Item = L>,
    ) -> Result<Self, Error> {
        if color_space == ColorSpace::Srgb && matches!(format, Format::Bc4 | Format::Bc5) {
            return Err(Error::NoSrgb(format));
        }
        let levels: Vec<_> = levels.into_iter().map(Into::into).collect();
        let opaque_bc1 =
            format == Format::Bc1 && !levels.iter().any(|level| has_transparent_bc1_texel(level));
        let header = Header { format: Some(format), color_space, opaque_bc1, width, height };
        header.check(u32::try_from(levels.len()).unwrap_or(u32::MAX))?;
        for (index, level) in levels.iter().enumerate() {
            let expected = header.level_len(index);
            if level.len() != expected {
                return Err(Error::BlockLength { expected, actual: level.len() });
            }
        }
        Ok(Self { header, levels })
    }

    /// Reads a KTX2 or DDS file, told apart by content, in one of the BCn formats or RGBA8.
    ///
    /// Levels borrow from `file`, unless Zstandard compressed them (feature `zstd`). Cube maps,
    /// arrays and volumes are refused.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        if file.starts_with(ktx2::MAGIC) {
            ktx2::parse(file)
        } else if file.starts_with(dds::MAGIC) {
            dds::parse(file)
        } else {
            Err(Error::UnknownContainer)
        }
    }

    /// The block format, or `None` for plain RGBA8.
    pub fn format(&self) -> Option<Format> {
        self.header.format
    }

    /// The colour space. Old DDS files do not state one, and count as linear.
    pub fn color_space(&self) -> ColorSpace {
        self.header.color_space
    }

    /// The width and height of the first level.
    pub fn size(&self) -> (u32, u32) {
        self.header.level_size(0)
    }

    /// The width and height of a level, if the texture has it.
    pub fn level_size(&self, level: usize) -> Option<(u32, u32)> {
        (level < self.levels.len()).then(|| self.header.level_size(level))
    }

    /// Each level's bytes, largest first, with tight rows.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.levels.iter().map(|level| &**level)
    }

    /// One level as RGBA8.
    #[cfg(feature = "decode")]
    pub fn decode_level(&self, level: usize) -> Result<Vec<u8>, Error> {
        let count = self.levels.len();
        let (width, height) = self.level_size(level).ok_or(Error::NoSuchLevel { level, count })?;
        let Some(format) = self.header.format else { return Ok(self.levels[level].to_vec()) };
        let mut rgba = crate::Decoder::new(format).decode(&self.levels[level], width, height)?;
        if self.header.opaque_bc1 {
            rgba.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = 255);
        }
        Ok(rgba)
    }

    /// Writes a KTX2 file, without supercompression.
    pub fn write_ktx2(&self, mut out: impl Write) -> io::Result<()> {
        ktx2::write(self, &mut out)
    }

    /// Writes a DDS file. It has the DX10 header only if the old one cannot name the format.
    pub fn write_dds(&self, mut out: impl Write) -> io::Result<()> {
        dds::write(self, &mut out)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Header {
    format: Option<Format>,
    color_space: ColorSpace,
    /// BC1's fourth colour is black, not transparent.
    opaque_bc1: bool,
    width: u32,
    height: u32,
}

impl Header {
    fn check(&self, levels: u32) -> Result<(), Error> {
        let Self { width, height, .. } = *self;
        if width == 0 || height == 0 {
            return Err(Error::Empty);
        }
        if width.max(height) > Texture::MAX_SIDE {
            return Err(Error::TooLarge { width, height, limit: Texture::MAX_SIDE });
        }
        let most = width.max(height).ilog2() + 1;
        if !(1..=most).contains(&levels) {
            return Err(Error::LevelCount { levels, most });
        }
        Ok(())
    }

    fn level_size(&self, level: usize) -> (u32, u32) {
        ((self.width >> level).max(1), (self.height >> level).max(1))
    }

    fn level_len(&self, level: usize) -> usize {
        let (width, height) = self.level_size(level);
        match self.format {
            Some(format) => format.encoded_len(width, height),
            None => pixels::byte_len(width, height),
        }
    }
}

fn has_transparent_bc1_texel(blocks: &[u8]) -> bool {
    blocks.as_chunks().0.iter().map(|&block| u64::from_le_bytes(block)).any(|block| {
        let indices = block >> 32;
        block as u16 <= (block >> 16) as u16 && indices & (indices >> 1) & 0x5555_5555 != 0
    })
}

/// The bytes of `file` in a range that it claims to have.
fn part(file: &[u8], offset: u64, length: u64) -> Result<&[u8], Error> {
    let needed = offset.saturating_add(length);
    let range = usize::try_from(offset).ok().zip(usize::try_from(needed).ok());
    range
        .and_then(|(start, end)| file.get(start..end))
        .ok_or(Error::CutOff { needed, actual: file.len() })
}

/// The `N` little-endian words at `offset`.
fn words<const N: usize>(file: &[u8], offset: usize) -> Result<[u32; N], Error> {
    let bytes = part(file, offset as u64, 4 * N as u64)?.as_chunks().0;
    Ok(std::array::from_fn(|index| u32::from_le_bytes(bytes[index])))
}

fn push_words(bytes: &mut Vec<u8>, words: &[u32]) {
    bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
}

/// A container's number for each format: linear, then sRGB. The latter is 0 if there is none.
type Codes = [(Option<Format>, u32, u32); 7];

fn code_of(codes: &Codes, header: &Header) -> u32 {
    let row = codes.iter().find(|(format, ..)| *format == header.format);
    row.map_or(0, |&(_, linear, srgb)| match header.color_space {
        ColorSpace::Linear => linear,
        ColorSpace::Srgb => srgb,
    })
}

fn format_of(codes: &Codes, code: u32) -> Option<(Option<Format>, ColorSpace)> {
    codes.iter().find_map(|&(format, linear, srgb)| match code {
        0 => None,
        _ if code == linear => Some((format, ColorSpace::Linear)),
        _ if code == srgb => Some((format, ColorSpace::Srgb)),
        _ => None,
    })
}

fn unsupported<T>(what: impl Into<String>) -> Result<T, Error> {
    Err(Error::Unsupported(what.into()))
}
