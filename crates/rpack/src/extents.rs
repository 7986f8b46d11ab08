//! Checks the ranges of all entries in one pass, and tells what their offsets count from.

#![deny(clippy::arithmetic_side_effects)]

use crate::ParseError;

#[derive(Default)]
pub(crate) struct Extents {
    /// The lowest offset of an entry that has data, and that entry.
    first: Option<(u64, u32)>,
    /// The highest end of any entry, and that entry.
    last: (u64, u32),
    /// The sum of `scramble(end) - scramble(start)`. It telescopes when each entry starts where
    /// another ends, in whatever order they come, so no sorting and no memory are needed.
    chain: u64,
}

impl Extents {
    pub fn add(&mut self, entry: u32, offset: u64, size: u64) {
        let end = offset.saturating_add(size);
        if size > 0 && self.first.is_none_or(|(first, _)| offset < first) {
            self.first = Some((offset, entry));
        }
        if end > self.last.0 {
            self.last = (end, entry);
        }
        self.chain = self.chain.wrapping_add(scramble(end)).wrapping_sub(scramble(offset));
    }

    /// What to add to each offset: 0 for the reference builder's packs, and `directory_end` for
    /// those that follow the manual.
    pub fn base(&self, directory_end: u64, len: u64) -> Result<u64, ParseError> {
        let (last_end, last_entry) = self.last;
        let tiles_from_zero = self.chain == scramble(last_end).wrapping_sub(scramble(0));
        let base = match self.first {
            Some((0, _)) if tiles_from_zero && last_end.saturating_add(directory_end) >= len => {
                directory_end
            }
            Some((offset, entry)) if offset < directory_end => {
                return Err(ParseError::InsideDirectory { entry, offset });
            }
            _ => 0,
        };
        let end = last_end.saturating_add(base);
        if end > len {
            return Err(ParseError::PastEnd { entry: last_entry, end, len });
        }
        Ok(base)
    }
}

/// A bijection that keeps different sets of offsets from having equal sums by accident.
fn scramble(offset: u64) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = offset.wrapping_mul(ODD);
    (mixed ^ (mixed >> 32)).wrapping_mul(ODD)
}
