//! One window's way through its blocks, each of which is one or two layouts.

use lysa_lanes::{Isa, Kernel, vectorised};

use super::bc1::Bc1;
use super::bc4::Bc4;
use super::bc7::Bc7;
use super::history::Setup;
use super::layout::Layout;
use super::options::{Compressor, Rdo};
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
        let mut sources = Vec::with_capacity(rows.len() / len);
        for y in first_row..first_row + rows.len() / pitch {
            sources.extend((0..across).map(|x| pixels(image, x, y)));
        }

        let setup = |first_channel| Setup { simd, rdo, weights, sources: &sources, first_channel };
        let colour = || Stream::<S, Bc1>::boxed(setup(0));
        let channel = |channel| Stream::<S, Bc4>::boxed(setup(channel));
        let (mut parts, expected_count): (_, fn(u8) -> f32) = match format {
            Format::Bc1 => (vec![(0, colour())], Bc1::expected_count),
            // Its alpha has no line to refit, so it stays.
            Format::Bc2 => (vec![(8, colour())], Bc1::expected_count),
            Format::Bc3 => (vec![(0, channel(3)), (8, colour())], Bc1::expected_count),
            Format::Bc4 => (vec![(0, channel(0))], Bc4::expected_count),
            Format::Bc5 => (vec![(0, channel(0)), (8, channel(1))], Bc4::expected_count),
            Format::Bc7 => (vec![(0, Stream::<S, Bc7>::boxed(setup(0)))], Bc7::expected_count),
        };

        let is_filtered = format == Format::Bc7 && rdo.compressor == Compressor::Frames;
        let mut prices = Prices::new(len, expected_count, is_filtered);
        let blocks = rows.chunks_exact(pitch).flat_map(|row| row.chunks_exact(len).take(across));
        for (place, block) in blocks.enumerate() {
            if place.is_multiple_of(REFRESH_BLOCKS) {
                vectorised!(simd, prices.refresh(simd));
            }
            prices.matches.is_open &= format != Format::Bc2;
            for (start, part) in &mut parts {
                part.push(&block[*start..], &mut prices);
            }
        }
        for (start, part) in &mut parts {
            part.refine(&prices);
            let blocks =
                rows.chunks_exact_mut(pitch).flat_map(|row| row.chunks_exact_mut(len).take(across));
            blocks.enumerate().for_each(|(place, block)| part.write(place, &mut block[*start..]));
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
