//! Filling an image a band of rows at a time.

use std::ops::Range;

/// Whether the bands are shared among the threads of the current rayon pool.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Bands {
    #[default]
    InTurn,
    #[cfg(feature = "threads")]
    InParallel,
}

impl Bands {
    /// Calls `fill` with each band and the numbers of its rows.
    pub fn fill(self, rgba: &mut [u8], width: u32, fill: impl Fn(Range<u32>, &mut [u8]) + Sync) {
        let (rows, row_len) = (((1 << 16) / width).max(16), 4 * width as usize);
        let band_len = rows as usize * row_len;
        let fill = |(number, band): (usize, &mut [u8])| {
            let first = number as u32 * rows;
            fill(first..first + (band.len() / row_len) as u32, band);
        };
        match self {
            Self::InTurn => rgba.chunks_mut(band_len).enumerate().for_each(fill),
            #[cfg(feature = "threads")]
            Self::InParallel => {
                use rayon::prelude::*;
                rgba.par_chunks_mut(band_len).enumerate().for_each(fill);
            }
        }
    }
}
