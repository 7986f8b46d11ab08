//! The endpoints and the positions between them that a format can store.
//!
//! A *code* is an endpoint's stored number, with its parity bit (BC7's p-bit) as the lowest bit.
//! A *value* is a channel's 0 to 255 in 64ths.

use lysa_lanes::{Int, Isa, each};

use crate::encode::subsets::Subsets;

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
    /// The first guess spaces its positions at least this far apart, so that a nearly flat block
    /// lands between the endpoints, where a coarse grid has finer steps.
    pub least_spacing: f32,
    channels: [ChannelGrid; 4],
    /// The difference between neighbouring codes of one parity.
    code_step: i16,
    whole_share: i16,
    to_share: i16,
}

/// What converts between one channel's values and codes, worked out once.
#[derive(Clone, Copy)]
struct ChannelGrid {
    /// The fraction that turns a value into 64ths of a step.
    to_steps: i16,
    last_step: i16,
    /// The factor that moves a code to the top of 15 bits.
    to_top: i16,
    /// The fraction that stretches that to a value.
    to_value: i16,
    value_mask: i16,
    /// The fraction that takes it instead to 64 times the number that is interpolated.
    to_level: i16,
    /// The fraction that takes an interpolated number to its decoded 0 to 255.
    to_decoded: i16,
}

impl ChannelGrid {
    const fn new(bits: u32, code_step: i16, whole_share: i16, arithmetic: Arithmetic) -> Self {
        let greatest = (1 << bits) - 1;
        let (to_value, value_mask) = match arithmetic {
            _ if bits == 8 => (1 << 14, -1),
            Arithmetic::Exact => (((MAX_VALUE as i32) << bits) / greatest, -1),
            Arithmetic::Bc7 => ((1 << 14) + (1 << (14 - bits)), -64),
        };
        let (to_level, greatest_level) = match arithmetic {
            Arithmetic::Bc7 => (to_value, 255),
            Arithmetic::Exact => (1 << 14, greatest << (8 - bits)),
        };
        let greatest_sum = greatest_level * whole_share as i32;
        Self {
            to_level: to_level as i16,
            // Rounded up, so that a tie such as 127.5 goes the way that decoders take it.
            to_decoded: (255_u32 << 15).div_ceil(greatest_sum as u32) as i16,
            to_steps: (greatest * 257 / 2) as i16 / code_step,
            last_step: greatest as i16 / code_step,
            to_top: 1 << (15 - bits),
            to_value: to_value as i16,
            value_mask,
        }
    }
}

impl Grid {
    pub const fn new(
        bits: [u32; 4],
        parity: Parity,
        last_index: i16,
        arithmetic: Arithmetic,
    ) -> Self {
        let code_step = if matches!(parity, Parity::Free) { 1 } else { 2 };
        let whole_share = if matches!(arithmetic, Arithmetic::Bc7) { 64 } else { last_index };
        let mut channels = [ChannelGrid::new(8, code_step, whole_share, arithmetic); 4];
        let mut c = 0;
        while c < 4 {
            channels[c] = ChannelGrid::new(bits[c], code_step, whole_share, arithmetic);
            c += 1;
        }
        Self {
            bits,
            parity,
            last_index,
            least_spacing: 0.15,
            channels,
            code_step,
            whole_share,
            to_share: (whole_share * 256 + last_index / 2) / last_index,
        }
    }

    pub const fn spaced(self, least_spacing: f32) -> Self {
        Self { least_spacing, ..self }
    }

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
        let grid = &self.channels[channel];
        let steps = (value.scale_q15(grid.to_steps) + (offset - 32 * parity)) >> 6;
        steps.clamp(0, grid.last_step) * self.code_step + parity
    }

    #[inline(always)]
    pub(super) fn value<S: Isa>(&self, channel: usize, code: Int<S>) -> Int<S> {
        let grid = &self.channels[channel];
        (code * grid.to_top).scale_q15(grid.to_value) & grid.value_mask
    }

    /// The second endpoint's share of the colour at `index`, out of `whole_share`.
    #[inline(always)]
    pub(super) fn share<S: Isa>(&self, index: Int<S>) -> Int<S> {
        (index << 7).scale_q15(self.to_share)
    }

    #[inline(always)]
    pub(super) fn ramps<S: Isa, const N: usize>(
        &self,
        channel: usize,
        codes: &[[Int<S>; 2]; N],
    ) -> Ramps<S, N> {
        let grid = &self.channels[channel];
        let levels: [[_; 2]; N] =
            each!(|s| each!(|end| (codes[s][end] * grid.to_top).scale_q15(grid.to_level) >> 6));
        Ramps {
            starts: each!(|s| levels[s][0] * self.whole_share),
            rises: each!(|s| levels[s][1] - levels[s][0]),
            to_decoded: Int::splat(codes[0][0].simd(), grid.to_decoded),
        }
    }
}

/// One channel of each subset's line, in the whole numbers that a decoder interpolates.
#[derive(Clone, Copy)]
pub(super) struct Ramps<S: Isa, const N: usize> {
    starts: [Int<S>; N],
    rises: [Int<S>; N],
    to_decoded: Int<S>,
}

impl<S: Isa, const N: usize> Ramps<S, N> {
    /// What `pixel` decodes to, from 0 to 255.
    #[inline(always)]
    pub fn decode(&self, subsets: &Subsets<S, N>, pixel: usize, share: Int<S>) -> Int<S> {
        (subsets.pick(pixel, &self.starts) + subsets.pick(pixel, &self.rises) * share)
            .mul_q15(self.to_decoded)
    }
}
