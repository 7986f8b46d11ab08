//! What each quality spends its time on. Errors here are squared, and for one pixel.

use lysa_texture_format::Quality;

use super::model::{LARGE_BLOCKS, Model, SMALL_BLOCKS};
use crate::block::Block;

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
    /// How often the best start gets new ends from its own weights, and its grid is polished.
    pub refits: usize,
    /// Whether lines that can be contracted are also tried without.
    pub tries_all_ends: bool,
}

#[rustfmt::skip]
const STARTS: [[f32; 2]; 12] = [
    [-0.25, -0.25], [0.6, -0.45], [-0.3, 0.7], [-0.05, -0.35], [0.7, 0.7], [-0.35, 0.1],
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
/// More pixels reach further out, and those few are best left beyond the ends.
const QUICK_LARGE: Depth = Depth { starts: &[[-0.45, -0.45]], ..QUICK };
const CAREFUL: Depth = depth(1, 0, true);
const UNTRIED: Breadth = lines(0.0, 0, 0, 0);
const SKIPPED: Round = round(0, 1.0, 0.0, QUICK);
const FAVOURITE_ONLY: Round = Round { depth: QUICK_LARGE, ..SKIPPED };

// The directions halfway between along the block's line and across it find the best patterns.
const ONE_WAY: &[(f32, usize)] = &[(0.5, 3)];
const TWO_WAYS: &[(f32, usize)] = &[(0.5, 2), (-0.5, 2)];
const TWO_WAYS_DEEP: &[(f32, usize)] = &[(0.5, 6), (-0.5, 6)];
const FOUR_WAYS: &[(f32, usize)] = &[(0.5, 16), (-0.5, 16), (1.0, 8), (0.0, 8)];

const fn effort(breadths: [Breadth; 4], runners_up: Round, finals: Round) -> Effort {
    Effort { model: SMALL_BLOCKS, breadths, first: runners_up.depth, runners_up, finals }
}

/// By quality, for 4x4 and 5x5.
#[rustfmt::skip]
const SMALL: [Effort; 5] = [
    effort([lines(0.0, 1, 1, 0), lines(12.0, 1, 1, 1), UNTRIED, UNTRIED], SKIPPED, SKIPPED),
    effort(
        [lines(0.0, 1, 1, 1), lines(2.0, 1, 1, 1), subsets(ONE_WAY, lines(70.0, 1, 1, 1)), UNTRIED],
        SKIPPED, SKIPPED,
    ),
    effort(
        [lines(0.0, 1, 1, 2), lines(1.0, 1, 1, 2), subsets(TWO_WAYS, lines(12.0, 1, 1, 2)), UNTRIED],
        round(1, 1.0, 2.0, QUICK), SKIPPED,
    ),
    effort(
        [
            lines(0.0, 1, 3, 3), lines(0.1, 1, 3, 3),
            subsets(TWO_WAYS_DEEP, lines(0.5, 2, 2, 3)), subsets(ONE_WAY, lines(8.0, 1, 2, 3)),
        ],
        round(2, 0.8, 0.0, CAREFUL), round(1, 0.97, 0.0, depth(4, 0, true)),
    ),
    effort(
        [
            lines(0.0, 1, 8, 3), lines(0.0, 2, 6, 3),
            subsets(FOUR_WAYS, lines(0.0, 6, 3, 3)), subsets(TWO_WAYS_DEEP, lines(1.0, 3, 2, 3)),
        ],
        round(8, 0.6, -0.05, CAREFUL), round(2, 0.85, 0.0, depth(8, 1, true)),
    ),
];

/// For 6x6 and 8x8, where a second plane pays less, and a coarser grid more.
#[rustfmt::skip]
const LARGE: [Effort; 5] = [
    effort([lines(0.0, 1, 1, 2), lines(12.0, 1, 1, 2), UNTRIED, UNTRIED], FAVOURITE_ONLY, SKIPPED),
    effort(
        [lines(0.0, 1, 1, 2), lines(12.0, 1, 1, 2), subsets(ONE_WAY, lines(120.0, 1, 1, 2)), UNTRIED],
        FAVOURITE_ONLY, SKIPPED,
    ),
    effort(
        [lines(0.0, 1, 1, 2), lines(8.0, 1, 1, 2), subsets(TWO_WAYS, lines(24.0, 1, 1, 2)), UNTRIED],
        round(1, 1.0, 6.0, QUICK_LARGE), SKIPPED,
    ),
    effort(
        [
            lines(0.0, 1, 4, 3), lines(0.5, 1, 3, 3),
            subsets(TWO_WAYS_DEEP, lines(0.5, 2, 2, 3)), subsets(TWO_WAYS, lines(8.0, 1, 2, 3)),
        ],
        round(3, 0.8, 0.0, CAREFUL), round(1, 0.93, 0.0, depth(4, 2, true)),
    ),
    effort(
        [
            lines(0.0, 1, 16, 3), lines(0.0, 3, 8, 3),
            subsets(FOUR_WAYS, lines(0.0, 12, 4, 3)), subsets(FOUR_WAYS, lines(0.5, 6, 3, 3)),
        ],
        round(16, 0.6, -0.05, CAREFUL), round(4, 0.85, 0.0, depth(12, 2, true)),
    ),
];

impl Effort {
    pub fn of(quality: Quality, block: Block) -> Self {
        match block {
            Block::B4x4 | Block::B5x5 => SMALL[quality as usize],
            Block::B6x6 | Block::B8x8 => Self { model: LARGE_BLOCKS, ..LARGE[quality as usize] },
        }
    }
}
