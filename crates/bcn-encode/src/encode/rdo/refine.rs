//! Shared ends and indices were made for the first block that had them. This fits each to all of its
//! blocks at once, as a step of k-means does, which lowers the error and keeps every match.

use fearless_simd::prelude::*;
use lysa_lanes::{Isa, vectorised};

use super::fit::Regression;
use super::history::{Chosen, History};
use super::layout::{Block, Layout};
use super::prices::{Prices, Run};
use super::target::Target;
use super::vectors::Plane;

/// The value of a part, and the place of a block that has it.
type Member = (u64, u32);

pub(super) fn run<S: Isa, L: Layout>(history: &mut History<'_, S>, prices: &Prices) {
    let mut errors = Vec::new();
    for mask in [!L::END_MASK, L::END_MASK] {
        let part = |block: Block| ((block & mask) >> mask.trailing_zeros()) as u64;
        let mut members: Vec<Member> = history
            .chosen
            .iter()
            .zip(0..)
            .map(|(chosen, place)| (part(chosen.block), place))
            .collect();
        members.sort_unstable();
        vectorised!(history.simd(), {
            for class in members.chunk_by(|a, b| a.0 == b.0) {
                let (len, fitted) = match mask == L::END_MASK {
                    true => (L::END_BYTES, fit_ends::<S, L>(history, class)),
                    false => (L::BYTES - L::END_BYTES, fit_indices::<S, L>(history, class, prices)),
                };
                if let Some(fitted) = fitted.filter(|&fitted| part(fitted) != class[0].0) {
                    let bits = |bytes| prices.literal_bits(Run { bytes, len, distance: 0 });
                    let price = bits(part(fitted)) - bits(class[0].0);
                    adopt::<S, L>(history, class, [fitted, mask], price, &mut errors);
                }
            }
        });
    }
}

/// A block with the best indices for a class, unless one of its blocks is in another mode.
#[inline(always)]
fn fit_indices<S: Isa, L: Layout>(
    history: &History<'_, S>,
    class: &[Member],
    prices: &Prices,
) -> Option<Block> {
    let simd = history.simd();
    let (mut sum, mut weights) = (Plane::splat(simd, 0.0), 0.0);
    for &(_, place) in class {
        let Chosen { block, lambda, .. } = history.chosen[place as usize];
        let target = Target::new(history.pixels(place as usize), L::CHANNELS, history.weights);
        let (positions, square) = target.locate(L::CHANNELS, L::ends(simd, block)?);
        sum += positions * (square / lambda);
        weights += square / lambda;
    }
    let first = history.chosen[class[0].1 as usize].block;
    Some(L::with_indices(first, sum * (1.0 / weights), weights.sqrt(), prices))
}

/// The same for the ends.
#[inline(always)]
fn fit_ends<S: Isa, L: Layout>(history: &History<'_, S>, class: &[Member]) -> Option<Block> {
    let (simd, first) = (history.simd(), history.chosen[class[0].1 as usize]);
    let mut regression = Regression::new(L::ends(simd, first.block)?[0]);
    for &(_, place) in class {
        let Chosen { block, lambda, .. } = history.chosen[place as usize];
        let (pixels, positions) = (history.pixels(place as usize), L::positions(simd, block));
        regression.add(&pixels, L::CHANNELS, positions, first.lambda / lambda);
    }
    Some(L::with_ends(first.block, &regression.solve()))
}

/// Gives a class the bits of `fitted` that are in `mask`, if that gains more than `price` bits.
#[inline(always)]
fn adopt<S: Isa, L: Layout>(
    history: &mut History<'_, S>,
    class: &[Member],
    [fitted, mask]: [Block; 2],
    price: f32,
    errors: &mut Vec<f32>,
) -> Option<()> {
    let (simd, mut gain) = (history.simd(), 0.0);
    errors.clear();
    for &(_, place) in class {
        let Chosen { block, lambda, error, .. } = history.chosen[place as usize];
        let target = history.target::<L>(place as usize, &L::decode(simd, block)?);
        let new_error = target.error(L::CHANNELS, &L::decode(simd, block & !mask | fitted & mask)?);
        gain += (error - new_error) / lambda;
        errors.push(new_error);
    }
    if gain > price {
        for (&(_, place), &error) in class.iter().zip(errors.iter()) {
            let chosen = &mut history.chosen[place as usize];
            (chosen.block, chosen.error) = (chosen.block & !mask | fitted & mask, error);
        }
    }
    Some(())
}
