//! A run of blocks, copied block by block and sorted: flat ones need no search, and opaque ones have
//! a channel less to fit.

use crate::format::mode::VOID_EXTENT;

/// Tightly packed RGBA pixels.
#[derive(Clone, Copy)]
pub(super) struct Image<'a> {
    pub pixels: &'a [[u8; 4]],
    pub width: usize,
    pub height: usize,
}

#[derive(Default)]
pub(super) struct Tile {
    opaque: List,
    translucent: List,
    records_per_block: usize,
}

#[derive(Default)]
struct List {
    /// Four pixels each.
    records: Vec<[u8; 16]>,
    numbers: Vec<u16>,
}

/// The blocks of a tile that are searched alike. Queues and the ledger count within this list.
#[derive(Clone, Copy)]
pub(super) struct Members<'a> {
    pub records: &'a [[u8; 16]],
    pub records_per_block: usize,
    /// Each block's number in the tile.
    pub numbers: &'a [u16],
}

/// A line's whole rows of blocks, and its last few pixels.
type Line<'a, const SIDE: usize> = (&'a [[[u8; 4]; SIDE]], &'a [[u8; 4]]);

impl<'a> Image<'a> {
    /// Lines past the end repeat the last.
    fn lines<const SIDE: usize>(self, top: usize) -> [Line<'a, SIDE>; SIDE] {
        let start = |row: usize| (top + row).min(self.height - 1) * self.width;
        std::array::from_fn(|row| self.pixels[start(row)..][..self.width].as_chunks())
    }
}

#[cold]
fn padded<const SIDE: usize>(rest: &[[u8; 4]]) -> [[u8; 4]; SIDE] {
    std::array::from_fn(|column| rest[column.min(rest.len() - 1)])
}

impl Tile {
    /// Takes as many blocks as `blocks` has room for, from block `first` on, and encodes the flat ones.
    pub fn fill(&mut self, image: Image<'_>, side: usize, first: usize, blocks: &mut [[u8; 16]]) {
        for list in [&mut self.opaque, &mut self.translucent] {
            list.records.clear();
            list.numbers.clear();
            list.records.reserve(blocks.len() * (side * side).div_ceil(4));
        }
        self.records_per_block = (side * side).div_ceil(4);
        match side {
            4 => self.sort::<4>(image, first, blocks),
            5 => self.sort::<5>(image, first, blocks),
            6 => self.sort::<6>(image, first, blocks),
            _ => self.sort::<8>(image, first, blocks),
        }
    }

    pub fn opaque(&self) -> Members<'_> {
        self.members(&self.opaque)
    }

    pub fn translucent(&self) -> Members<'_> {
        self.members(&self.translucent)
    }

    fn members<'a>(&self, List { records, numbers }: &'a List) -> Members<'a> {
        Members { records, numbers, records_per_block: self.records_per_block }
    }

    fn sort<const SIDE: usize>(&mut self, image: Image<'_>, first: usize, blocks: &mut [[u8; 16]]) {
        let across = image.width.div_ceil(SIDE);
        let (mut x, mut y) = (first % across, first / across * SIDE);
        let mut lines = image.lines::<SIDE>(y);
        let mut pixels = [[0; 4]; 64];
        for (number, block) in blocks.iter_mut().enumerate() {
            if x == across {
                (x, y) = (0, y + SIDE);
                lines = image.lines(y);
            }
            for (pixels, &(whole, rest)) in pixels.as_chunks_mut::<SIDE>().0.iter_mut().zip(&lines)
            {
                *pixels = whole.get(x).copied().unwrap_or_else(|| padded(rest));
            }
            x += 1;

            let words = pixels[..SIDE * SIDE].iter().map(|&pixel| u32::from_le_bytes(pixel));
            let (in_all, in_any) = words.fold((!0, 0), |(all, any), word| (all & word, any | word));
            if in_all == in_any {
                *block = flat_block(pixels[0]);
                continue;
            }
            let list = if in_all >> 24 == 255 { &mut self.opaque } else { &mut self.translucent };
            let records = pixels.as_flattened().as_chunks().0;
            list.records.extend_from_slice(&records[..(SIDE * SIDE).div_ceil(4)]);
            list.numbers.push(number as u16);
        }
    }
}

fn flat_block(colour: [u8; 4]) -> [u8; 16] {
    const NO_EXTENT: u64 = !0 << 10;
    let mut block = [0; 16];
    block[..8].copy_from_slice(&(NO_EXTENT | u64::from(VOID_EXTENT)).to_le_bytes());
    block[8..].copy_from_slice(colour.map(|value| [value; 2]).as_flattened());
    block
}
