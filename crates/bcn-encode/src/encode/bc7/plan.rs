//! How far the search goes at one quality.

use super::modes::MODE_COUNT;
use crate::encode::line::Depth;

/// The least predicted errors at which a block is worth each search for shapes, in rising order.
#[derive(Clone, Copy)]
pub struct Thresholds {
    /// One two-subset shape, by how far apart its subsets' means lie.
    pub likely_shape: f32,
    /// The first `few_count` shapes by that measure instead.
    pub few_shapes: f32,
    pub few_count: usize,
    /// Every two-subset shape instead, by its predicted error.
    pub two_subsets: f32,
    /// Every three-subset shape as well.
    pub three_subsets: f32,
}

/// A pass over the candidates whose error, times `factor` plus `gain`, is within the block's best.
#[derive(Clone, Copy)]
pub struct Round {
    pub factor: f32,
    pub gain: f32,
    pub depth: Depth,
}

#[derive(Clone, Copy)]
pub struct Plan {
    pub thresholds: Thresholds,
    /// The fit of the candidate with the least predicted error.
    pub first: Depth,
    /// Further candidates, by their predicted error.
    pub runners_up: Option<Round>,
    /// Mode 6 again, by its measured error, for blocks that are nearly exact.
    pub smooth: Option<Round>,
    /// Deeper fits, by the candidates' measured error.
    pub finals: &'static [Round],
}

#[derive(Clone, Copy)]
pub struct Bc7Effort {
    /// How many variants of each mode are candidates, in the order of `Mode::ALL`.
    pub opaque_tries: [usize; MODE_COUNT],
    pub translucent_tries: [usize; MODE_COUNT],
    pub plan: Plan,
}
