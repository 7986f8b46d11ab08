//! Writes one block of a fitted batch as its 128 bits.

use lysa_lanes::{Int, Isa, MAX_LANES};

use super::endpoints::Colours;
use super::grid::Field;
use super::packing::{FIRST_VALUE, NUMBERS, Packing, kind_shift};
use super::patterns::Patterns;
use crate::format::mode::colour_start;

/// A fitted batch, out of its vectors.
pub(super) struct Fitted<const N: usize, const P: usize> {
    numbers: [[i16; MAX_LANES]; NUMBERS],
    is_offset: [i16; MAX_LANES],
}

impl<const N: usize, const P: usize> Fitted<N, P> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { numbers: [[0; _]; _], is_offset: [0; _] }
    }

    #[inline(always)]
    pub fn store<S: Isa, const C: usize>(
        &mut self,
        colours: &Colours<S, C, N>,
        grids: &[Field<S>; P],
        texels: usize,
    ) {
        for i in 0..texels {
            for plane in 0..P {
                grids[plane][i].store(&mut self.numbers[i * P + plane]);
            }
        }
        let values = colours.values.as_flattened().as_flattened();
        for (value, slots) in values.iter().zip(&mut self.numbers[FIRST_VALUE..]) {
            value.store(slots);
        }
        colours.is_offset.store(&mut self.is_offset);
    }

    /// `variant` is the place of the block's pattern, or the channel of its second plane.
    #[inline(always)]
    pub fn pack<S: Isa>(
        &self,
        lane: usize,
        packing: &Packing,
        variant: u16,
        patterns: Option<&Patterns>,
    ) -> [u8; 16] {
        let slot = Int::<S>::slot(lane) % MAX_LANES;
        let number_at = |place: usize| self.numbers[place][slot] as u8;
        let mut bits = packing.weights.write(number_at).reverse_bits()
            | packing.colours.write(number_at) << colour_start(N)
            | u128::from(packing.header | (self.is_offset[slot] as u32) << kind_shift(N));
        if let Some(patterns) = patterns {
            bits |= u128::from(patterns.all[usize::from(variant)].seed) << 13;
        }
        if P == 2 {
            bits |= u128::from(variant) << (packing.plane_shift % 128);
        }
        bits.to_le_bytes()
    }
}
