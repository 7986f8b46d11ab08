//! A window's sources, and the blocks chosen for them so far.

use fearless_simd::prelude::*;
use lysa_lanes::{Isa, each};

use super::layout::{Block, Layout};
use super::options::Rdo;
use super::target::Target;
use super::vectors::{Colour, Pixels, planes};

pub(super) struct Setup<'a, S> {
    pub simd: S,
    pub rdo: Rdo,
    pub weights: [f32; 4],
    /// Each block's RGBA pixels.
    pub sources: &'a [[u8; 64]],
    /// The plain encoder's blocks.
    pub plain: Vec<Block>,
    /// The first of the channels that the layout holds.
    pub first_channel: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Chosen {
    pub block: Block,
    pub lambda: f32,
    pub error: f32,
    /// Where it entered the pool, if it did. Another block may have the slot by now.
    pub slot: Option<u16>,
}

pub(super) struct History<'a, S: Isa> {
    pub chosen: Vec<Chosen>,
    pub weights: Colour<S>,
    /// The roots of the weights.
    pub stretch: Colour<S>,
    sources: &'a [[u8; 64]],
    first_channel: usize,
}

impl<'a, S: Isa> History<'a, S> {
    pub fn new(&Setup { simd, weights, sources, first_channel, .. }: &Setup<'a, S>) -> Self {
        let weights = Colour::load_array(simd, each!(|c| weights[(first_channel + c) % 4]));
        let chosen = Vec::with_capacity(sources.len());
        Self { chosen, weights, stretch: weights.sqrt(), sources, first_channel }
    }

    #[inline(always)]
    pub fn simd(&self) -> S {
        self.weights.token()
    }

    #[inline(always)]
    pub fn back(&self, distance: usize) -> Chosen {
        self.chosen[self.chosen.len() - distance]
    }

    #[inline(always)]
    pub fn pixels(&self, place: usize) -> Pixels<S> {
        planes(self.simd(), &self.sources[place], self.first_channel)
    }

    /// What the block at `place` should show, if it shows `current` now.
    #[inline(always)]
    pub fn target<L: Layout>(&self, place: usize, current: &Pixels<S>) -> Target<S> {
        let mut target = Target::new(self.pixels(place), L::CHANNELS, self.weights);
        if self.first_channel + L::CHANNELS == 4 {
            target.pin_alpha(L::CHANNELS, current);
        }
        target
    }
}
