//! Rows of RGB floats to the bit patterns of half floats, with a block in each lane.

use lysa_lanes::{Int, Isa, MAX_LANES, each, lane_count, prefetch, prelude::*, vectorised};

use crate::encode::tile::Channel;

/// Four RGB pixels: one row of a block.
type BlockRow = [f32; 12];

/// Room for a row of each block as half floats: two blocks to a record, and three records to a row.
pub(super) type Narrowed = [[[u8; 16]; 3]; MAX_LANES / 2];

/// Tightly packed RGB pixels.
#[derive(Clone, Copy)]
pub(in crate::encode) struct HdrImage<'a> {
    pub rgb: &'a [f32],
    pub width: usize,
    pub height: usize,
}

impl HdrImage<'_> {
    /// Lines past the end repeat the last.
    #[inline(always)]
    fn line(&self, y: usize) -> &[f32] {
        &self.rgb[y.min(self.height - 1) * self.width * 3..][..self.width * 3]
    }

    /// Loads the batch that starts at a block and goes on in reading order. Blocks that hang over the
    /// image's edge repeat its last pixels.
    #[inline(always)]
    pub(super) fn load<S: Isa>(
        &self,
        simd: S,
        [block_x, block_y]: [usize; 2],
        narrowed: &mut Narrowed,
        into: &mut [Channel<S>; 3],
    ) {
        vectorised!(simd, {
            let (across, lanes) = (self.width.div_ceil(4), lane_count::<S>());
            let mut copy;
            for y in 0..std::hint::black_box(3_usize) % 4 + 1 {
                let line = &self.line(block_y * 4 + y).as_chunks().0[block_x..];
                let next = line.get(lanes..2 * lanes);
                let below = || self.line(block_y * 4 + 4 + y).as_chunks().0.get(..lanes);
                if let Some(next) = next.or_else(below) {
                    prefetch::<BlockRow>(next);
                }
                let rows = match line.get(..lanes) {
                    Some(rows) => rows,
                    None => {
                        copy = self.copy_rows(block_y * across + block_x, lanes, y);
                        &copy[..lanes]
                    }
                };
                for (i, halves) in transposed_halves(simd, rows, narrowed).into_iter().enumerate() {
                    into[i % 3][y * 4 + i / 3] = halves;
                }
            }
        });
    }

    /// Row `y` of `count` blocks that do not lie side by side within the image.
    fn copy_rows(&self, first: usize, count: usize, y: usize) -> [BlockRow; MAX_LANES] {
        let across = self.width.div_ceil(4);
        let mut rows = [[0.0; 12]; MAX_LANES];
        for (block, row) in (first..).zip(&mut rows[..count]) {
            let pixels =
                &self.line(block / across * 4 + y).as_chunks::<3>().0[block % across * 4..];
            for (x, pixel) in row.as_chunks_mut().0.iter_mut().enumerate() {
                *pixel = pixels[x.min(pixels.len() - 1)];
            }
        }
        rows
    }
}

/// The twelve values of a row of each block. They are narrowed first, which halves the shuffling.
#[inline(always)]
fn transposed_halves<S: Isa>(simd: S, rows: &[BlockRow], narrowed: &mut Narrowed) -> [Int<S>; 12] {
    let len = S::f32s::LEN;
    let (first, second) = rows.as_flattened()[..24 * len].split_at(12 * len);
    let bytes = narrowed.as_flattened_mut().as_flattened_mut();
    unrolled!(I in [0 1 2 3 4 5 6 7 8 9 10 11], {
        let both = each!(|h| S::f32s::from_slice(simd, &[first, second][h][I * len..][..len]));
        let halves = half_bits::<S>(both).bitcast::<S::u8s>();
        halves.store_slice(&mut bytes[4 * I * len..][..4 * len]);
    });
    let columns: [_; 3] = each!(|third| {
        let picked: [_; MAX_LANES / 2] = each!(|block| narrowed[block % len][third]);
        simd.columns(picked.as_flattened())
    });
    each!(|i| {
        let both = columns[i / 4][i % 4];
        Int::low_halves([both, both >> 16])
    })
}

/// Rounds to the nearest half float from 0 to the greatest. NaN becomes 0. The first vector
/// gives the low half of each lane.
#[inline(always)]
fn half_bits<S: Isa>(values: [S::f32s; 2]) -> S::u16s {
    const LEAST_NORMAL: f32 = 1.0 / 16384.0;
    let [first, second]: [S::i32s; 2] = each!(|h| {
        // This doubles a normal half, and gives the subnormal ones an exponent of their own below.
        let doubled = values[h] + values[h].max(LEAST_NORMAL);
        // A sum is never a signalling NaN, the one input on which CPUs disagree here.
        doubled.max_precise(LEAST_NORMAL).min(2.0 * 65504.0).bitcast()
    });
    // Five bits of the exponent and eleven of the mantissa, the last of which rounds.
    let bits = ((first >> 12) & 0xFFFF | (second << 4) & !0xFFFF).bitcast::<S::u16s>();
    (bits - ((113_u32 << 11) - 1) as u16) >> 1
}
