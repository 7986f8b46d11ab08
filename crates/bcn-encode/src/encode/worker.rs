//! One thread's way through rows of blocks, tile by tile.

use fearless_simd::Level;

use super::effort::Effort;
use super::isa::{Isa, Kernel, dispatch};
use super::lanes::MAX_LANES;
use super::tile::{Image, Tile, TileBuffer};
use super::{bc1_to_bc5, bc7};
use crate::Format;

/// All that a block's bytes depend on, besides its pixels.
#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub format: Format,
    pub effort: &'static Effort,
    pub weights: [f32; 4],
    pub punch_through: Option<u8>,
}

pub(super) struct Worker<'a> {
    settings: &'a Settings,
    level: Level,
    pixels: TileBuffer,
    encoded: Vec<u8>,
    scratch: bc7::Scratch,
}

impl<'a> Worker<'a> {
    pub fn new(settings: &'a Settings, level: Level) -> Self {
        Self {
            settings,
            level,
            pixels: TileBuffer::default(),
            encoded: Vec::new(),
            scratch: bc7::Scratch::default(),
        }
    }

    /// Fills `rows`, each `pitch` bytes long, starting with the image's row of blocks `first_row`.
    pub fn encode_rows(
        &mut self,
        image: Image<'_>,
        first_row: usize,
        pitch: usize,
        rows: &mut [u8],
    ) {
        let Self { settings, level, .. } = *self;
        if settings.format == Format::Bc7 {
            // Enough blocks to fill the queues, and few enough for the second-level cache.
            self.encode_copies(2048, image, first_row, pitch, rows);
        } else if image.has_whole_batches() {
            for (y, blocks) in rows.chunks_exact_mut(pitch).enumerate() {
                let tile = image.row_of_blocks(first_row + y);
                dispatch(level, Job { settings, tile, scratch: &mut self.scratch, blocks });
            }
        } else {
            self.encode_copies(128, image, first_row, pitch, rows);
        }
        for row in rows.chunks_exact_mut(pitch) {
            row[image.width.div_ceil(4) * settings.format.block_bytes()..].fill(0);
        }
    }

    fn encode_copies(
        &mut self,
        tile_len: usize,
        image: Image<'_>,
        first_row: usize,
        pitch: usize,
        rows: &mut [u8],
    ) {
        let Self { settings, level, .. } = *self;
        let (across, block_bytes) = (image.width.div_ceil(4), settings.format.block_bytes());
        let count = rows.len() / pitch * across;
        for first in (0..count).step_by(tile_len) {
            let len = tile_len.min(count - first);
            let tile = self.pixels.fill(image, first_row * across + first, len);
            self.encoded.resize(len.next_multiple_of(MAX_LANES) * block_bytes, 0);
            dispatch(
                level,
                Job { settings, tile, scratch: &mut self.scratch, blocks: &mut self.encoded },
            );

            let mut done = 0;
            while done < len {
                let (row, column) = ((first + done) / across, (first + done) % across);
                let run = (across - column).min(len - done);
                let encoded = &self.encoded[done * block_bytes..][..run * block_bytes];
                rows[row * pitch + column * block_bytes..][..encoded.len()]
                    .copy_from_slice(encoded);
                done += run;
            }
        }
    }
}

struct Job<'a> {
    settings: &'a Settings,
    tile: Tile<'a>,
    scratch: &'a mut bc7::Scratch,
    /// Room for whole batches.
    blocks: &'a mut [u8],
}

impl Kernel for Job<'_> {
    fn run<S: Isa>(self, simd: S) {
        let Self { settings, tile, scratch, blocks } = self;
        match settings.format {
            Format::Bc7 => bc7::encode(simd, settings, &tile, scratch, blocks),
            _ => bc1_to_bc5::encode(simd, settings, &tile, blocks),
        }
    }
}
