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
    /// The first guess spaces its positions at least this far apart, so that a nearly flat block
    /// lands between the endpoints, where a coarse grid has finer steps.
    pub least_spacing: f32,
    channels: [ChannelGrid; 4],
    /// The difference between neighbouring codes of one parity.
    code_step: i16,
    share_step: i16,
    share_rounding: i16,
    share_mask: i16,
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
}

impl ChannelGrid {
    const fn new(bits: u32, code_step: i16, arithmetic: Arithmetic) -> Self {
        let greatest = (1 << bits) - 1;
        let (to_value, value_mask) = match arithmetic {
            _ if bits == 8 => (1 << 14, -1),
            Arithmetic::Exact => (((MAX_VALUE as i32) << bits) / greatest, -1),
            Arithmetic::Bc7 => ((1 << 14) + (1 << (14 - bits)), -64),
        };
        Self {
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
        let mut channels = [ChannelGrid::new(8, code_step, arithmetic); 4];
        let mut c = 0;
        while c < 4 {
            channels[c] = ChannelGrid::new(bits[c], code_step, arithmetic);
            c += 1;
        }
        let (share_rounding, share_mask) = match arithmetic {
            Arithmetic::Exact => (0, -1),
            Arithmetic::Bc7 => (128, -256),
        };
        let share_step = ((1 << 14) + last_index / 2) / last_index;
        Self {
            bits,
            parity,
            last_index,
            least_spacing: 0.15,
            channels,
            code_step,
            share_step,
            share_rounding,
            share_mask,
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

    /// The second endpoint's share of the colour at `index`, with 14 bits after the point.
    #[inline(always)]
    pub(super) fn share<S: Isa>(&self, index: Int<S>) -> Int<S> {
        (index * self.share_step + self.share_rounding) & self.share_mask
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
