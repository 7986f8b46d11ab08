//! Resizing a whole image, or any band of its rows.

use std::fmt;
use std::ops::Range;

use super::halve::{self, Kernel};
use super::meaning::{Alpha, Filter};
use super::resample::Resampler;
use super::transparency::{self, Coverage};
use crate::{Error, pixels};

impl Filter {
    /// Resizes an RGBA8 image. Sizes are `(width, height)`, and no side may be 0.
    ///
    /// A side that shrinks is averaged by area, so halving an image gives its next mip level. A
    /// side that grows is interpolated, with a Catmull-Rom spline where alpha is independent.
    pub fn resize_into(
        self,
        source: &[u8],
        source_size: (u32, u32),
        target: &mut [u8],
        target_size: (u32, u32),
    ) -> Result<(), Error> {
        pixels::check(source, source_size.0, source_size.1)?;
        pixels::check(target, target_size.0, target_size.1)?;
        Resizer::new(self, source_size, target_size)?.resize_rows(source, 0..target_size.1, target);
        if let Alpha::Cutout(threshold) = self.alpha {
            transparency::bleed(target, target_size.0);
            Coverage::of(source, threshold).impose(target);
        }
        Ok(())
    }
}

/// Resizes an image a band of rows at a time, in any order and on any thread, with the result that
/// the whole image gives. It only averages: a cut-out still needs [`transparency`].
pub struct Resizer {
    source_width: usize,
    target_width: usize,
    method: Method,
}

enum Method {
    Halve(Kernel),
    Resample(Box<Resampler>),
}

impl Resizer {
    /// Sizes are `(width, height)`, and no side may be 0.
    pub fn new(filter: Filter, from: (u32, u32), to: (u32, u32)) -> Result<Self, Error> {
        let [source_width, source_height, width, height] =
            [from.0, from.1, to.0, to.1].map(|side| side as usize);
        if [source_width, source_height, width, height].contains(&0) {
            return Err(Error::Empty);
        }
        let (from, to) = ((source_width, source_height), (width, height));
        let method = match halve::kernel(filter) {
            Some(kernel) if from == (2 * width, 2 * height) => Method::Halve(kernel),
            _ => Method::Resample(Box::new(Resampler::new(filter, from, to))),
        };
        Ok(Self { source_width, target_width: width, method })
    }

    /// The rows of the source that these rows of the target are made from.
    ///
    /// # Panics
    ///
    /// If `rows` is empty, or reaches past the target.
    pub fn source_rows(&self, rows: Range<u32>) -> Range<u32> {
        match &self.method {
            Method::Halve(_) => 2 * rows.start..2 * rows.end,
            Method::Resample(resampler) => resampler.source_rows(rows),
        }
    }

    /// Fills `target` with `rows`. `source` starts with the first of their
    /// [source rows](Self::source_rows).
    ///
    /// # Panics
    ///
    /// If `rows` is empty or reaches past the target, or if a buffer is too short.
    pub fn resize_rows(&self, source: &[u8], rows: Range<u32>, target: &mut [u8]) {
        let source =
            &source.as_chunks().0[..self.source_rows(rows.clone()).len() * self.source_width];
        let target = &mut target.as_chunks_mut().0[..rows.len() * self.target_width];
        match &self.method {
            Method::Halve(kernel) => halve::halve(*kernel, source, self.source_width, target),
            Method::Resample(resampler) => resampler.resample(source, rows.start as usize, target),
        }
    }
}

impl fmt::Debug for Resizer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resizer").finish_non_exhaustive()
    }
}
