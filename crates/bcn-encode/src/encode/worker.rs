//! One thread's way through rows of blocks, tile by tile.

use lysa_lanes::{Isa, Kernel, Level, MAX_LANES, dispatch};

use super::settings::Settings;
use super::tile::{Image, TileBuffer, Tiles};
use super::{bc1_to_bc5, bc7};
use crate::Format;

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
            let tiles = (first_row..).map(|y| image.row_of_blocks(y));
            let tiles = &mut tiles.zip(rows.chunks_exact_mut(pitch));
            dispatch(level, Job { settings, tiles, scratch: &mut self.scratch });
        } else {
            self.encode_copies(128, image, first_row, pitch, rows);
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
            let tiles = &mut std::iter::once((tile, &mut self.encoded[..]));
            dispatch(level, Job { settings, tiles, scratch: &mut self.scratch });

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

struct Job<'a, 'data> {
    settings: &'a Settings,
    tiles: Tiles<'a, 'data>,
    scratch: &'a mut bc7::Scratch,
}

impl Kernel for Job<'_, '_> {
    fn run<S: Isa>(self, simd: S) {
        let Self { settings, tiles, scratch } = self;
        match settings.format {
            Format::Bc7 => tiles.for_each(|(tile, blocks)| {
                bc7::encode(simd, &settings.effort.bc7, &settings.weights, &tile, scratch, blocks)
            }),
            _ => bc1_to_bc5::encode(simd, settings, tiles),
        }
    }
}
