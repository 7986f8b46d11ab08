//! The public face of the encoder: options, checks and threads.

use lysa_lanes::{Isa, Kernel, Level, dispatch};
use lysa_texture_format::Quality;

use super::effort::Effort;
use super::ledger::Ledger;
use super::search::search;
use super::tables::Tables;
use super::tile::{Image, Tile};
use crate::block::Block;
use crate::error::Error;

/// Enough blocks to fill the queues, and few enough for the second-level cache.
const TILE_BLOCKS: usize = 2048;

/// Encodes an image of any size on the calling thread, as tight rows of blocks.
///
/// `rgba` has four bytes a pixel, sRGB or linear, and `blocks` must be [`Block::encoded_len`] long.
///
/// # Errors
///
/// Fails if either buffer has the wrong length.
pub fn encode_into(
    rgba: &[u8],
    width: u32,
    height: u32,
    block: Block,
    quality: Quality,
    blocks: &mut [u8],
) -> Result<(), Error> {
    Encoder::new(block, quality).encode_into(rgba, width, height, blocks)
}

/// Encodes with more options than [`encode_into`] has.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Encoder {
    block: Block,
    effort: Effort,
    #[cfg(feature = "threads")]
    parallel: bool,
    level: Level,
}

impl Encoder {
    /// An encoder that works on the calling thread.
    pub fn new(block: Block, quality: Quality) -> Self {
        Self {
            block,
            effort: Effort::of(quality, block),
            #[cfg(feature = "threads")]
            parallel: false,
            level: Level::new(),
        }
    }

    /// Searches as `effort` says, whatever the quality.
    #[cfg(feature = "tuning")]
    #[doc(hidden)]
    pub fn effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// Shares the work among the threads of the current rayon pool. The result is the same.
    #[cfg(feature = "threads")]
    pub fn parallel(self, parallel: bool) -> Self {
        Self { parallel, ..self }
    }

    /// Encodes an image of any size. Blocks that hang over its edge repeat the last pixels.
    ///
    /// # Errors
    ///
    /// Fails if either buffer has the wrong length.
    pub fn encode_into(
        &self,
        rgba: &[u8],
        width: u32,
        height: u32,
        blocks: &mut [u8],
    ) -> Result<(), Error> {
        self.block.check(rgba, width, height, blocks)?;
        let image =
            Image { pixels: rgba.as_chunks().0, width: width as usize, height: height as usize };
        let (tables, effort) = (Tables::of(self.block), self.effort);
        let encode_tile = |(tile, ledger): &mut (Tile, Ledger),
                           (number, blocks): (usize, &mut _)| {
            tile.fill(image, tables.side, number * TILE_BLOCKS, blocks);
            dispatch(self.level, Job { tables, effort: &effort, tile, ledger, blocks });
        };
        let blocks = blocks.as_chunks_mut().0;
        #[cfg(feature = "threads")]
        if self.parallel {
            use rayon::prelude::*;
            blocks
                .par_chunks_mut(TILE_BLOCKS)
                .enumerate()
                .for_each_init(Default::default, encode_tile);
            return Ok(());
        }
        let mut scratch = Default::default();
        blocks.chunks_mut(TILE_BLOCKS).enumerate().for_each(|tile| encode_tile(&mut scratch, tile));
        Ok(())
    }
}

struct Job<'a> {
    tables: &'a Tables,
    effort: &'a Effort,
    tile: &'a Tile,
    ledger: &'a mut Ledger,
    blocks: &'a mut [[u8; 16]],
}

impl Kernel for Job<'_> {
    fn run<S: Isa>(self, simd: S) {
        let Self { tables, effort, tile, ledger, blocks } = self;
        search::<S, 3>(simd, tables, effort, tile.opaque(), ledger, blocks);
        search::<S, 4>(simd, tables, effort, tile.translucent(), ledger, blocks);
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_gives_the_same_bytes() {
        let mut random = fastrand::Rng::with_seed(1);
        for block in Block::ALL {
            // A column of blocks from nearly flat to pure noise, some grey and most of them opaque.
            let (side, mut rgba) = (block.side(), Vec::new());
            for number in 0..400 {
                let colours: [[u8; 4]; 3] = [(); 3].map(|()| random.u32(..).to_le_bytes());
                let (used, grain) = (random.usize(1..=3), 255 >> random.u32(0..8));
                for pixel in 0..side * side {
                    let colour = colours[pixel * used / (side * side)];
                    let [r, g, b, a] = colour.map(|value| value ^ random.u8(..=grain));
                    let alpha = if number % 3 > 0 { 255 } else { a };
                    rgba.extend(if number % 5 > 0 { [r, g, b, alpha] } else { [r, r, r, alpha] });
                }
            }
            for quality in Quality::ALL {
                let encode = |level| {
                    let mut blocks = vec![0; 400 * 16];
                    let encoder = Encoder { level, ..Encoder::new(block, quality) };
                    encoder
                        .encode_into(&rgba, side as u32, 400 * side as u32, &mut blocks)
                        .unwrap();
                    blocks
                };
                let expected = encode(Level::new());
                for level in lysa_lanes::runnable_levels() {
                    assert!(
                        encode(level) == expected,
                        "{block:?} {quality:?} differs at {level:?}"
                    );
                }
            }
        }
    }
}
