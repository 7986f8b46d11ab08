//! Writers get the header's sizes, flags and pitch wrong so often that the reader goes by the
//! values and the length of the file.

use alloc::borrow::Cow;
use alloc::vec;
use alloc::vec::Vec;

use super::header::*;
use super::pixel_format::{self, Stored};
use crate::error::{Error, part};
use crate::format::TextureFormat;
use crate::layout::{RowPitch, full_chain_len};
use crate::texture::{Meaning, Shape, Texture};

pub(crate) fn read(file: &[u8]) -> Result<Texture<'_>, Error> {
    let [_, _, height, width, pitch, depth, level_count] = words(file, EXTENT_AT)?;
    let [_, caps] = words(file, CAPS_AT)?;
    let depth = Some(depth).filter(|&depth| depth > 1);
    let mut shape = Shape::flat(width, height);
    let mut meaning = Meaning::default();
    let four_cc = pixel_format::four_cc(file)?;
    let (stored, start) = if four_cc == Some(DX10) {
        let [code, dimension, flags, layers, alpha_mode] = words(file, HEADER_END)?;
        shape.depth = depth.filter(|_| dimension == DX10_TEXTURE_3D);
        // DDS cannot tell an array of one layer from a plain texture.
        shape.layers = Some(layers).filter(|&layers| layers > 1);
        shape.cube = flags & DX10_CUBE != 0;
        meaning.premultiplied = alpha_mode & 7 == DX10_PREMULTIPLIED;
        (pixel_format::of_dxgi(code)?, DX10_HEADER_END)
    } else {
        shape.depth = depth.filter(|_| caps & VOLUME != 0);
        shape.cube = caps & CUBE != 0;
        if shape.cube && !matches!(caps & ALL_FACES, 0 | ALL_FACES) {
            return Err(Error::Unsupported("a cube map that lacks faces".into()));
        }
        meaning.premultiplied = matches!(four_cc.as_ref(), Some(b"DXT2" | b"DXT4"));
        let stored = four_cc.map_or_else(|| pixel_format::of_masks(file), pixel_format::of_four_cc);
        (stored?, HEADER_END)
    };

    let (Stored::AsIs(format) | Stored::Masked(_, format)) = stored;
    // Some writers count levels past 1x1.
    let level_count = level_count.min(full_chain_len(shape.longest_side())).max(1);
    shape.check(format, level_count.into())?;
    let mut body = Body { stored, format, shape, level_count, row_alignment: 1 };
    // Old writers pad rows of pixels to whole words. The file's length confirms what the pitch says.
    let padded = Body { row_alignment: 4, ..body };
    let is_padded = u64::from(pitch) == padded.rows(0).pitch && !format.is_compressed();
    if is_padded && start as u64 + padded.len() == file.len() as u64 {
        body = padded;
    }
    let data = part(file, start as u64, body.len())?;
    Ok(Texture::new(format, shape, body.levels(data))?.with_meaning(meaning))
}

/// What follows the header: a whole mip chain for each face of each layer.
#[derive(Clone, Copy)]
struct Body {
    stored: Stored,
    format: TextureFormat,
    shape: Shape,
    level_count: u32,
    row_alignment: u64,
}

/// The rows of one level of one chain, as stored.
struct Rows {
    count: u64,
    len: u64,
    pitch: u64,
}

impl Body {
    fn rows(&self, level: u32) -> Rows {
        let layout =
            RowPitch::Tight.layout(self.format, self.shape.width, self.shape.height, level);
        let len = match self.stored {
            Stored::AsIs(_) => layout.row_bytes,
            Stored::Masked(masks, _) => u64::from(layout.width) * masks.pixel_len as u64,
        };
        let depth = self.shape.at_level(level).depth.unwrap_or(1);
        let count = u64::from(layout.rows) * u64::from(depth);
        Rows { count, len, pitch: len.next_multiple_of(self.row_alignment) }
    }

    /// Where a level starts within its chain.
    fn offset(&self, level: u32) -> u64 {
        (0..level).map(|level| self.rows(level)).map(|rows| rows.count * rows.pitch).sum()
    }

    fn len(&self) -> u64 {
        self.offset(self.level_count) * self.shape.chain_count()
    }

    fn levels<'a>(&self, data: &'a [u8]) -> impl Iterator<Item = Cow<'a, [u8]>> {
        (0..self.level_count).map(move |level| {
            let range = self.offset(level) as usize..self.offset(level + 1) as usize;
            let Rows { len, pitch, .. } = self.rows(level);
            let is_ready = matches!(self.stored, Stored::AsIs(_)) && len == pitch;
            if is_ready && self.shape.chain_count() == 1 {
                return Cow::Borrowed(&data[range]);
            }
            let chains = data.chunks(self.offset(self.level_count) as usize);
            let rows = chains.flat_map(|chain| chain[range.clone()].chunks(pitch as usize));
            Cow::Owned(self.gather(level, rows.map(|row| &row[..len as usize])))
        })
    }

    fn gather<'a>(&self, level: u32, rows: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
        let layout =
            RowPitch::Tight.layout(self.format, self.shape.width, self.shape.height, level);
        let mut bytes = vec![0; self.shape.level_len(self.format, level) as usize];
        for (out, row) in bytes.chunks_mut(layout.row_bytes as usize).zip(rows) {
            match self.stored {
                Stored::AsIs(_) => out.copy_from_slice(row),
                Stored::Masked(masks, _) => masks.widen(row, out),
            }
        }
        bytes
    }
}
