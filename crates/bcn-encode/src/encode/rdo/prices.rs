//! What the compressor will spend on a block.
//!
//! Zstandard has Huffman codes for literal bytes, and a match costs mostly the bits of its distance,
//! unless that was just used. BC7's filter in `lysa-frames` refers to whole blocks only, and stores
//! the ends of the others as differences, which leaves the index bytes to the Huffman codes.

use fearless_simd::{f32x8, i16x16, i32x8, i32x16, prelude::*};
use lysa_lanes::{Isa, each};

use super::vectors::Plane;

/// Integer costs count in these parts of a bit.
const PER_BIT: f32 = 128.0;
/// Zstandard's longest Huffman code.
const MAX_LITERAL_BITS: f32 = 11.0;
/// A match's three codes, without the bits of its distance.
const MATCH_BITS: f32 = 7.0;
const REPEATED_DISTANCE_BITS: f32 = 8.0;
const LONGER_MATCH_BITS: f32 = 0.5;
/// Averages under the filter: of a line's ends, of a block in another mode, and of a copy's tag.
const FILTERED_END_BITS: f32 = 28.0;
const FILTERED_OTHER_BITS: f32 = 112.0;
const FILTERED_TAG_BITS: f32 = 4.0;

/// Some bytes of a block, and how many blocks back they can be found; 0 if nowhere.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub bytes: u64,
    pub len: usize,
    pub distance: usize,
}

/// A block, as the compressor meets it.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    pub ends: Run,
    pub indices: Run,
    pub is_line: bool,
}

impl Parts {
    #[inline(always)]
    fn copy_distance(&self) -> Option<usize> {
        let distance = self.ends.distance;
        (distance > 0 && distance == self.indices.distance).then_some(distance)
    }
}

/// The compressor's state between runs.
#[derive(Clone, Copy, Default)]
pub(super) struct Matches {
    /// The last three distances, the latest first.
    pub recent: [usize; 3],
    /// The last run was a match, which the next may lengthen.
    pub is_open: bool,
}

pub(super) struct Prices {
    pub is_filtered: bool,
    pub matches: Matches,
    /// What a match costs at a distance of one block.
    pub near_match_bits: f32,
    counts: [f32; 256],
    literal_bits: [f32; 256],
    /// The same in integers, by high and low nibble, with the high nibble in the lowest bits.
    tagged: [[i16; 16]; 16],
}

/// The logarithm, at most 0.09 too low.
#[inline(always)]
pub(super) fn rough_log2<S: Isa>(values: f32x8<S>) -> f32x8<S> {
    (values.bitcast::<i32x8<S>>() - 0x3F80_0000).to_float::<f32x8<S>>() * (1.0 / 8_388_608.0)
}

impl Prices {
    /// [`Prices::refresh`] must be called before any price is asked for.
    pub fn new(block_bytes: usize, expected_count: fn(u8) -> f32, is_filtered: bool) -> Self {
        Self {
            is_filtered,
            matches: Matches::default(),
            near_match_bits: MATCH_BITS + block_bytes.ilog2() as f32,
            counts: std::array::from_fn(|byte| expected_count(byte as u8)),
            literal_bits: [0.0; 256],
            tagged: [[0; 16]; 16],
        }
    }

    /// Prices the literals by how often each has occurred.
    #[inline(always)]
    pub fn refresh<S: Isa>(&mut self, simd: S) {
        let rows = self.counts.as_chunks::<16>().0;
        let mut total = Plane::splat(simd, 0.0);
        for row in rows {
            total += Plane::load_array_ref(simd, row);
        }
        let total = Plane::splat(simd, total.reduce_sum());
        for (high, row) in rows.iter().enumerate() {
            let (first, second) = (total / Plane::load_array_ref(simd, row)).split();
            let bits = rough_log2(first).combine(rough_log2(second)).max(1.0).min(MAX_LITERAL_BITS);
            bits.store_slice(&mut self.literal_bits[16 * high..][..16]);
            self.tagged[high] = (narrow(bits * PER_BIT) & !15 | high as i16).to_array();
        }
    }

    #[inline(always)]
    pub fn bits(&self, parts: Parts) -> f32 {
        let mut matches = self.matches;
        if !self.is_filtered {
            return self.advance(&mut matches, parts.ends)
                + self.advance(&mut matches, parts.indices);
        }
        match parts.copy_distance() {
            Some(distance) if distance == 1 || distance == matches.recent[0] => FILTERED_TAG_BITS,
            Some(distance) => 2.0 * FILTERED_TAG_BITS + distance.ilog2() as f32,
            None if parts.is_line => FILTERED_END_BITS + self.literal_bits(parts.indices),
            None => FILTERED_OTHER_BITS,
        }
    }

    /// Takes note of the block that was chosen.
    #[inline(always)]
    pub fn record(&mut self, parts: Parts) {
        let mut matches = self.matches;
        if !self.is_filtered {
            for run in [parts.ends, parts.indices] {
                self.advance(&mut matches, run);
                if !matches.is_open {
                    self.count(run);
                }
            }
        } else {
            match parts.copy_distance() {
                Some(distance) if distance > 1 => matches.recent[0] = distance,
                None if parts.is_line => self.count(parts.indices),
                _ => {}
            }
        }
        self.matches = matches;
    }

    #[inline(always)]
    fn count(&mut self, run: Run) {
        for &byte in &run.bytes.to_le_bytes()[..run.len] {
            self.counts[usize::from(byte)] += 1.0;
        }
    }

    #[inline(always)]
    pub fn literal_bits(&self, run: Run) -> f32 {
        let bytes = run.bytes.to_le_bytes();
        bytes[..run.len].iter().map(|&byte| self.literal_bits[usize::from(byte)]).sum()
    }

    /// The bits of the cheaper way to store `run`.
    #[inline(always)]
    fn advance(&self, matches: &mut Matches, run: Run) -> f32 {
        let [latest, second, third] = matches.recent;
        if matches.is_open && run.distance == latest {
            return LONGER_MATCH_BITS;
        }
        let literal = self.literal_bits(run);
        let matched = if run.distance == 0 || run.len < 3 {
            f32::MAX
        } else if matches.recent.contains(&run.distance) {
            REPEATED_DISTANCE_BITS
        } else {
            self.near_match_bits + run.distance.ilog2() as f32
        };
        matches.is_open = matched < literal;
        if matches.is_open && run.distance != latest {
            matches.recent =
                [run.distance, latest, if run.distance == second { third } else { second }];
        }
        matched.min(literal)
    }

    /// Four bytes, each with the least sum of its price and the costs of its low and high nibble.
    #[inline(always)]
    pub fn cheapest_bytes<S: Isa>(&self, costs: [[i16x16<S>; 2]; 4]) -> u32 {
        let simd = costs[0][0].token();
        // Each cost twice, in memory: broadcasting 32 bits from there takes no shuffle.
        let highs: [_; 4] = each!(|i| {
            let high = costs[i][1].min(16_384) & !15;
            high.zip_low(high).combine(high.zip_high(high)).bitcast::<i32x16<S>>().to_array()
        });
        let highs = std::hint::black_box(&highs);
        let mut least = [i16x16::splat(simd, i16::MAX); 4];
        for (nibble, row) in self.tagged.iter().enumerate() {
            for i in 0..4 {
                let cost: i16x16<S> = i32x8::splat(simd, highs[i][nibble]).bitcast();
                least[i] = least[i].min(i16x16::load_array_ref(simd, row) + cost);
            }
        }
        u32::from_le_bytes(each!(|i| {
            let totals = least[i].saturating_add(costs[i][0] & !15);
            let best = totals.cast_unsigned().reduce_min();
            let low = totals.simd_eq(best.cast_signed()).to_bitmask().trailing_zeros();
            (best as u8) << 4 | low as u8
        }))
    }
}

/// Turns positions on a line into integers whose squared differences are costs.
pub(super) struct Ruler(f32);

impl Ruler {
    /// The length is limited, so that the nearest index never costs as much as a far one.
    #[inline(always)]
    pub fn new(stiffness: f32, steps: f32) -> Self {
        Self((stiffness * PER_BIT.sqrt()).min(120.0 * steps))
    }

    #[inline(always)]
    pub fn measure<S: Isa>(&self, positions: Plane<S>) -> i16x16<S> {
        narrow((positions * self.0 + 0.5).max(-60.0).min(self.0 + 60.0))
    }

    /// What each offer costs a pixel. Two of these can be added.
    #[inline(always)]
    pub fn miss<S: Isa>(offered: i16x16<S>, wanted: i16) -> i16x16<S> {
        let distance = (offered - wanted).abs().min(127);
        distance * distance
    }
}

#[inline(always)]
pub(super) fn narrow<S: Isa>(values: Plane<S>) -> i16x16<S> {
    let (first, second) = values.to_int::<i32x16<S>>().split();
    first.saturating_narrow(second)
}
