//! Finds runs of new bytes that the old pack has too.
//!
//! The old bytes are sampled at a stride that keeps the table of their hashes within a fixed size.
//! Every place in the new bytes is looked up there, and a hit is extended both ways. Edits made in
//! place are followed without the table, by trying again where the last run would have gone on.

use std::ops::Range;

use super::base::{Base, Space};
use crate::error::Result;

/// The bytes that are hashed, and the shortest run worth a copy.
const SAMPLE_LEN: usize = 32;
const MAX_SAMPLES: u64 = 1 << 22;
/// Scattered short runs could otherwise have a frame decoded for each.
const MAX_READS_PER_CALL: usize = 32;

pub(super) enum Run<'t> {
    Old(Range<u64>),
    New(&'t [u8]),
}

pub(super) struct Matcher {
    space: Space,
    stride: u64,
    /// The top of each sample's hash, never 0, and its offset divided by the stride.
    slots: Vec<(u32, u32)>,
    /// Where the next new byte would lie in the old bytes, had nothing moved since the last run.
    expected: u64,
}

impl Matcher {
    /// Samples `ranges` of the old pack.
    pub fn new(base: &mut Base<'_>, space: Space, ranges: &[Range<u64>]) -> Result<Self> {
        let total: u64 = ranges.iter().map(|range| range.end - range.start).sum();
        let stride = (total / MAX_SAMPLES).max(base.len(space) >> 31).max(SAMPLE_LEN as u64);
        let slots = vec![(0, 0); 2 * (total / stride) as usize + 1];
        let expected = ranges.first().map_or(0, |range| range.start);
        let mut matcher = Self { space, stride, slots, expected };
        for range in ranges {
            let mut offset = range.start.next_multiple_of(stride);
            while offset < range.end {
                let bytes = base.window(space, offset)?.from(offset);
                for sample in bytes.chunks(stride as usize) {
                    if let Some(sample) = sample.first_chunk() {
                        let (slot, check) = matcher.slot(sample);
                        // The first of equal samples starts the longest run.
                        if matcher.slots[slot].0 == 0 {
                            matcher.slots[slot] = (check, (offset / stride) as u32);
                        }
                    }
                    offset += stride;
                }
            }
        }
        Ok(matcher)
    }

    /// Runs that, end to end, are `target`.
    pub fn runs<'t>(&mut self, base: &mut Base<'_>, target: &'t [u8]) -> Result<Vec<Run<'t>>> {
        let (mut runs, mut reads_left) = (Vec::new(), MAX_READS_PER_CALL);
        // Bytes from `done` to `at` have no run yet, and `self.expected` goes with `done`.
        let (mut done, mut at) = (0, 0);
        'places: while let Some(sample) = target[at..].first_chunk() {
            let in_place =
                (at - done).is_multiple_of(SAMPLE_LEN).then(|| self.expected + (at - done) as u64);
            let (slot, check) = self.slot(sample);
            let (found, number) = self.slots[slot];
            let sampled = (found == check).then(|| u64::from(number) * self.stride);
            for offset in [in_place, sampled].into_iter().flatten() {
                let needs_read = !base.is_at_hand(self.space, offset);
                if offset >= base.len(self.space) || (needs_read && reads_left == 0) {
                    continue;
                }
                reads_left -= usize::from(needs_read);
                let window = base.window(self.space, offset)?;
                let (old_before, old_after) =
                    window.bytes.split_at((offset - window.start) as usize);
                let after = common_prefix_len(old_after, &target[at..]);
                if after < SAMPLE_LEN {
                    continue;
                }
                let pairs = old_before.iter().rev().zip(target[done..at].iter().rev());
                let before = pairs.take_while(|(old, new)| old == new).count();
                runs.extend((done < at - before).then(|| Run::New(&target[done..at - before])));
                runs.push(Run::Old(offset - before as u64..offset + after as u64));
                self.expected = offset + after as u64;
                (done, at) = (at + after, at + after);
                continue 'places;
            }
            at += 1;
        }
        runs.extend((done < target.len()).then(|| Run::New(&target[done..])));
        self.expected += (target.len() - done) as u64;
        Ok(runs)
    }

    fn slot(&self, sample: &[u8; SAMPLE_LEN]) -> (usize, u32) {
        let hash = lysa_frames::hash(sample);
        let slot = (u64::from(hash as u32) * self.slots.len() as u64) >> 32;
        (slot as usize, (hash >> 32) as u32 | 1)
    }
}

fn common_prefix_len(a: &[u8], b: &[u8]) -> usize {
    // Whole chunks are compared with vector code.
    let chunks = a.chunks_exact(256).zip(b.chunks_exact(256));
    let len = 256 * chunks.take_while(|(a, b)| a == b).count();
    len + a[len..].iter().zip(&b[len..]).take_while(|(a, b)| a == b).count()
}
