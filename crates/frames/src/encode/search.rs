//! Each candidate filter is tried at Zstandard's fastest level, and the winner is then compressed in
//! earnest. Every stream of like bytes is a Zstandard frame of its own, with tables to suit it.

use alloc::vec;
use alloc::vec::Vec;
use core::iter;
use core::ops::Range;

use super::content::{Candidate, Content};
use super::entropy;
use crate::decode::Buffers;
use crate::filter::forward;
use crate::frame::{MAX_LEN, STORED, UNFILTERED, max_stored_len};
use crate::zstd::{FRAME_WINDOW, LEVEL, compress_at, small};

/// Changes whenever [`encode`] or [`zstd::compress`](crate::zstd::compress) gives other bytes for
/// the same input, so that caches and patches can tell.
pub const ENCODER_VERSION: u32 = 1;

const TRIAL_LEVEL: i32 = 1;
/// The first level that weighs each match against its literals, which pays on noisy columns: on the
/// test models it saves 2.5% over level 9, and level 19 only 0.3% more for 2.5 times the work.
const FILTERED_LEVEL: i32 = 13;

/// The stored bytes of one frame: the same on every machine, and at most one more than `content`.
///
/// # Panics
///
/// If `content` is longer than [`MAX_LEN`].
pub fn encode(content: &[u8], kind: Content) -> Vec<u8> {
    assert!(content.len() <= MAX_LEN, "a frame cannot hold {} bytes", content.len());
    let unfiltered = Trial::new(UNFILTERED, content.into(), iter::once(0..content.len()));
    let filtered = kind.candidates().iter().map(|&candidate| Trial::filtered(candidate, content));
    let best = filtered.min_by_key(Trial::len);
    // Unfiltered data gains more from a higher level, so a near miss is finished too.
    let near_miss = best.as_ref().is_none_or(|best| unfiltered.len() * 8 < best.len() * 10);
    let finalists = near_miss.then_some(unfiltered).into_iter().chain(best);
    finalists
        .map(Trial::finish)
        .min_by_key(Vec::len)
        .filter(|stored| stored.len() < max_stored_len(content.len()))
        // A fault in a compressor must not reach a player, who has no other copy of the data.
        .filter(|stored| decodes_to(stored, content))
        .unwrap_or_else(|| [&[STORED], content].concat())
}

fn decodes_to(stored: &[u8], content: &[u8]) -> bool {
    let mut decoded = vec![0; content.len()];
    // The small decoder shares no code with the compressor, and is the one that players have.
    let decompress = |data: &[u8], output: &mut [u8]| {
        small::Backend::default().decompress(data, output, FRAME_WINDOW)
    };
    Buffers::default().decode(stored, &mut decoded, decompress).is_ok() && decoded == content
}

struct Trial {
    code: u8,
    filtered: Vec<u8>,
    /// Each stream's place in `filtered`, and its Zstandard frame at the trial level.
    streams: Vec<(Range<usize>, Vec<u8>)>,
}

impl Trial {
    fn new(code: u8, filtered: Vec<u8>, streams: impl IntoIterator<Item = Range<usize>>) -> Self {
        let compress =
            |range: Range<usize>| (range.clone(), compress_at(&filtered[range], TRIAL_LEVEL));
        Self { code, streams: streams.into_iter().map(compress).collect(), filtered }
    }

    fn filtered((filter, finds_repeats): Candidate, content: &[u8]) -> Self {
        let filtered = forward::run(filter, finds_repeats, content, entropy::choose_predictors);
        let streams = entropy::streams(&filtered);
        Self::new(filter as u8, filtered.bytes, streams)
    }

    fn len(&self) -> usize {
        self.streams.iter().map(|(_, compressed)| compressed.len()).sum()
    }

    fn finish(self) -> Vec<u8> {
        let level = if self.code == UNFILTERED { LEVEL } else { FILTERED_LEVEL };
        let mut stored = vec![self.code];
        for (range, trial) in self.streams {
            let stream = &self.filtered[range];
            let is_noise = self.code != UNFILTERED && trial.len() * 100 > stream.len() * 99;
            let earnest = (!is_noise).then(|| compress_at(stream, level));
            stored.extend(earnest.filter(|earnest| earnest.len() < trial.len()).unwrap_or(trial));
        }
        stored
    }
}
