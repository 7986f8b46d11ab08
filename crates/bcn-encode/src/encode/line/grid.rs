//! The endpoints and the positions between them that a format can store.
//!
//! A *code* is an endpoint's stored number, with its parity bit (BC7's p-bit) as the lowest bit.
//! A *value* is a channel's 0 to 255 in 64ths.

use crate::encode::isa::Isa;
use crate::encode::lanes::Int;

pub(super) const MAX_VALUE: i16 = 255 * 64;

/// How the lowest bit of the codes is chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::encode) enum Parity {
    /// Freely, for each code.
    Free,
    /// Once for all channels of an endpoint.
    EachEnd,
    /// Once for both endpoints.
    Shared,
    /// It is 1, so that the alpha beside it can be 255.
    Odd,
}

/// How a decoder gets from codes to colours.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::encode) enum Arithmetic {
    /// With exact fractions, rounded once. GPUs approximate this for BC1 to BC5, each in its own way.
    Exact,
    /// With repeated bits and weights in 64ths, as BC7 prescribes.
    Bc7,
}

#[derive(Clone, Copy)]
pub(in crate::encode) struct Grid {
    /// The bits of each channel's code.
    pub bits: [u32; 4],
    pub parity: Parity,
    /// The index of the second endpoint, counting positions from the first.
    pub last_index: i16,
    pub arithmetic: Arithmetic,
    /// The first guess spaces its positions at least this far apart, so that a nearly flat block
    /// lands between the endpoints, where a coarse grid has finer steps.
    pub least_spacing: f32,
}

impl Grid {
    /// The parity bits that the two endpoints may have.
    pub(super) fn parity_choices(&self) -> &'static [[i16; 2]] {
        match self.parity {
            Parity::Free => &[[0, 0]],
            Parity::EachEnd => &[[0, 0], [0, 1], [1, 0], [1, 1]],
            Parity::Shared => &[[0, 0], [1, 1]],
            Parity::Odd => &[[1, 1]],
        }
    }

    #[inline(always)]
    pub fn parity_bits(&self) -> u32 {
        u32::from(self.parity != Parity::Free)
    }

    /// The code with this parity for `value`, rounded down after adding `offset` 64ths of a step.
    #[inline(always)]
    pub(super) fn code<S: Isa>(
        &self,
        channel: usize,
        value: Int<S>,
        parity: i16,
        offset: i16,
    ) -> Int<S> {
        let (greatest, shift) = ((1 << self.bits[channel]) - 1, self.parity_bits());
        let in_64ths = value.scale_q15((i32::from(greatest) * 257 / 2) as i16);
        let steps = (in_64ths + ((offset << shift) - 64 * parity)) >> (6 + shift);
        steps.clamp(0, greatest >> shift) << shift | parity
    }

    #[inline(always)]
    pub(super) fn value<S: Isa>(&self, channel: usize, code: Int<S>) -> Int<S> {
        let bits = self.bits[channel];
        let (scale, mask) = match self.arithmetic {
            _ if bits == 8 => (1 << 14, -1),
            Arithmetic::Exact => (EXACT_SCALES[bits as usize], -1),
            Arithmetic::Bc7 => ((1 << 14) + (1 << (14 - bits)), -64),
        };
        (code << (15 - bits)).scale_q15(scale) & mask
    }

    /// The second endpoint's share at each index, with 14 bits after the point.
    #[inline(always)]
    pub(super) fn shares<S: Isa>(&self, simd: S) -> Shares<S> {
        let step = ((1 << 14) + self.last_index / 2) / self.last_index;
        let (rounding, mask) =
            if self.arithmetic == Arithmetic::Bc7 { (128, -256) } else { (0, -1) };
        Shares {
            step: Int::splat(simd, step),
            rounding: Int::splat(simd, rounding),
            mask: Int::splat(simd, mask),
        }
    }
}

/// By number of bits, what stretches the greatest code to the greatest value.
const EXACT_SCALES: [i16; 8] = {
    let (mut scales, mut bits) = ([0; 8], 1);
    while bits < 8 {
        scales[bits] = (((MAX_VALUE as i32) << bits) / ((1 << bits) - 1)) as i16;
        bits += 1;
    }
    scales
};

#[derive(Clone, Copy)]
pub(super) struct Shares<S: Isa> {
    step: Int<S>,
    rounding: Int<S>,
    mask: Int<S>,
}

impl<S: Isa> Shares<S> {
    #[inline(always)]
    pub fn at(&self, index: Int<S>) -> Int<S> {
        (index * self.step + self.rounding) & self.mask
    }
}

/// One channel of the line between two endpoint values, for each of `N` subsets.
#[derive(Clone, Copy)]
pub(super) struct Ramps<S: Isa, const N: usize> {
    pub rounded_start: [Int<S>; N],
    pub double_rise: [Int<S>; N],
}

impl<S: Isa, const N: usize> Ramps<S, N> {
    #[inline(always)]
    pub fn new(values: [[Int<S>; 2]; N]) -> Self {
        Self {
            rounded_start: each!(|s| values[s][0] + 32),
            double_rise: each!(|s| (values[s][1] - values[s][0]) << 1),
        }
    }
}
