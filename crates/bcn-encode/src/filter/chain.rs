//! Whole mip chains.

use std::iter;
use std::sync::Mutex;

use super::bands::Bands;
use super::meaning::{Alpha, Filter};
use super::resize::Resizer;
use super::transparency::{Coverage, Edge, bleed, bleed_bands, harden};
use crate::{Error, pixels};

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
    pixels: Vec<u8>,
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
        pixels::check(rgba, width, height)?;
        if rgba.is_empty() {
            return Err(Error::Empty);
        }
        let sizes = iter::successors(Some((width, height)), |&(width, height)| {
            (width > 1 || height > 1).then_some(((width / 2).max(1), (height / 2).max(1)))
        });
        let length = |(width, height)| pixels::byte_len(width, height);
        let borrowed_levels = usize::from(!matches!(filter.alpha, Alpha::Cutout(_)));
        let owned_sizes = sizes.skip(borrowed_levels);
        let needed = owned_sizes.clone().map(length).sum();
        if self.pixels.len() < needed {
            // Unlike `resize`, this leaves each new page to the thread that fills it.
            self.pixels = vec![0; needed];
        }

        let mut rest = &mut self.pixels[..];
        let mut owned = Vec::new();
        for size in owned_sizes {
            let pixels;
            (pixels, rest) = rest.split_at_mut(length(size));
            owned.push((pixels, size));
        }
        let top = Level { width, height, rgba };
        match filter.alpha {
            Alpha::Cutout(threshold) => fill_cutout(filter, threshold, top, &mut owned, self.bands),
            _ => fill(filter, top, &mut owned, self.bands),
        }?;

        let owned = owned.into_iter().map(|(rgba, (width, height))| Level { width, height, rgba });
        Ok(iter::repeat_n(top, borrowed_levels).chain(owned).collect())
    }
}

/// A level's pixels and size.
type Canvas<'a> = (&'a mut [u8], (u32, u32));

fn fill<'a>(
    filter: Filter,
    mut above: Level<'a>,
    levels: &'a mut [Canvas<'_>],
    bands: Bands,
) -> Result<(), Error> {
    for &mut (ref mut rgba, (width, height)) in levels {
        let resizer = Resizer::new(filter, (above.width, above.height), (width, height))?;
        bands.fill(rgba, width, |rows, band| {
            let start = pixels::byte_len(above.width, resizer.source_rows(rows.clone()).start);
            resizer.resize_rows(&above.rgba[start..], rows, band);
        });
        if filter.alpha == Alpha::Blend {
            bleed_bands(rgba, width, bands);
        }
        above = Level { width, height, rgba };
    }
    Ok(())
}

/// Each level is averaged from the soft alpha of the one above, and only then made hard.
fn fill_cutout(
    filter: Filter,
    threshold: u8,
    source: Level<'_>,
    levels: &mut [Canvas<'_>],
    bands: Bands,
) -> Result<(), Error> {
    let Some(((top, _), smaller)) = levels.split_first_mut() else { return Ok(()) };
    let offset = |row: u32| pixels::byte_len(source.width, row.min(source.height));
    let coverage = Mutex::new(Coverage::default());
    bands.fill(top, source.width, |rows, band| {
        let start = offset(rows.start.saturating_sub(1));
        let mut with_neighbours = source.rgba[start..offset(rows.end + 1)].to_vec();
        harden(&mut with_neighbours, threshold);
        bleed(&mut with_neighbours, source.width);
        band.copy_from_slice(&with_neighbours[offset(rows.start) - start..][..band.len()]);
        let part = Coverage::of(&source.rgba[offset(rows.start)..offset(rows.end)], threshold);
        *coverage.lock().expect("adding cannot panic") += part;
    });
    fill(Filter { alpha: Alpha::Blend, ..filter }, Level { rgba: top, ..source }, smaller, bands)?;
    let coverage = coverage.into_inner().expect("adding cannot panic");
    smaller.iter_mut().for_each(|(rgba, _)| coverage.impose_on_bands(rgba, Edge::Hard, bands));
    Ok(())
}
