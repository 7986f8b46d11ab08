//! What all encoders do around their blocks: the row pitch, threads and progress.

use std::ops::ControlFlow;

use crate::Error;

/// About how many blocks make one job for a thread, and one report of progress.
const STRIP_BLOCKS: usize = 4096;

pub(super) type Progress<'a> = &'a (dyn Fn(usize) -> ControlFlow<()> + Sync);

#[derive(Clone, Copy, Default)]
pub(super) struct Strips<'a> {
    pub row_pitch: Option<usize>,
    #[cfg(feature = "threads")]
    pub parallel: bool,
    pub progress: Option<Progress<'a>>,
}

/// Where an image's blocks go.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    across: usize,
    row_bytes: usize,
    pub pitch: usize,
    len: usize,
    /// The rows of blocks in a strip.
    pub strip_rows: usize,
}

impl Layout {
    pub fn allocate(&self) -> Result<Vec<u8>, Error> {
        let mut blocks = Vec::new();
        blocks
            .try_reserve_exact(self.len)
            .map_err(|_| Error::BlockLength { expected: self.len, actual: 0 })?;
        blocks.resize(self.len, 0);
        Ok(blocks)
    }
}

impl Strips<'_> {
    pub fn layout(&self, width: u32, height: u32, block_bytes: usize) -> Result<Layout, Error> {
        let (across, down) = (width.div_ceil(4) as usize, height.div_ceil(4) as usize);
        let row = across.saturating_mul(block_bytes);
        let pitch = self.row_pitch.unwrap_or(row);
        if pitch < row {
            return Err(Error::RowPitch { pitch, row });
        }
        let strip_rows = (STRIP_BLOCKS / across.max(1)).max(1);
        Ok(Layout { across, row_bytes: row, pitch, len: pitch.saturating_mul(down), strip_rows })
    }

    /// Has `encode` fill each strip, given a thread's state and the number of the strip's first row.
    pub fn fill<State>(
        &self,
        layout: Layout,
        blocks: &mut [u8],
        new_state: impl Fn() -> State + Send + Sync,
        encode: impl Fn(&mut State, usize, &mut [u8]) + Send + Sync,
    ) -> Result<(), Error> {
        let Layout { across, row_bytes, pitch, len, strip_rows } = layout;
        if blocks.len() != len {
            return Err(Error::BlockLength { expected: len, actual: blocks.len() });
        }
        if across == 0 || len == 0 {
            blocks.fill(0);
            return Ok(());
        }
        let fill_strip = |state: &mut State, (strip, rows): (usize, &mut [u8])| {
            encode(state, strip * strip_rows, rows);
            rows.chunks_exact_mut(pitch).for_each(|row| row[row_bytes..].fill(0));
            match self.progress.map(|report| report(rows.len() / pitch * across)) {
                Some(ControlFlow::Break(())) => Err(Error::Cancelled),
                _ => Ok(()),
            }
        };
        let strip_bytes = strip_rows.saturating_mul(pitch);
        #[cfg(feature = "threads")]
        if self.parallel {
            use rayon::prelude::*;
            let strips = blocks.par_chunks_mut(strip_bytes).enumerate();
            return strips.try_for_each_init(new_state, fill_strip);
        }
        let mut state = new_state();
        blocks
            .chunks_mut(strip_bytes)
            .enumerate()
            .try_for_each(|strip| fill_strip(&mut state, strip))
    }
}
