//! What each quality spends its time on. Errors here are squared, and for one pixel.

use super::model::{LARGE_BLOCKS, Model, SMALL_BLOCKS};
use crate::block::Block;

/// How much time the encoder spends on lowering the error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Quality {
    /// For previews.
    Fastest,
    /// For quick iteration.
    Fast,
    /// Good enough to ship.
    #[default]
    Balanced,
    /// A wider search.
    High,
    /// The widest search.
    Best,
}

impl Quality {
    /// From the fastest up.
    pub const ALL: [Self; 5] = [Self::Fastest, Self::Fast, Self::Balanced, Self::High, Self::Best];
}

#[derive(Clone, Copy, Debug)]
pub struct Effort {
    pub model: Model,
    /// By structure.
    pub breadths: [Breadth; 4],
    /// The fit of the candidate with the least predicted error.
    pub first: Depth,
    pub runners_up: Round,
    pub finals: Round,
}

/// How many candidates of one structure are predicted and kept.
#[derive(Clone, Copy, Debug)]
pub struct Breadth {
    /// The least predicted error so far at which a block is worth it.
    pub threshold: f32,
    /// For subsets: the directions in which patterns are ranked, as a share of the block's own line,
    /// and how many of each ranking get moments.
    pub searches: &'static [(f32, usize)],
    pub variants: usize,
    /// For each variant.
    pub layouts: usize,
    /// The rarest layouts that are predicted: 0 for full grids alone, up to 3 for all.
    pub rarity: usize,
}

impl Breadth {
    pub fn places(&self) -> usize {
        self.variants * self.layouts
    }
}

/// Passes that each take a block's best remaining candidate in each structure, if its error times
/// `factor` plus `gain` is within the block's best.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    pub passes: usize,
    pub factor: f32,
    pub gain: f32,
    pub depth: Depth,
}

/// How hard a candidate is fitted.
#[derive(Clone, Copy, Debug)]
pub struct Depth {
    /// How many steps the pixels are first taken to stop short of each end. There is at least one.
    pub starts: &'static [[f32; 2]],
    /// How often the best start gets new ends from its own weights.
    pub refits: usize,
    /// Whether lines that can be contracted are also tried without.
    pub tries_all_ends: bool,
}

#[rustfmt::skip]
const STARTS: [[f32; 2]; 12] = [
    [-0.15, -0.15], [0.6, -0.45], [-0.3, 0.7], [-0.05, -0.35], [0.7, 0.7], [-0.35, 0.1],
    [-0.65, -0.4], [0.15, 0.1], [1.25, -0.25], [0.0, 1.1], [0.2, -1.1], [1.35, 1.35],
];

const fn depth(starts: usize, refits: usize, tries_all_ends: bool) -> Depth {
    Depth { starts: STARTS.split_at(starts).0, refits, tries_all_ends }
}

const fn lines(threshold: f32, variants: usize, layouts: usize, rarity: usize) -> Breadth {
    Breadth { threshold, searches: &[], variants, layouts, rarity }
}

const fn subsets(searches: &'static [(f32, usize)], breadth: Breadth) -> Breadth {
    Breadth { searches, ..breadth }
}

const fn round(passes: usize, factor: f32, gain: f32, depth: Depth) -> Round {
    Round { passes, factor, gain, depth }
}

const QUICK: Depth = depth(1, 0, false);
const UNTRIED: Breadth = lines(0.0, 0, 0, 1);
const SKIPPED: Round = round(0, 1.0, 0.0, QUICK);

impl Effort {
    pub fn of(quality: Quality, block: Block) -> Self {
        let model = if block.side() < 6 { SMALL_BLOCKS } else { LARGE_BLOCKS };
        match quality {
            Quality::Fastest => Self {
                model,
                breadths: [lines(0.0, 1, 1, 1), lines(2.0, 1, 1, 1), UNTRIED, UNTRIED],
                first: QUICK,
                runners_up: SKIPPED,
                finals: SKIPPED,
            },
            Quality::Fast => Self {
                model,
                breadths: [
                    lines(0.0, 1, 1, 2),
                    lines(0.5, 1, 1, 2),
                    subsets(&[(0.0, 2)], lines(12.0, 1, 1, 2)),
                    UNTRIED,
                ],
                first: QUICK,
                runners_up: round(1, 1.0, 0.1, QUICK),
                finals: SKIPPED,
            },
            Quality::Balanced => Self {
                model,
                breadths: [
                    lines(0.0, 1, 2, 2),
                    lines(0.3, 1, 2, 2),
                    subsets(&[(0.0, 2), (1.0, 1)], lines(4.0, 1, 1, 2)),
                    UNTRIED,
                ],
                first: QUICK,
                runners_up: round(1, 0.9, 0.05, QUICK),
                finals: SKIPPED,
            },
            Quality::High => Self {
                model,
                breadths: [
                    lines(0.0, 1, 4, 3),
                    lines(0.0, 2, 3, 3),
                    subsets(&[(0.0, 8), (1.0, 4)], lines(0.3, 3, 2, 3)),
                    subsets(&[(0.0, 4), (1.0, 2)], lines(8.0, 1, 2, 3)),
                ],
                first: depth(1, 0, true),
                runners_up: round(4, 0.7, 0.0, depth(1, 0, true)),
                finals: round(1, 0.9, 0.0, depth(6, 1, true)),
            },
            Quality::Best => Self {
                model,
                breadths: [
                    lines(0.0, 1, 16, 3),
                    lines(0.0, 3, 8, 3),
                    subsets(&[(0.0, 24), (1.0, 12), (0.3, 12), (-0.3, 12)], lines(0.0, 12, 4, 3)),
                    subsets(&[(0.0, 16), (1.0, 8), (0.3, 8), (-0.3, 8)], lines(0.5, 6, 3, 3)),
                ],
                first: depth(1, 1, true),
                runners_up: round(24, 0.5, -0.1, depth(1, 1, true)),
                finals: round(6, 0.8, 0.0, depth(12, 2, true)),
            },
        }
    }
}
