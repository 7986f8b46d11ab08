//! One window's way through its blocks, each of which is one or two layouts.

use lysa_lanes::{Isa, Kernel, each, vectorised};

use super::bc1::Bc1;
use super::bc4::Bc4;
use super::bc7::Bc7;
use super::history::Setup;
use super::layout::{Block, Layout};
use super::options::{Compressor, Rdo, WINDOW_BLOCKS};
use super::prices::Prices;
use super::stream::Stream;
use crate::Format;
use crate::encode::tile::Image;

/// How many blocks are chosen at the same prices.
const REFRESH_BLOCKS: usize = 32;

/// Rows of the plain encoder's blocks, which running the kernel rewrites.
pub(in crate::encode) struct Window<'a> {
    pub rdo: Rdo,
    pub format: Format,
    pub weights: [f32; 4],
    pub image: Image<'a>,
    pub first_row: usize,
    pub pitch: usize,
    pub rows: &'a mut [u8],
}

impl Kernel for Window<'_> {
    fn run<S: Isa>(self, simd: S) {
        let Self { rdo, format, weights, image, first_row, pitch, rows } = self;
        let (len, across) = (format.block_bytes(), image.width.div_ceil(4));
        // A row that is longer than a window is cut into several.
        for left in (0..across).step_by(WINDOW_BLOCKS as usize) {
            let columns = left..across.min(left + WINDOW_BLOCKS as usize);
            let count = rows.len() / pitch * columns.len();
            let (mut sources, mut blocks) = (Vec::with_capacity(count), Vec::with_capacity(count));
            for (row, y) in rows.chunks_exact_mut(pitch).zip(first_row..) {
                sources.extend(columns.clone().map(|x| pixels(image, x, y)));
                blocks.extend(row[left * len..columns.end * len].chunks_exact_mut(len));
            }
            optimise(simd, rdo, format, weights, &sources, &mut blocks);
        }
    }
}

fn optimise<S: Isa>(
    simd: S,
    rdo: Rdo,
    format: Format,
    weights: [f32; 4],
    sources: &[[u8; 64]],
    blocks: &mut [&mut [u8]],
) {
    // Each part comes with the byte of a block at which it starts.
    let setup = |first_channel, read: &dyn Fn(&[u8]) -> Block| {
        let plain = blocks.iter().map(|block| read(block)).collect();
        Setup { simd, rdo, weights, sources, plain, first_channel }
    };
    let half = |channel, start: usize| {
        setup(channel, &|block| u64::from_le_bytes(each!(|i| block[start..start + 8][i])).into())
    };
    let colour = |start| (start, Stream::<S, Bc1>::boxed(half(0, start)));
    let channel = |channel, start| (start, Stream::<S, Bc4>::boxed(half(channel, start)));
    let (mut parts, expected_count): (_, fn(u8) -> f32) = match format {
        Format::Bc1 => (vec![colour(0)], Bc1::expected_count),
        // Its alpha has no line to refit, so it stays.
        Format::Bc2 => (vec![colour(8)], Bc1::expected_count),
        Format::Bc3 => (vec![channel(3, 0), colour(8)], Bc1::expected_count),
        Format::Bc4 => (vec![channel(0, 0)], Bc4::expected_count),
        Format::Bc5 => (vec![channel(0, 0), channel(1, 8)], Bc4::expected_count),
        Format::Bc7 => {
            let whole = setup(0, &|block| Block::from_le_bytes(each!(|i| block[..16][i])));
            (vec![(0, Stream::<S, Bc7>::boxed(whole))], Bc7::expected_count)
        }
    };

    let is_filtered = format == Format::Bc7 && rdo.compressor == Compressor::Frames;
    let mut prices = Prices::new(format.block_bytes(), expected_count, is_filtered);
    for place in 0..blocks.len() {
        if place.is_multiple_of(REFRESH_BLOCKS) {
            vectorised!(simd, prices.refresh(simd));
        }
        prices.matches.is_open &= format != Format::Bc2;
        parts.iter_mut().for_each(|(_, part)| part.choose_next(&mut prices));
    }
    for (start, part) in &mut parts {
        part.refine(&prices);
        for (place, block) in blocks.iter_mut().enumerate() {
            part.write(place, &mut block[*start..]);
        }
    }
}

/// A block's pixels. Past the image's edge, the last ones repeat.
#[inline(always)]
fn pixels(image: Image<'_>, block_x: usize, block_y: usize) -> [u8; 64] {
    let mut rgba = [0; 64];
    for (y, row) in rgba.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        let start = (4 * block_y + y).min(image.height - 1) * image.width;
        let rest = &image.rgba[4 * (start + 4 * block_x)..4 * (start + image.width)];
        *row = match rest.first_chunk() {
            Some(whole) => *whole,
            None => std::array::from_fn(|i| rest[(i / 4 * 4).min(rest.len() - 4) + i % 4]),
        };
    }
    rgba
}
