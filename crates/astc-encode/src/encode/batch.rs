//! The pixels of a batch of blocks, and their division into subsets and planes.

use lysa_lanes::{
    Factor, Int, Isa, MAX_LANES, Mask, Moments, Real, WideSum, each, gather_records, lane_count,
    vectorised,
};

use super::patterns::Patterns;
use super::tile::Members;

/// `C` is 3 for opaque blocks and 4 for the others.
pub(super) struct Batch<S: Isa, const C: usize> {
    pub simd: S,
    texels: usize,
    pixels: [[Int<S>; C]; 64],
    pub moments: Moments<S, C>,
}

/// For `N` subsets and `P` planes, of which at most one is above 1.
pub(super) struct Division<S: Isa, const C: usize, const N: usize, const P: usize> {
    /// By pixel, the blocks in which it belongs to each subset after the first.
    members: [[Mask<S>; 2]; 64],
    /// By channel, the blocks in which it has the second plane.
    pub apart: [Mask<S>; C],
    pub counts: [Real<S>; N],
    pub moments: [Moments<S, C>; N],
}

impl<S: Isa, const C: usize> Batch<S, C> {
    #[inline(always)]
    pub fn new(simd: S, texels: usize) -> Self {
        Self { simd, texels, pixels: [[Int::splat(simd, 0); C]; 64], moments: Moments::empty(simd) }
    }

    #[inline(always)]
    pub fn pixels(&self) -> &[[Int<S>; C]] {
        &self.pixels[..self.texels.min(64)]
    }

    #[inline(always)]
    pub fn load(&mut self, members: &Members<'_>, queued: &[u16]) {
        let simd = self.simd;
        vectorised!(simd, {
            let len = members.records_per_block.min(16);
            let (queued, mut starts) = (&queued[..lane_count::<S>()], [0; MAX_LANES]);
            for lane in 0..lane_count::<S>() {
                starts[lane] = u32::from(queued[lane]) * len as u32;
            }
            for record in 0..len {
                let records = &members.records[record..];
                let pairs = gather_records(
                    simd,
                    #[inline(always)]
                    |lane| records[starts[lane] as usize],
                );
                for i in 0..4 {
                    self.pixels[4 * record + i] = each!(|c| {
                        let pair = pairs[2 * i + c / 2];
                        if c.is_multiple_of(2) { pair & 0xFF } else { pair.unsigned_shr(8) }
                    });
                }
            }
            self.moments = self.moments_of(
                #[inline(always)]
                |_, value| value,
            );
        });
    }

    /// `keep` zeroes the values of the pixels that do not count.
    #[inline(always)]
    fn moments_of(&self, keep: impl Fn(usize, Int<S>) -> Int<S>) -> Moments<S, C> {
        let mut sums = [Int::splat(self.simd, 0); C];
        let products = each!(|a| {
            let mut row = [WideSum::zero(self.simd); C];
            for (i, pixel) in self.pixels().iter().enumerate() {
                let value = keep(i, pixel[a]);
                sums[a] = sums[a] + value;
                for b in 0..C {
                    if a <= b {
                        row[b].add_product(Factor::new(value), pixel[b]);
                    }
                }
            }
            each!(|b| row[b].real())
        });
        Moments::new(each!(|c| sums[c].real()), &products)
    }
}

impl<S: Isa, const C: usize, const N: usize, const P: usize> Division<S, C, N, P> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let never = Int::splat(simd, 0).equals(1);
        Self {
            members: [[never; 2]; 64],
            apart: [never; C],
            counts: [Real::splat(simd, 0.0); N],
            moments: [Moments::empty(simd); N],
        }
    }

    /// Each lane's variant is its place in `patterns`, or the channel of its second plane.
    #[inline(always)]
    pub fn divide(&mut self, batch: &Batch<S, C>, variants: Int<S>, patterns: Option<&Patterns>) {
        let simd = batch.simd;
        vectorised!(simd, {
            self.apart = each!(|c| variants.equals(if P == 2 { c as i16 } else { -1 }));
            self.counts[0] = Real::splat(simd, batch.pixels().len() as f32);
            self.moments[0] = batch.moments;
            let Some(patterns) = patterns.filter(|_| N > 1) else { return };
            let mut slots = [0; MAX_LANES];
            variants.store(&mut slots);
            let words = gather_records(
                simd,
                #[inline(always)]
                |lane| patterns.all[slots[Int::<S>::slot(lane)] as usize].record,
            );
            for s in 1..N {
                let mut count = Int::splat(simd, 0);
                let chunks = self.members[..batch.pixels().len()].chunks_mut(16);
                for (members, &word) in chunks.zip(&words[4 * (s - 1)..]) {
                    let mut word = word;
                    for member in members {
                        member[s - 1] = (word & 1).equals(1);
                        (count, word) = (count + (word & 1), word >> 1);
                    }
                }
                self.counts[s] = count.real();
                self.moments[s] = batch.moments_of(
                    #[inline(always)]
                    |i, value| self.members[i % 64][s - 1].keep(value),
                );
                self.counts[0] = self.counts[0] - self.counts[s];
                self.moments[0] = self.moments[0].without(&self.moments[s]);
            }
        });
    }

    /// The value of the subset that a pixel belongs to.
    #[inline(always)]
    pub fn pick(&self, pixel: usize, values: &[Int<S>; N]) -> Int<S> {
        let mut value = values[0];
        for s in 1..N {
            value = self.members[pixel % 64][s - 1].select(values[s], value);
        }
        value
    }

    /// `then` where a pixel belongs to `subset`, else `otherwise`.
    #[inline(always)]
    pub fn within(&self, subset: usize, pixel: usize, then: Int<S>, otherwise: Int<S>) -> Int<S> {
        self.pick(pixel, &each!(|s| if s == subset { then } else { otherwise }))
    }

    /// The value of the plane that a channel belongs to.
    #[inline(always)]
    pub fn for_channel(&self, c: usize, values: [Int<S>; P]) -> Int<S> {
        if P == 1 { values[0] } else { self.apart[c].select(values[P - 1], values[0]) }
    }

    /// 1 for the channels of `plane`, and 0 for the others.
    #[inline(always)]
    pub fn channels_of(&self, simd: S, plane: usize) -> [Real<S>; C] {
        each!(|c| self.for_channel(c, each!(|p| Int::splat(simd, (p == plane).into()))).real())
    }
}
