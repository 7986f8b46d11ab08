//! The hash that divides a block into subsets, in 1,024 ways for each number of them.

pub const SEEDS: u16 = 1024;

/// A ramp for each subset. A pixel belongs to the one that is highest there.
pub struct Partition {
    ramps: [[u32; 3]; 4],
    subsets: usize,
}

impl Partition {
    pub fn new(side: usize, subsets: usize, seed: u16) -> Self {
        let mut hash = u32::from(seed) + 1024 * (subsets as u32 - 1);
        hash = (hash ^ hash >> 15).wrapping_mul(0xEEDE_0891);
        hash = (hash ^ hash >> 5).wrapping_mul(0x1_0001);
        hash ^= hash >> 7;
        hash ^= hash >> 3;
        hash ^= hash << 6;
        hash ^= hash >> 17;

        let mut shifts = [if seed & 2 == 0 { 5 } else { 4 }, if subsets == 3 { 6 } else { 5 }];
        if seed & 1 == 0 {
            shifts.reverse();
        }
        let stretch = if side * side < 31 { 2 } else { 1 };
        let ramps = std::array::from_fn(|subset| {
            let slope = |axis: usize| (hash >> (8 * subset + 4 * axis) & 15).pow(2) >> shifts[axis];
            [slope(0) * stretch, slope(1) * stretch, hash >> (14 - 4 * subset)]
        });
        Self { ramps, subsets }
    }

    pub fn subset_at(&self, x: usize, y: usize) -> usize {
        let height = |&subset: &usize| {
            let [across, down, start] = self.ramps[subset];
            (across * x as u32 + down * y as u32 + start) & 63
        };
        // Of equal heights the first wins.
        (0..self.subsets).rev().max_by_key(height).unwrap_or(0)
    }
}
