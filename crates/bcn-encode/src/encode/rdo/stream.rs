//! A window's blocks of one layout: choosing them in turn, and keeping the pool up to date.

use std::marker::PhantomData;

use lysa_lanes::{Isa, vectorised};

use super::history::{Chosen, History, Setup};
use super::layout::{Block, Layout};
use super::options::Rdo;
use super::pool::{Line, Pool};
use super::prices::Prices;
use super::refine;
use super::repeats::{self, Repeat};
use super::search::{Choice, Search};
use super::target::Shape;
use super::vectors::Pixels;

/// A stream of any layout.
pub(super) trait Part {
    fn choose_next(&mut self, prices: &mut Prices);
    fn refine(&mut self, prices: &Prices);
    fn write(&self, place: usize, half: &mut [u8]);
}

pub(super) struct Stream<'a, S: Isa, L> {
    rdo: Rdo,
    history: History<'a, S>,
    pool: Pool,
    plain: Vec<Block>,
    repeats: Vec<Repeat>,
    layout: PhantomData<L>,
}

impl<'a, S: Isa, L: Layout + 'a> Stream<'a, S, L> {
    pub fn boxed(setup: Setup<'a, S>) -> Box<dyn Part + 'a> {
        Box::new(Self {
            rdo: setup.rdo,
            history: History::new(&setup),
            pool: Pool::new(setup.rdo.reach(L::BYTES).pool),
            repeats: repeats::find(&setup.plain),
            plain: setup.plain,
            layout: PhantomData,
        })
    }
}

impl<S: Isa, L: Layout> Stream<'_, S, L> {
    /// Puts the chosen block in the pool, unless it is a copy of one that is still there.
    #[inline(always)]
    fn enter(&mut self, choice: Choice, plain: Block, plain_pixels: &Pixels<S>) -> usize {
        let History { ref chosen, stretch, .. } = self.history;
        let (simd, place) = (self.history.simd(), chosen.len());
        for distance in choice.distances {
            if distance > 0
                && let Some(slot) = self.history.back(distance).slot.map(usize::from)
                && chosen[self.pool.place(slot)].block == choice.block
            {
                self.pool.renew(slot, place);
                return slot;
            }
        }
        if let Some([first, second]) = L::ends(simd, choice.block) {
            let positions = L::positions(simd, choice.block);
            let line = Line::new(first * stretch, (second - first) * stretch, positions);
            return self.pool.add(&line, true, place);
        }
        let other = if choice.block == plain { None } else { L::decode(simd, choice.block) };
        let shape = Shape::new(other.as_ref().unwrap_or(plain_pixels), L::CHANNELS, stretch);
        self.pool.add(&Line::new(shape.mean * stretch, shape.axis, shape.along), false, place)
    }
}

impl<S: Isa, L: Layout> Part for Stream<'_, S, L> {
    fn choose_next(&mut self, prices: &mut Prices) {
        let simd = self.history.simd();
        vectorised!(simd, {
            let place = self.history.chosen.len();
            let (plain, repeat) = (self.plain[place], self.repeats[place]);
            let mut choice = Choice { block: plain, distances: [0; 2], error: 0.0 };
            let (mut lambda, mut slot) = (1.0, None);
            // A block with holes stays as it is.
            if let Some(decoded) = L::decode(simd, plain) {
                let target = self.history.target::<L>(place, &decoded);
                choice.error = target.error(L::CHANNELS, &decoded);
                lambda = self.rdo.block_lambda(choice.error);
                let shared = lambda / f32::from(repeat.followers);
                let mut search = Search::<S, L>::new(&self.history, prices, target, shared, choice);
                search.run(&mut self.pool, self.rdo.reach(L::BYTES), repeat.distance.into());
                choice = search.best;
                slot = Some(self.enter(choice, plain, &decoded) as u16);
            }
            prices.record(choice.parts::<L>());
            self.history.chosen.push(Chosen {
                block: choice.block,
                lambda,
                error: choice.error,
                slot,
            });
        });
    }

    fn refine(&mut self, prices: &Prices) {
        for _ in 0..self.rdo.reach(L::BYTES).refinements {
            refine::run::<S, L>(&mut self.history, prices);
        }
    }

    fn write(&self, place: usize, half: &mut [u8]) {
        let block = self.history.chosen[place].block.to_le_bytes();
        half[..L::BYTES].copy_from_slice(&block[..L::BYTES]);
    }
}
