//! Decoding a track forwards, to the exact frame.

use super::track::{Blocks, Track};
use crate::Result;
use crate::error::contain;

pub(in crate::audio) struct Reader {
    blocks: Box<dyn Blocks>,
    channels: usize,
    block: Vec<f32>,
    /// The frame after those in `block`.
    end: u64,
}

impl Reader {
    /// A reader that can give `frame` and all after it.
    pub fn new(track: &dyn Track, frame: u64) -> Result<Self> {
        let blocks = contain("audio file", || track.blocks_from(frame))?;
        let channels = track.header().layout.channels.into();
        Ok(Self { blocks, channels, block: Vec::new(), end: 0 })
    }

    /// Decodes on until it holds `frame`, and returns the rest of that block, or `None` at the end.
    pub fn block_from(&mut self, frame: u64) -> Result<Option<&[f32]>> {
        while self.end <= frame || self.block.is_empty() {
            let Some(start) = contain("audio file", || self.blocks.next(&mut self.block))? else {
                return Ok(None);
            };
            self.end = start + (self.block.len() / self.channels) as u64;
        }
        let wanted = (self.end - frame).saturating_mul(self.channels as u64);
        Ok(Some(&self.block[(self.block.len() as u64).saturating_sub(wanted) as usize..]))
    }

    pub fn warnings(&self) -> Vec<String> {
        self.blocks.warnings()
    }
}
