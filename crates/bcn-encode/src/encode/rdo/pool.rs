//! Earlier blocks, and predictions of what each would cost if its ends, its indices or both were used
//! again. A lane holds a candidate, and no candidate is decoded.
//!
//! The predictions take the target for a line too. Then one dot product, of its pixels' places along
//! that line with a candidate's positions, is all that they need besides means and directions.

use fearless_simd::{f32x8, i16x16, i32x8, prelude::*};
use lysa_lanes::{Isa, each, vectorised};

use super::fit::{mean_and_scatter, moments};
use super::layout::Layout;
use super::prices::{narrow, rough_log2};
use super::target::Shape;
use super::vectors::{Colour, Plane};

const LANES: usize = 8;
/// The low bits of a cost that are replaced by its slot.
const SLOT_MASK: i32 = 2047;
const NEVER: f32 = 1e30;
/// The fixed-point scales of the two sides of the dot product.
const PATTERN_SCALE: f32 = 8192.0;
const ALONG_SCALE: f32 = 4.0;
/// How far from its mean a block is taken to reach, and how many pixels lie that far out.
const REACH_IN_DEVIATIONS: f32 = 1.7;
const OVERHANGING_PIXELS: f32 = 1.5;

/// A block as a line in weighted space.
pub(super) struct Line<S: Isa> {
    mean: Colour<S>,
    direction: Colour<S>,
    length: f32,
    /// The mean of the positions, and the root of their scatter.
    middle: f32,
    spread: f32,
    /// The positions, centred and of unit length.
    pattern: Plane<S>,
}

impl<S: Isa> Line<S> {
    #[inline(always)]
    pub fn new(first: Colour<S>, span: Colour<S>, positions: Plane<S>) -> Self {
        let (middle, scatter) = mean_and_scatter(moments(positions));
        let (length, spread) = (((span * span).reduce_sum() + 1e-6).sqrt(), scatter.sqrt());
        let pattern = (positions - middle) * (1.0 / spread);
        Self {
            mean: first + span * middle,
            direction: span / length,
            length,
            middle,
            spread,
            pattern,
        }
    }
}

/// Eight lines.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Group {
    /// For each pair of pixels, the two values of each lane's pattern.
    patterns: [[i16; 2 * LANES]; 8],
    mean: [[f32; LANES]; 4],
    direction: [[f32; LANES]; 4],
    length: [f32; LANES],
    middle: [f32; LANES],
    spread: [f32; LANES],
    /// Where in the window the block last occurred.
    place: [f32; LANES],
    /// [`NEVER`] for a block that can only be copied whole, else 0.
    indivisible: [f32; LANES],
    slots: [i32; LANES],
    compared: Compared,
}

/// What [`Pool::rank`] found for its target.
#[derive(Clone, Copy, Default)]
struct Compared {
    /// The cost of a match, with the target's scatter and the bar on indivisible blocks.
    base: [f32; LANES],
    dot: [f32; LANES],
    /// The squared distance between the means, and the signed part of it along the line.
    apart: [f32; LANES],
    ahead: [f32; LANES],
    /// The cosine between the two lines.
    alignment: [f32; LANES],
}

/// The least cost in each lane.
#[derive(Clone, Copy)]
pub(super) struct Ranking<S: Isa>(f32x8<S>);

impl<S: Isa> Ranking<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self(f32x8::splat(simd, NEVER))
    }

    #[inline(always)]
    fn offer(&mut self, slots: &[i32; LANES], costs: f32x8<S>) {
        let slots = i32x8::load_array_ref(costs.token(), slots);
        self.0 =
            self.0.min((costs.bitcast::<i32x8<S>>() & !SLOT_MASK | slots).bitcast::<f32x8<S>>());
    }

    /// Removes the best candidate and gives its slot, if its cost is below `limit`.
    #[inline(always)]
    pub fn pop(&mut self, limit: f32) -> Option<usize> {
        let least = self.0.reduce_min();
        self.0 = self.0.simd_eq(least).select(f32x8::splat(self.0.token(), NEVER), self.0);
        (least < limit).then_some((least.to_bits() & SLOT_MASK as u32) as usize)
    }
}

pub(super) struct Rankings<S: Isa> {
    pub copies: Ranking<S>,
    /// With ends fitted to them, whose price is left out.
    pub indices: Ranking<S>,
    /// With indices fitted to them, whose price is left out.
    pub ends: Ranking<S>,
}

pub(super) struct Pool {
    groups: Vec<Group>,
    capacity: usize,
    cursor: usize,
}

impl Pool {
    /// `capacity` is a power of two from 8 to 2,048.
    pub fn new(capacity: usize) -> Self {
        Self { groups: Vec::with_capacity(capacity / LANES), capacity, cursor: 0 }
    }

    #[inline(always)]
    pub fn place(&self, slot: usize) -> usize {
        self.groups[slot / LANES].place[slot % LANES] as usize
    }

    /// Notes that the block in `slot` has occurred again.
    #[inline(always)]
    pub fn renew(&mut self, slot: usize, place: usize) {
        self.groups[slot / LANES].place[slot % LANES] = place as f32;
    }

    /// Makes the next [`Pool::rank`] price `slot` as a repeated distance, until it is renewed.
    #[inline(always)]
    pub fn bring_near(&mut self, slot: usize, place: usize) {
        self.groups[slot / LANES].place[slot % LANES] = place as f32 - 0.125;
    }

    /// Adds a line, in place of one that has not occurred lately, and gives its slot.
    #[inline(always)]
    pub fn add<S: Isa>(&mut self, line: &Line<S>, is_divisible: bool, place: usize) -> usize {
        let slot = loop {
            let slot = self.cursor & (self.capacity - 1);
            self.cursor += 1;
            if self.cursor <= self.capacity || self.place(slot) + self.capacity / 2 < place {
                break slot;
            }
        };
        if slot / LANES == self.groups.len() {
            // Far enough from any colour never to be chosen.
            let mean = [[1e12; LANES]; 4];
            self.groups.push(Group {
                mean,
                slots: each!(|lane| (slot + lane) as i32),
                indivisible: [NEVER; LANES],
                ..Group::default()
            });
        }
        let (group, lane) = (&mut self.groups[slot / LANES], slot % LANES);
        let pattern = narrow(line.pattern * PATTERN_SCALE).to_array();
        for pair in 0..8 {
            group.patterns[pair][2 * lane..][..2].copy_from_slice(&pattern[2 * pair..][..2]);
        }
        for c in 0..4 {
            (group.mean[c][lane], group.direction[c][lane]) = (line.mean[c], line.direction[c]);
        }
        group.length[lane] = line.length;
        group.middle[lane] = line.middle;
        group.spread[lane] = line.spread;
        group.place[lane] = place as f32;
        group.indivisible[lane] = if is_divisible { 0.0 } else { NEVER };
        slot
    }

    /// Ranks the pool for the block at `place`, where a match at distance 1 costs `near_match_bits`.
    #[inline(always)]
    pub fn rank<S: Isa, L: Layout>(
        &mut self,
        target: &Shape<S>,
        mean: Colour<S>,
        place: usize,
        lambda: f32,
        near_match_bits: f32,
    ) -> Rankings<S> {
        let simd = mean.token();
        vectorised!(simd, {
            let along = narrow(target.along * ALONG_SCALE).bitcast::<i32x8<S>>().to_array();
            let along: [i16x16<S>; 8] = each!(|pair| i32x8::splat(simd, along[pair]).bitcast());
            let along_scatter = (target.along * target.along).reduce_sum();
            let reach = (along_scatter / 16.0).sqrt() * REACH_IN_DEVIATIONS;
            let (fixed, now) = (target.scatter + lambda * near_match_bits, place as f32);
            let (mean, axis) = (mean.to_array(), target.axis.to_array());
            let [mut copies, mut indices, mut ends] = [Ranking::new(simd); 3];
            for group in &mut self.groups {
                let mut dot = i32x8::splat(simd, 0);
                for pair in 0..8 {
                    dot += i16x16::load_array_ref(simd, &group.patterns[pair])
                        .pairwise_dot_product(along[pair]);
                }
                let dot = dot.to_float::<f32x8<S>>() * (1.0 / (PATTERN_SCALE * ALONG_SCALE));
                let [mut apart, mut ahead, mut alignment] = [f32x8::splat(simd, 0.0); 3];
                for c in 0..L::CHANNELS {
                    let offset = f32x8::splat(simd, mean[c]) - load(simd, &group.mean[c]);
                    let direction = load(simd, &group.direction[c]);
                    apart += offset * offset;
                    ahead += offset * direction;
                    alignment += direction * axis[c];
                }
                let distance = f32x8::splat(simd, now) - load(simd, &group.place);
                let whole = rough_log2(distance) * lambda + fixed;
                let base = whole + load(simd, &group.indivisible);

                let length = load(simd, &group.length);
                let norm = length * load(simd, &group.spread);
                copies.offer(
                    &group.slots,
                    whole + apart * 16.0 + norm * (norm - alignment * (dot + dot)),
                );

                let usable = if L::ORDERED { dot.max(0.0) } else { dot };
                indices.offer(&group.slots, base - usable * usable);

                // What is off the line, what overhangs its ends, and the rounding to its positions.
                let off_line =
                    (apart - ahead * ahead) * 16.0 - alignment * alignment * along_scatter;
                let off_centre = (ahead + length * (load(simd, &group.middle) - 0.5)).abs();
                let overhang = (off_centre + alignment.abs() * reach - length * 0.5).max(0.0);
                let rounding = length * length * (16.0 / 12.0 / (L::STEPS * L::STEPS));
                ends.offer(
                    &group.slots,
                    base + off_line + overhang * overhang * OVERHANGING_PIXELS + rounding,
                );

                group.compared = Compared {
                    base: base.to_array(),
                    dot: dot.to_array(),
                    apart: apart.to_array(),
                    ahead: ahead.to_array(),
                    alignment: alignment.to_array(),
                };
            }
            Rankings { copies, indices, ends }
        })
    }

    /// After [`Pool::rank`], ranks the indices to go with the ends in `slot`, whose price is left out.
    #[inline(always)]
    pub fn rank_indices_for<S: Isa>(&self, simd: S, slot: usize) -> Ranking<S> {
        vectorised!(simd, {
            let (own, lane) = (&self.groups[slot / LANES], slot % LANES);
            let (length, ahead) = (own.length[lane], own.compared.ahead[lane]);
            let off_line = 16.0 * (own.compared.apart[lane] - ahead * ahead);
            let (from_start, twice) =
                (ahead + length * own.middle[lane], 2.0 * own.compared.alignment[lane]);
            let mut ranking = Ranking::new(simd);
            for group in &self.groups {
                let miss = load(simd, &group.middle) * length - from_start;
                let norm = load(simd, &group.spread) * length;
                let shape = norm * (norm - load(simd, &group.compared.dot) * twice);
                ranking.offer(
                    &group.slots,
                    load(simd, &group.compared.base) + off_line + miss * miss * 16.0 + shape,
                );
            }
            ranking
        })
    }

    /// After [`Pool::rank`], ranks the ends to go with the indices in `slot`, whose price is left out.
    #[inline(always)]
    pub fn rank_ends_for<S: Isa>(&self, simd: S, slot: usize) -> Ranking<S> {
        vectorised!(simd, {
            let (own, lane) = (&self.groups[slot / LANES], slot % LANES);
            let (middle, spread, twice) =
                (own.middle[lane], own.spread[lane], 2.0 * own.compared.dot[lane]);
            let mut ranking = Ranking::new(simd);
            for group in &self.groups {
                let Compared { base, apart, ahead, alignment, .. } = &group.compared;
                let length = load(simd, &group.length);
                let (back, norm) = ((load(simd, &group.middle) - middle) * length, length * spread);
                let miss = load(simd, apart) + back * (back + load(simd, ahead) * 2.0);
                let shape = norm * (norm - load(simd, alignment) * twice);
                ranking.offer(&group.slots, load(simd, base) + miss * 16.0 + shape);
            }
            ranking
        })
    }
}

#[inline(always)]
fn load<S: Isa>(simd: S, values: &[f32; LANES]) -> f32x8<S> {
    f32x8::load_array_ref(simd, values)
}
