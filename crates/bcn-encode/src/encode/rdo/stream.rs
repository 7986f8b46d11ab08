//! A window's blocks of one layout: choosing them in turn, and keeping the pool up to date.

use std::marker::PhantomData;

use lysa_lanes::{Isa, vectorised};

use super::history::{Chosen, History, Setup};
use super::layout::{Block, Layout};
use super::options::Rdo;
use super::pool::{Line, Pool};
use super::prices::Prices;
use super::refine;
use super::search::{Choice, Search};
use super::target::Shape;
use super::vectors::Pixels;

const HASH_BITS: u32 = 12;

/// A stream of any layout. Its block lies at the start of the bytes that it is given.
pub(super) trait Part {
    /// Chooses the next block, given the plain encoder's.
    fn push(&mut self, plain: &[u8], prices: &mut Prices);
    fn refine(&mut self, prices: &Prices);
    fn write(&self, place: usize, bytes: &mut [u8]);
}

pub(super) struct Stream<'a, S: Isa, L> {
    rdo: Rdo,
    history: History<'a, S>,
    pool: Pool,
    /// By the hash of a plain block, one more than the place where it last occurred.
    last_seen: Vec<u32>,
    layout: PhantomData<L>,
}

impl<'a, S: Isa, L: Layout + 'a> Stream<'a, S, L> {
    pub fn boxed(setup: Setup<'a, S>) -> Box<dyn Part + 'a> {
        Box::new(Self {
            rdo: setup.rdo,
            history: History::new(&setup),
            pool: Pool::new(setup.rdo.reach(L::BYTES).pool),
            last_seen: vec![0; 1 << HASH_BITS],
            layout: PhantomData,
        })
    }
}

impl<S: Isa, L: Layout> Stream<'_, S, L> {
    /// The distance to the last block that probably had the same plain bytes, or one past the start.
    #[inline(always)]
    fn twin_distance(&mut self, plain: Block) -> usize {
        let folded = plain as u64 ^ ((plain >> 64) as u64).rotate_left(29);
        let hash = folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - HASH_BITS);
        let next = self.history.chosen.len() + 1;
        next - std::mem::replace(&mut self.last_seen[hash as usize], next as u32) as usize
    }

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
    fn push(&mut self, plain: &[u8], prices: &mut Prices) {
        let simd = self.history.simd();
        vectorised!(simd, {
            let mut bytes = [0; 16];
            bytes[..L::BYTES].copy_from_slice(&plain[..L::BYTES]);
            let plain = Block::from_le_bytes(bytes);
            let mut choice = Choice { block: plain, distances: [0; 2], error: 0.0 };
            let (mut lambda, mut slot) = (1.0, None);
            // A block with holes stays as it is.
            if let Some(decoded) = L::decode(simd, plain) {
                let target = self.history.target::<L>(self.history.chosen.len(), &decoded);
                choice.error = target.error(L::CHANNELS, &decoded);
                lambda = self.rdo.block_lambda(choice.error);
                let twin = self.twin_distance(plain);
                let mut search = Search::<S, L>::new(&self.history, prices, target, lambda, choice);
                search.run(&mut self.pool, self.rdo.reach(L::BYTES), twin);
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

    fn write(&self, place: usize, bytes: &mut [u8]) {
        let block = self.history.chosen[place].block.to_le_bytes();
        bytes[..L::BYTES].copy_from_slice(&block[..L::BYTES]);
    }
}
