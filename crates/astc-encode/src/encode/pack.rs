//! Writes one block of a fitted batch as its 128 bits.

use lysa_lanes::{Isa, MAX_LANES};

use super::endpoints::Colours;
use super::grid::Field;
use super::layouts::{Family, Layout};
use super::tables::Tables;
use crate::format::mode::{MOST_WEIGHTS, colour_start};
use crate::format::range::{MOST_COLOUR_VALUES, RANGES};
use crate::format::sequence;

type Slots = [i16; MAX_LANES];

/// A fitted batch, out of its vectors.
pub(super) struct Fitted<const C: usize, const N: usize, const P: usize> {
    weights: [[Slots; P]; 64],
    values: [[[Slots; 2]; C]; N],
    is_offset: Slots,
}

impl<const C: usize, const N: usize, const P: usize> Fitted<C, N, P> {
    pub fn new() -> Self {
        Self { weights: [[[0; _]; P]; 64], values: [[[[0; _]; 2]; C]; N], is_offset: [0; _] }
    }

    #[inline(always)]
    pub fn store<S: Isa>(
        &mut self,
        colours: &Colours<S, C, N>,
        grids: &[Field<S>; P],
        texels: usize,
    ) {
        for i in 0..texels {
            for plane in 0..P {
                grids[plane][i].store(&mut self.weights[i][plane]);
            }
        }
        let values = colours.values.as_flattened().as_flattened();
        for (value, slots) in values.iter().zip(self.values.as_flattened_mut().as_flattened_mut()) {
            value.store(slots);
        }
        colours.is_offset.store(&mut self.is_offset);
    }

    /// `variant` is the place of the block's pattern, or the channel of its second plane.
    #[inline(always)]
    pub fn pack(&self, tables: &Tables, slot: usize, layout: &Layout, variant: u16) -> [u8; 16] {
        let (slot, mode) = (slot % MAX_LANES, layout.mode);
        let (mut symbols, mut count) = ([0; MOST_WEIGHTS + 4], 0);
        let of_weight = &tables.symbols.weights[mode.range];
        for y in 0..mode.height {
            let row = self.weights[y * tables.side..][..mode.width].as_flattened();
            for (symbol, weights) in symbols[count..][..row.len()].iter_mut().zip(row) {
                *symbol = of_weight[weights[slot] as usize % 128];
            }
            count += row.len();
        }
        let mut bits = sequence::write(mode.weight_range(), &symbols, count).reverse_bits();

        let (mut symbols, mut count) = ([0; MOST_COLOUR_VALUES + 6], 0);
        let of_value = &tables.symbols.colours[layout.colour_range];
        for pairs in &self.values {
            for (c, pair) in pairs.iter().enumerate() {
                if c <= layout.family as usize || c == 3 {
                    let both =
                        pair.each_ref().map(|values| of_value[usize::from(values[slot] as u8)]);
                    symbols[count..count + 2].copy_from_slice(&both);
                    count += 2;
                }
            }
        }
        bits |= sequence::write(RANGES[layout.colour_range], &symbols, count) << colour_start(N);

        let opaque_kind = match layout.family {
            Family::Grey => 0,
            Family::Scaled => 6,
            Family::Colour => 8 + self.is_offset[slot] as u32,
        };
        let kind = opaque_kind + 4 * (C as u32 - 3);
        let header = match N {
            1 => kind << 13,
            _ => {
                let seed = tables.patterns(N).all[usize::from(variant)].seed;
                (N as u32 - 1) << 11 | u32::from(seed) << 13 | kind << 25
            }
        };
        if P == 2 {
            bits |= u128::from(variant) << (126 - mode.weight_bits());
        }
        (bits | u128::from(header | u32::from(layout.mode_bits))).to_le_bytes()
    }
}
