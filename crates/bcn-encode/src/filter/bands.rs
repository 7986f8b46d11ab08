//! Filling an image a band of rows at a time.

use crate::pixels::Pixel;

/// Whether the bands are shared among the threads of the current rayon pool.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Bands {
    #[default]
    InTurn,
    #[cfg(feature = "threads")]
    InParallel,
}

impl Bands {
    /// Calls `fill` with each band and the number of its first row.
    pub fn fill(
        self,
        pixels: &mut [Pixel],
        width: usize,
        fill: impl Fn(usize, &mut [Pixel]) + Sync,
    ) {
        let rows = ((1 << 16) / width).max(16);
        let fill = |(band, pixels): (usize, &mut [Pixel])| fill(band * rows, pixels);
        match self {
            Self::InTurn => pixels.chunks_mut(rows * width).enumerate().for_each(fill),
            #[cfg(feature = "threads")]
            Self::InParallel => {
                use rayon::prelude::*;
                pixels.par_chunks_mut(rows * width).enumerate().for_each(fill);
            }
        }
    }
}
