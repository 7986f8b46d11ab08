//! Fits and packs a batch of blocks in one mode.
//!
//! Each lane has its own variant of the mode: a shape, or the channel that is split off. The variant
//! becomes masks or a swap of channels, after which all lanes solve the same line problem. A line
//! whose anchor pixel lies in its upper half is then reversed, since that index is stored a bit short.

use lysa_lanes::{Int, Isa, MAX_LANES, Real, each, lane_count, vectorised};

use super::modes::Mode;
use super::shapes::shapes;
use crate::encode::bits::Bits;
use crate::encode::line::{Depth, Grid, Lines, Parity, Problem};
use crate::encode::subsets::Subsets;
use crate::encode::tile::Channel;

/// A batch to encode in one mode. `C` is 3 for opaque blocks and 4 for the others.
pub(super) struct Candidates<'a, S: Isa, const C: usize> {
    pub simd: S,
    pub pixels: &'a [Channel<S>; C],
    pub weights: &'a [f32; 4],
    pub mode: Mode,
    /// For each block, its shape or the channel to split off.
    pub variants: &'a [i32; MAX_LANES],
    pub depth: &'a Depth,
    pub errors_wanted: bool,
}

pub(super) type Blocks = [[u8; 16]; MAX_LANES];

impl<S: Isa, const C: usize> Candidates<'_, S, C> {
    /// Encodes in a mode that has a line for each of `N` subsets, and returns the errors.
    #[inline(always)]
    pub fn encode_subsets<const N: usize>(&self, blocks: &mut Blocks) -> Real<S> {
        vectorised!(self.simd, {
            let Self { simd, pixels, mode, variants, .. } = *self;
            let (members, anchors) = self.shape_bits::<N>();
            let subsets = Subsets::from_bits(members);
            let grid = mode.line_grid(C == 3);
            let weights = each!(|c| Real::splat(simd, self.weights[c]));
            let mut lines = Problem { simd, pixels, subsets: &subsets, weights, grid }
                .solve(self.depth, self.errors_wanted);
            clear_anchor_bits(&mut lines, &subsets, anchors, grid);

            let mut bits = self.header();
            if N > 1 {
                bits.push(Int::load(simd, variants), mode.shape_bits());
            }
            push_endpoints(&mut bits, &lines, grid, mode == Mode::OneLine);
            let width = index_bits(grid);
            if N == 1 {
                bits.push_indices(&lines.indices, width, width - 1);
                bits.store(blocks.as_flattened_mut());
            } else {
                bits.store(blocks.as_flattened_mut());
                self.append_indices::<N>(&lines.indices, width, bits.len(), blocks);
            }
            lines.error()
        })
    }

    /// Encodes in a mode with one channel apart from a line through the `L` others.
    #[inline(always)]
    pub fn encode_split<const L: usize>(
        &self,
        channel_grid: &Grid,
        blocks: &mut Blocks,
    ) -> Real<S> {
        vectorised!(self.simd, {
            let Self { simd, pixels, mode, depth, errors_wanted, .. } = *self;
            let split = Int::load(simd, self.variants);
            let is_split: [_; L] = each!(|c| split.equals(c as i16));

            // The channel that is split off changes places with the last one.
            let last_weight = Real::splat(simd, self.weights[L]);
            let (mut apart, mut apart_weight) = (pixels[L], last_weight);
            let others: [Channel<S>; L] = each!(|c| {
                apart = each!(|i| is_split[c].select(pixels[c][i], apart[i]));
                each!(|i| is_split[c].select(pixels[L][i], pixels[c][i]))
            });
            let weights = each!(|c| {
                let weight = Real::splat(simd, self.weights[c]);
                apart_weight = is_split[c].select_real(weight, apart_weight);
                is_split[c].select_real(last_weight, weight)
            });

            let (subsets, grid) = (&Subsets::whole(simd), mode.line_grid(C == 3));
            let mut line = Problem { simd, pixels: &others, subsets, weights, grid }
                .solve(depth, errors_wanted);
            let mut channel = Problem {
                simd,
                pixels: &[apart],
                subsets,
                weights: [apart_weight],
                grid: channel_grid,
            }
            .solve(depth, errors_wanted);
            clear_anchor_bits(&mut line, subsets, [Int::splat(simd, 1)], grid);
            clear_anchor_bits(&mut channel, subsets, [Int::splat(simd, 1)], channel_grid);

            let mut bits = self.header();
            bits.push((split + 1) & 3, 2);
            if mode != Mode::Split {
                bits.push(Int::splat(simd, i16::from(mode == Mode::SplitFineLine)), 1);
            }
            let opaque = Int::splat(simd, (1 << grid.bits[0]) - 1);
            for c in 0..3 {
                for codes in line.codes[0] {
                    // An opaque block's line has no alpha, and has blue in the vacated place.
                    let code =
                        if c < L { codes[c] } else { is_split[0].select(codes[0], codes[1]) };
                    bits.push(
                        if C == 3 { split.equals(c as i16).select(opaque, code) } else { code },
                        grid.bits[0],
                    );
                }
            }
            push_endpoints(&mut bits, &channel, channel_grid, false);
            let mut parts =
                [(&line.indices, index_bits(grid)), (&channel.indices, index_bits(channel_grid))];
            if mode == Mode::SplitFineLine {
                parts.reverse();
            }
            for (indices, width) in parts {
                bits.push_indices(indices, width, width - 1);
            }
            bits.store(blocks.as_flattened_mut());
            line.error() + channel.error()
        })
    }

    #[inline(always)]
    fn header(&self) -> Bits<S, 8> {
        let mut bits = Bits::new(self.simd);
        bits.push(Int::splat(self.simd, 1 << self.mode.number()), self.mode.number() + 1);
        bits
    }

    /// Each subset's pixels and its anchor, as 16 bits.
    #[inline(always)]
    fn shape_bits<const N: usize>(&self) -> ([Int<S>; N], [Int<S>; N]) {
        let mut members = [Int::splat(self.simd, -1); N];
        let mut anchors = [Int::splat(self.simd, 1); N];
        for s in 1..N {
            let (mut member_bits, mut anchor_bits) = ([0; MAX_LANES], [0; MAX_LANES]);
            for lane in 0..lane_count::<S>() {
                let shape = &shapes::<N>()[self.variants[lane] as usize % 64];
                (member_bits[lane], anchor_bits[lane]) =
                    (shape.members[s].into(), 1 << shape.anchors[s]);
            }
            members[s] = Int::load(self.simd, &member_bits);
            anchors[s] = Int::load(self.simd, &anchor_bits);
            members[0] = members[0] ^ members[s];
        }
        (members, anchors)
    }

    /// The anchors lie elsewhere in every block, so their top bits are cut out one block at a time.
    #[inline(always)]
    fn append_indices<const N: usize>(
        &self,
        indices: &Channel<S>,
        width: u32,
        at: u32,
        blocks: &mut Blocks,
    ) {
        let mut bits = Bits::<S, 4>::new(self.simd);
        bits.push_indices(indices, width, width - 1);
        let mut packed = [[0; 8]; MAX_LANES];
        bits.store(packed.as_flattened_mut());
        for lane in 0..lane_count::<S>() {
            let [_, a, b] = shapes::<N>()[self.variants[lane] as usize % 64].anchors;
            let mut packed = u64::from_le_bytes(packed[lane]);
            for &anchor in &[a.max(b), a.min(b)][..N - 1] {
                let below = (1 << ((u32::from(anchor) + 1) * width - 2)) - 1;
                packed = packed & below | packed >> 1 & !below;
            }
            let high = blocks[lane].last_chunk_mut().expect("a block has 16 bytes");
            *high = (u64::from_le_bytes(*high) | packed << (at - 64)).to_le_bytes();
        }
    }
}

#[inline(always)]
fn index_bits(grid: &Grid) -> u32 {
    grid.last_index.trailing_ones()
}

/// Reverses each line whose anchor has the top bit of its index set, as that bit is not stored.
#[inline(always)]
fn clear_anchor_bits<S: Isa, const N: usize, const C: usize>(
    lines: &mut Lines<S, N, C>,
    subsets: &Subsets<S, N>,
    anchors: [Int<S>; N],
    grid: &Grid,
) {
    let top = index_bits(grid) - 1;
    let mut top_bits = lines.indices[0] >> top;
    for i in 1..if N == 1 { 1 } else { 16 } {
        top_bits = top_bits | (lines.indices[i] >> top) << i as u32;
    }
    let flips = each!(|s| {
        let (reversed, codes) = (!(top_bits & anchors[s]).equals(0), lines.codes[s]);
        lines.codes[s] = each!(|end| each!(|c| reversed.select(codes[1 - end][c], codes[end][c])));
        reversed.keep(Int::splat(top_bits.simd(), grid.last_index))
    });
    for (i, index) in lines.indices.iter_mut().enumerate() {
        *index = *index ^ subsets.pick(i, &flips);
    }
}

#[inline(always)]
fn push_endpoints<S: Isa, const N: usize, const C: usize>(
    bits: &mut Bits<S, 8>,
    lines: &Lines<S, N, C>,
    grid: &Grid,
    stores_alpha: bool,
) {
    let (shift, simd) = (grid.parity_bits(), lines.indices[0].simd());
    let width = grid.bits[0] - shift;
    for c in 0..C {
        for [first, second] in &lines.codes {
            bits.push(first[c] >> shift | (second[c] >> shift) << width, 2 * width);
        }
    }
    if stores_alpha && C == 3 {
        bits.push(Int::splat(simd, (1 << (2 * width)) - 1), 2 * width);
    }
    for [first, second] in &lines.codes {
        match grid.parity {
            Parity::Free => {}
            Parity::Shared => bits.push(first[0] & 1, 1),
            Parity::EachEnd | Parity::Odd => bits.push(first[0] & 1 | (second[0] & 1) << 1, 2),
        }
    }
}
