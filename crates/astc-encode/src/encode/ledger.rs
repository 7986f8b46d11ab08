//! What is known of the blocks under search.

use lysa_lanes::{Isa, MAX_LANES, Real, lane_count, set_bits};

/// The error of a candidate that there is no need to try. Infinity would make NaNs.
pub(super) const NEVER: f32 = 1e30;

/// A block's candidates in one structure. Their place fits the tag of an error.
pub(super) const MOST_PLACES: usize = 64;

#[derive(Default)]
pub(super) struct Ledger {
    /// The number of blocks, rounded up to whole batches.
    pub stride: usize,
    /// By structure.
    pub candidates: [Candidates; 4],
    pub least_predicted: Vec<f32>,
    pub least_measured: Vec<f32>,
    pub queue: Vec<u16>,
}

/// By place and block. Each error is tagged with its place.
#[derive(Default)]
pub(super) struct Candidates {
    /// Of those that have not been encoded.
    pub predicted: Vec<f32>,
    /// Of those that have, and have not been fitted more deeply.
    pub measured: Vec<f32>,
    pub choices: Vec<Choice>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Choice {
    /// The place of a pattern, or the channel of a second plane.
    pub variant: u16,
    pub layout: u16,
}

impl Ledger {
    pub fn reset(&mut self, blocks: usize, places: [usize; 4]) {
        self.stride = blocks.next_multiple_of(MAX_LANES);
        let clear = |errors: &mut Vec<f32>, rows: usize| {
            errors.clear();
            errors.resize(rows * self.stride, NEVER);
        };
        for (candidates, places) in self.candidates.iter_mut().zip(places) {
            assert!(places <= MOST_PLACES);
            clear(&mut candidates.predicted, places);
            clear(&mut candidates.measured, places);
            candidates.choices.resize(places * self.stride, Choice::default());
        }
        clear(&mut self.least_predicted, 1);
        clear(&mut self.least_measured, 1);
    }

    /// Queues those of the first `blocks` whose least predicted error is at least `threshold`.
    #[inline(always)]
    pub fn queue_from<S: Isa>(&mut self, simd: S, blocks: usize, threshold: f32) {
        self.queue.clear();
        for first in (0..blocks).step_by(lane_count::<S>()) {
            let least = Real::load(simd, &self.least_predicted[first..]);
            let chosen = set_bits(Real::splat(simd, threshold).not_above_bits(least));
            self.queue.extend(
                chosen.map(|lane| first + lane).filter(|&it| it < blocks).map(|it| it as u16),
            );
        }
        fill_last_batch::<S, _>(&mut self.queue);
    }
}

/// Repeats the last item, which is then worked on several times with the same result.
#[inline(always)]
pub(super) fn fill_last_batch<S: Isa, T: Copy>(queue: &mut Vec<T>) {
    if let Some(&last) = queue.last() {
        queue.resize(queue.len().next_multiple_of(lane_count::<S>()), last);
    }
}
