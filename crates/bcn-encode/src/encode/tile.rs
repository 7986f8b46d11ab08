//! A run of blocks that fits the cache, and the transposition of a batch of them into lanes.

use lysa_lanes::{Int, Isa, MAX_LANES, each, lane_count, prelude::*, vectorised};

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

/// Tiles, each with room for its blocks in whole batches.
pub(super) type Tiles<'a, 'data> = &'a mut dyn Iterator<Item = (Tile<'data>, &'data mut [u8])>;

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
    pub fn first_pixel(&self, block: usize) -> [u8; 4] {
        each!(|c| self.rows[0][block][c])
    }

    /// For the batch that starts at block `first`: a bit for each block of one colour, and a bit for
    /// each opaque one.
    #[inline(always)]
    pub fn flat_and_opaque<S: Isa>(&self, simd: S, first: usize) -> [u64; 2] {
        let mut in_all = [S::i32s::splat(simd, -1); 2];
        let mut in_any = [S::i32s::splat(simd, 0); 2];
        for y in 0..4 {
            for (h, [a, b, c, d]) in self.columns(simd, first, y).into_iter().enumerate() {
                in_all[h] &= a & b & c & d;
                in_any[h] |= a | b | c | d;
            }
        }
        let flat: [_; 2] = each!(|h| in_all[h].simd_eq(in_any[h]).to_bitmask());
        let opaque: [_; 2] = each!(|h| (in_all[h] >> 24).simd_eq(-1).to_bitmask());
        [flat[0] | flat[1] << S::i32s::LEN, opaque[0] | opaque[1] << S::i32s::LEN]
    }

    /// Row `y` of the blocks from `first` on, as the four columns of each half of a batch.
    #[inline(always)]
    fn columns<S: Isa>(&self, simd: S, first: usize, y: usize) -> [[S::i32s; 4]; 2] {
        let half = lane_count::<S>() / 2;
        let row = &self.rows[y][first..][..2 * half];
        each!(|h| simd.columns(row[h * half..][..half].as_flattened()))
    }

    /// Loads the first `C` channels of the batch that starts at block `first`.
    #[inline(always)]
    pub fn load<S: Isa, const C: usize>(&self, simd: S, first: usize, into: &mut [Channel<S>; C]) {
        vectorised!(simd, {
            for y in 0..4 {
                split_channels(self.columns(simd, first, y), y, into);
            }
        });
    }

    /// Loads a batch of blocks that are listed in rising order. The last may be repeated.
    #[inline(always)]
    pub fn gather<S: Isa, const C: usize>(
        &self,
        simd: S,
        blocks: &[u16],
        into: &mut [Channel<S>; C],
    ) {
        let lanes = lane_count::<S>();
        if usize::from(blocks[lanes - 1] - blocks[0]) == lanes - 1
            && blocks[lanes - 2] != blocks[lanes - 1]
        {
            return self.load(simd, blocks[0].into(), into);
        }
        vectorised!(simd, {
            let (blocks, half) = (&blocks[..lane_count::<S>()], lane_count::<S>() / 2);
            let rows: [_; 4] = each!(|y| &self.rows[y][..self.len]);
            // A limit that the compiler can see saves a bounds check for each row of each block.
            let Some(last) = self.len.checked_sub(1) else { return };
            let blocks: [[_; MAX_LANES / 2]; 2] =
                each!(|h| each!(|i| usize::from(blocks[h * half + i % half]).min(last)));
            for (y, row) in rows.into_iter().enumerate() {
                let columns = each!(|h| {
                    let picked: [_; MAX_LANES / 2] = each!(|i| row[blocks[h][i]]);
                    simd.columns(picked.as_flattened())
                });
                split_channels(columns, y, into);
            }
        });
    }
}

#[inline(always)]
fn split_channels<S: Isa, const C: usize>(
    [first, second]: [[S::i32s; 4]; 2],
    y: usize,
    into: &mut [Channel<S>; C],
) {
    for x in 0..4 {
        let pixels = [first[x], second[x]];
        let (rg, ba) = (Int::<S>::low_halves(pixels), Int::<S>::high_halves(pixels));
        let rgba = [rg & 0xFF, rg.unsigned_shr(8), ba & 0xFF, ba.unsigned_shr(8)];
        for c in 0..C {
            into[c][y * 4 + x] = rgba[c];
        }
    }
}
