//! The distinct ways in which the format can divide a block into subsets.

use std::collections::HashSet;

use crate::format::partition::{Partition, SEEDS};

pub(super) struct Patterns {
    pub all: Vec<Pattern>,
}

pub(super) struct Pattern {
    pub seed: u16,
    /// A bit for each pixel of the second subset, then the same for the third.
    pub record: [u8; 16],
    /// The same bits, a byte for each row.
    pub rows: [[u8; 8]; 2],
    /// One over the square root of each subset's size, as a fraction of 2¹⁵. For two subsets, the
    /// first stands for both.
    pub balances: [i16; 3],
}

impl Patterns {
    /// Leaves out the seeds that give an empty subset, or the same division as an earlier one.
    pub fn new(side: usize, subsets: usize) -> Self {
        let mut seen = HashSet::new();
        let patterns = (0..SEEDS).filter_map(|seed| {
            let (partition, mut masks) = (Partition::new(side, subsets, seed), [0_u64; 3]);
            for pixel in 0..side * side {
                masks[partition.subset_at(pixel % side, pixel / side)] |= 1 << pixel;
            }
            let mut division = masks;
            division.sort_unstable();
            if masks[..subsets].contains(&0) || !seen.insert(division) {
                return None;
            }
            let mut shares = masks.map(|mask| 1.0 / f64::from(mask.count_ones().max(1)));
            if subsets == 2 {
                shares[0] = (shares[0] + shares[1]) / 2.0;
            }
            let row =
                |mask: u64, y| if y < side { mask >> (y * side) & ((1 << side) - 1) } else { 0 };
            Some(Pattern {
                seed,
                record: (u128::from(masks[1]) | u128::from(masks[2]) << 64).to_le_bytes(),
                rows: [1, 2].map(|subset| std::array::from_fn(|y| row(masks[subset], y) as u8)),
                balances: shares.map(|share| (share.sqrt() * 32767.0) as i16),
            })
        });
        Self { all: patterns.collect() }
    }
}
