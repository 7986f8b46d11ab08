//! The cells of a tile layer.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::raw::{self, Cells};
use crate::error::bail;
use crate::{Error, Rect, Result, inflate};

/// Over all layers. Compression would otherwise let a small file fill memory.
pub(super) const MAX_CELLS: u64 = 1 << 27;

/// A tile's id across all the tilesets of a map, with flags in its top four bits. 0 is no tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Gid(pub u32);

impl Gid {
    pub(super) const ID_BITS: u32 = 0x0FFF_FFFF;

    /// The id without the flags.
    pub const fn id(self) -> u32 {
        self.0 & Self::ID_BITS
    }

    /// Whether the tile is mirrored left to right.
    pub const fn flipped_horizontally(self) -> bool {
        self.0 & 1 << 31 != 0
    }

    /// Whether the tile is mirrored top to bottom.
    pub const fn flipped_vertically(self) -> bool {
        self.0 & 1 << 30 != 0
    }

    /// Whether x and y are swapped before any mirroring; in a hexagonal map, turned by 60 degrees.
    pub const fn flipped_diagonally(self) -> bool {
        self.0 & 1 << 29 != 0
    }

    /// Whether the tile is turned by 120 degrees, in a hexagonal map.
    pub const fn rotated_120(self) -> bool {
        self.0 & 1 << 28 != 0
    }
}

/// A grid of tiles.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileLayer {
    /// Its cells. A layer of a finite map is one chunk at the origin.
    pub chunks: Vec<Chunk>,
}

/// A rectangle of cells.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chunk {
    /// Its place and size, in cells.
    pub area: Rect,
    /// Its cells, row by row from the top.
    pub gids: Vec<Gid>,
}

impl TileLayer {
    /// The tile in a cell; `Gid(0)` where there is none.
    pub fn gid(&self, x: i32, y: i32) -> Gid {
        let within = |chunk: &Chunk| {
            let offset = |at: i32, start: i32, length: u32| {
                (at >= start && at.abs_diff(start) < length).then(|| at.abs_diff(start) as usize)
            };
            let Rect { x: left, y: top, width, height } = chunk.area;
            chunk
                .gids
                .get(offset(y, top, height)? * width as usize + offset(x, left, width)?)
                .copied()
        };
        self.chunks.iter().find_map(within).unwrap_or_default()
    }
}

/// `cells_left` is what the map may still hold.
pub(super) fn decode(chunk: raw::Chunk, compression: &str, cells_left: &mut u64) -> Result<Chunk> {
    let raw::Chunk { x, y, width, height, data } = chunk;
    let count = u64::from(width) * u64::from(height);
    let Some(left) = cells_left.checked_sub(count) else {
        bail!(Limit, "the map has more than the limit of {MAX_CELLS} cells");
    };
    *cells_left = left;
    let gids: Vec<Gid> = match data {
        Cells::Numbers(numbers) => numbers.into_iter().map(Gid).collect(),
        Cells::Base64(text) => {
            let bytes = unpack(text, compression, count as usize * 4)?;
            bytes.as_chunks().0.iter().map(|&gid| Gid(u32::from_le_bytes(gid))).collect()
        }
    };
    if gids.len() as u64 != count {
        bail!(Invalid, "there are {} cells, not {width}x{height}", gids.len());
    }
    Ok(Chunk { area: Rect::new(x, y, width, height), gids })
}

fn unpack(mut text: String, compression: &str, length: usize) -> Result<Vec<u8>> {
    text.retain(|character| !character.is_ascii_whitespace());
    let bytes = (STANDARD.decode(text))
        .map_err(|cause| Error::invalid(format_args!("the cells are not base64: {cause}")))?;
    match compression {
        "" => Ok(bytes),
        "zlib" => inflate::zlib(&bytes, length),
        "gzip" => inflate::gzip(&bytes, length),
        "zstd" => inflate::zstd(&bytes, length),
        other => bail!(Unsupported, "the compression \"{other}\" is not zlib, gzip or zstd"),
    }
}
