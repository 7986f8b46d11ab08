//! A run of blocks that fits the cache, and the transposition of a batch of them into lanes.

use super::isa::Isa;
use super::lanes::{Int, MAX_LANES, lane_count};

/// Four RGBA pixels: one row of a block.
pub(super) type BlockRow = [u8; 16];

/// One channel of the 16 pixels of each block in a batch.
pub(super) type Channel<S> = [Int<S>; 16];

/// Tightly packed RGBA pixels.
#[derive(Clone, Copy)]
pub(super) struct Image<'a> {
    pub rgba: &'a [u8],
    pub width: usize,
    pub height: usize,
}

/// Consecutive blocks of an image, with each of their four rows in a slice of its own. The slices
/// hold whole batches.
#[derive(Clone, Copy)]
pub(super) struct Tile<'a> {
    rows: [&'a [BlockRow]; 4],
    len: usize,
}

/// Room for a tile that cannot be read where it lies.
#[derive(Default)]
pub(super) struct TileBuffer([Vec<BlockRow>; 4]);

impl<'a> Image<'a> {
    /// Whether each row of blocks is whole batches of whole blocks.
    pub fn has_whole_batches(self) -> bool {
        self.width.is_multiple_of(4 * MAX_LANES)
    }

    /// A row of blocks, in place. The image must have whole batches.
    pub fn row_of_blocks(self, block_y: usize) -> Tile<'a> {
        Tile { rows: each!(|y| self.line(block_y * 4 + y).0), len: self.width / 4 }
    }

    /// A line's whole block rows and its last few pixels. Lines past the end repeat the last.
    fn line(self, y: usize) -> (&'a [BlockRow], &'a [u8]) {
        self.rgba[y.min(self.height - 1) * self.width * 4..][..self.width * 4].as_chunks()
    }
}

impl TileBuffer {
    /// Copies `len` blocks, counted from block `first` in reading order. Blocks that hang over the
    /// image's edge repeat its last pixels.
    pub fn fill(&mut self, image: Image<'_>, first: usize, len: usize) -> Tile<'_> {
        let across = image.width.div_ceil(4);
        for (y, row) in self.0.iter_mut().enumerate() {
            row.clear();
            row.reserve(len + MAX_LANES);
            while row.len() < len {
                let (block_y, block_x) =
                    ((first + row.len()) / across, (first + row.len()) % across);
                let (whole, rest) = image.line(block_y * 4 + y);
                let end = across.min(block_x + len - row.len());
                row.extend_from_slice(&whole[block_x..end.min(whole.len())]);
                if end > whole.len() {
                    row.push(each!(|i| rest[(i / 4 * 4).min(rest.len() - 4) + i % 4]));
                }
            }
            row.resize(len.next_multiple_of(MAX_LANES), [0; 16]);
        }
        Tile { rows: each!(|y| &self.0[y][..]), len }
    }
}

impl Tile<'_> {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn block(&self, index: usize) -> [BlockRow; 4] {
        each!(|y| self.rows[y][index])
    }

    /// Loads the first `C` channels of the batch that starts at block `first`.
    #[inline(always)]
    pub fn load<S: Isa, const C: usize>(&self, simd: S, first: usize, into: &mut [Channel<S>; C]) {
        transpose(simd, each!(|y| &self.rows[y][first..]), into);
    }

    /// Loads the listed blocks, given in rising order, as one batch.
    #[inline(always)]
    pub fn gather<S: Isa, const C: usize>(
        &self,
        simd: S,
        blocks: &[u16],
        into: &mut [Channel<S>; C],
    ) {
        let (first, last) = (usize::from(blocks[0]), usize::from(blocks[blocks.len() - 1]));
        if blocks.len() == lane_count::<S>() && last - first + 1 == blocks.len() {
            return self.load(simd, first, into);
        }
        let mut gathered = [[[0; 16]; MAX_LANES]; 4];
        // Rows of one known length need one bounds check for all four.
        let rows: [_; 4] = each!(|y| &self.rows[y][..self.len]);
        for (lane, &block) in blocks.iter().enumerate().take(MAX_LANES) {
            for y in 0..4 {
                gathered[y][lane] = rows[y][usize::from(block)];
            }
        }
        transpose(simd, each!(|y| &gathered[y][..]), into);
    }
}

#[inline(always)]
fn transpose<S: Isa, const C: usize>(simd: S, rows: [&[BlockRow]; 4], into: &mut [Channel<S>; C]) {
    vectorised!(simd, {
        let half = lane_count::<S>() / 2;
        for (y, row) in rows.into_iter().enumerate() {
            let [first, second] = each!(|h| simd.columns(row[h * half..][..half].as_flattened()));
            for x in 0..4 {
                let pixels = [first[x], second[x]];
                let (rg, ba) = (Int::<S>::low_halves(pixels), Int::<S>::high_halves(pixels));
                let rgba = [rg & 0xFF, rg.unsigned_shr(8), ba & 0xFF, ba.unsigned_shr(8)];
                for c in 0..C {
                    into[c][y * 4 + x] = rgba[c];
                }
            }
        }
    });
}
