//! One thread's way through rows of blocks, tile by tile.

use fearless_simd::Level;

use super::effort::Effort;
use super::isa::{Isa, Kernel, dispatch};
use super::lanes::MAX_LANES;
use super::tile::{Image, Tile};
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
    tile: Tile,
    encoded: Vec<u8>,
    scratch: bc7::Scratch,
}

impl<'a> Worker<'a> {
    pub fn new(settings: &'a Settings, level: Level) -> Self {
        Self {
            settings,
            level,
            tile: Tile::default(),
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
        let format = self.settings.format;
        // BC7 needs enough blocks to fill its queues; the others do best within the nearest cache.
        let tile_len = if format == Format::Bc7 { 2048 } else { 128 };
        let (across, block_bytes) = (image.width.div_ceil(4), format.block_bytes());
        let count = rows.len() / pitch * across;
        for first in (0..count).step_by(tile_len) {
            let len = tile_len.min(count - first);
            self.tile.fill(image, first_row * across + first, len);
            self.encoded.resize(len.next_multiple_of(MAX_LANES) * block_bytes, 0);
            dispatch(self.level, &mut *self);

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
        for row in rows.chunks_exact_mut(pitch) {
            row[across * block_bytes..].fill(0);
        }
    }
}

impl Kernel for &mut Worker<'_> {
    fn run<S: Isa>(self, simd: S) {
        match self.settings.format {
            Format::Bc7 => {
                bc7::encode(simd, self.settings, &self.tile, &mut self.scratch, &mut self.encoded)
            }
            _ => bc1_to_bc5::encode(simd, self.settings, &self.tile, &mut self.encoded),
        }
    }
}
