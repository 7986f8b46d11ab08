//! Whole mip chains.

use std::iter;

use super::bands::Bands;
use super::cutout::{self, Coverage};
use super::{Alpha, Filter, View};
use crate::Error;
use crate::pixels::Pixel;

/// One level of a mip chain.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Level<'a> {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// Four bytes a pixel, top row first.
    pub rgba: &'a [u8],
}

/// Makes mip chains. Keep one for many images, and its memory is reused.
#[derive(Clone, Debug, Default)]
pub struct MipChain {
    pixels: Vec<Pixel>,
    bands: Bands,
}

impl MipChain {
    /// A chain that holds no memory yet.
    pub const fn new() -> Self {
        Self { pixels: Vec::new(), bands: Bands::InTurn }
    }

    /// Shares the work among the threads of the current rayon pool. The result is the same.
    #[cfg(feature = "threads")]
    #[must_use]
    pub fn parallel(self, parallel: bool) -> Self {
        Self { bands: if parallel { Bands::InParallel } else { Bands::InTurn }, ..self }
    }

    /// Returns every level from the image itself down to 1x1. Each side halves, rounding down.
    ///
    /// Where alpha is transparency, invisible pixels take the colour of visible neighbours. The
    /// first level is `rgba` untouched, unless it is a cut-out.
    pub fn build<'a>(
        &'a mut self,
        filter: Filter,
        rgba: &'a [u8],
        width: u32,
        height: u32,
    ) -> Result<Vec<Level<'a>>, Error> {
        let top = View::new(rgba, (width, height))?;
        let sizes = iter::successors(Some((width, height)), |&(width, height)| {
            (width > 1 || height > 1).then_some(((width / 2).max(1), (height / 2).max(1)))
        });
        let area = |(width, height): (u32, u32)| width as usize * height as usize;
        let borrowed_levels = usize::from(!matches!(filter.alpha, Alpha::Cutout(_)));
        let owned_sizes = sizes.clone().skip(borrowed_levels);
        let needed = owned_sizes.clone().map(area).sum();
        if self.pixels.len() < needed {
            // Unlike `resize`, this leaves each new page to the thread that fills it.
            self.pixels = vec![[0; 4]; needed];
        }

        let mut rest = &mut self.pixels[..];
        let mut owned = Vec::new();
        for size in owned_sizes {
            let pixels;
            (pixels, rest) = rest.split_at_mut(area(size));
            owned.push((pixels, size.0 as usize));
        }
        match filter.alpha {
            Alpha::Cutout(threshold) => fill_cutout(filter, threshold, top, &mut owned, self.bands),
            _ => fill(filter, top, &mut owned, self.bands),
        }

        let owned = owned.into_iter().map(|(pixels, _)| <[Pixel]>::as_flattened(pixels));
        let levels = iter::repeat_n(rgba, borrowed_levels).chain(owned).zip(sizes);
        Ok(levels.map(|(rgba, (width, height))| Level { width, height, rgba }).collect())
    }
}

/// A level's pixels and width.
type Canvas<'a> = (&'a mut [Pixel], usize);

fn fill<'a>(filter: Filter, mut above: View<'a>, levels: &'a mut [Canvas<'_>], bands: Bands) {
    for (pixels, width) in levels {
        filter.average(above, pixels, *width, bands);
        if filter.alpha == Alpha::Blend {
            cutout::bleed(pixels, *width);
        }
        above = View { pixels, width: *width };
    }
}

/// Each level is averaged from the soft alpha of the one above, and only then made hard.
fn fill_cutout(
    filter: Filter,
    threshold: u8,
    source: View<'_>,
    levels: &mut [Canvas<'_>],
    bands: Bands,
) {
    let Some(((top, width), smaller)) = levels.split_first_mut() else { return };
    bands.fill(top, *width, |first_row, band| cutout::harden(source, threshold, first_row, band));
    fill(
        Filter { alpha: Alpha::Blend, ..filter },
        View { pixels: top, width: *width },
        smaller,
        bands,
    );
    let coverage = Coverage::of(source.pixels, threshold);
    for (pixels, _) in smaller {
        coverage.impose(pixels);
    }
}
