//! The memory of a band.

use std::ops::Range;
use std::sync::Mutex;

use bcn_encode::Resizer;

use crate::memory::{lock, rgba_len};
use crate::recipe::INPUTS;

/// Some neighbouring rows of an RGBA8 image.
#[derive(Default)]
pub(super) struct Strip {
    /// It never shrinks, so that it is not zeroed again.
    bytes: Vec<u8>,
    width: u32,
    rows: Range<u32>,
}

impl Strip {
    /// Makes it these rows, with any content.
    pub fn reset(&mut self, width: u32, rows: Range<u32>) -> &mut [u8] {
        (self.width, self.rows) = (width, rows);
        self.bytes.resize(self.bytes.len().max(self.offset(self.rows.end)), 0);
        self.all_mut()
    }

    pub fn resize_from(&mut self, source: &Self, resizer: &Resizer, width: u32, rows: Range<u32>) {
        let source = source.get(resizer.source_rows(rows.clone()));
        resizer.resize_rows(source, rows.clone(), self.reset(width, rows));
    }

    /// `rows` count from the top of the image.
    pub fn get(&self, rows: Range<u32>) -> &[u8] {
        &self.bytes[self.offset(rows.start)..self.offset(rows.end)]
    }

    pub fn all_mut(&mut self) -> &mut [u8] {
        let end = self.offset(self.rows.end);
        &mut self.bytes[..end]
    }

    fn offset(&self, row: u32) -> usize {
        rgba_len((self.width, row - self.rows.start))
    }
}

/// One for each source, of which the first becomes the image's, and one to resize into.
#[derive(Default)]
pub(super) struct Strips {
    pub inputs: [Strip; INPUTS],
    pub spare: Strip,
}

/// The strips that no band is using.
#[derive(Default)]
pub(crate) struct StripPool(Mutex<Vec<Strips>>);

impl StripPool {
    pub(super) fn lend<T>(&self, work: impl FnOnce(&mut Strips) -> T) -> T {
        let mut strips = lock(&self.0).pop().unwrap_or_default();
        let outcome = work(&mut strips);
        lock(&self.0).push(strips);
        outcome
    }
}
