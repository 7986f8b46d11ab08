//! Working on an image a band of rows at a time.

use std::ops::Range;

/// Whether the bands are shared among the threads of the current rayon pool.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Bands {
    #[default]
    InTurn,
    #[cfg(feature = "threads")]
    InParallel,
}

pub(super) fn band_rows(width: u32) -> u32 {
    ((1 << 16) / width.max(1)).max(16)
}

impl Bands {
    /// Calls `fill` with each band and the numbers of its rows.
    pub fn fill(self, rgba: &mut [u8], width: u32, fill: impl Fn(Range<u32>, &mut [u8]) + Sync) {
        let (rows, row_len) = (band_rows(width), 4 * width as usize);
        self.map(rgba, rows as usize * row_len, &|number, band| {
            let first = number as u32 * rows;
            fill(first..first + (band.len() / row_len) as u32, band);
        });
    }

    /// What `work` gives for each band and its number, in order.
    pub fn map<T: Send>(
        self,
        rgba: &mut [u8],
        band_len: usize,
        work: &(dyn Fn(usize, &mut [u8]) -> T + Sync),
    ) -> Vec<T> {
        let work = |(number, band)| work(number, band);
        match self {
            Self::InTurn => rgba.chunks_mut(band_len).enumerate().map(work).collect(),
            #[cfg(feature = "threads")]
            Self::InParallel => {
                use rayon::prelude::*;
                rgba.par_chunks_mut(band_len).enumerate().map(work).collect()
            }
        }
    }
}
