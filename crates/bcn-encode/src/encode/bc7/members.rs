use lysa_lanes::{Isa, MAX_LANES, Queue, each, lane_count};

use super::modes::MODE_COUNT;
use crate::encode::tile::{Channel, Tile};

/// The blocks of a tile that are searched alike: all its opaque ones, or all its translucent ones.
pub(super) struct Members<'a, S: Isa> {
    pub simd: S,
    pub tile: &'a Tile<'a>,
    /// The blocks' numbers in the tile, rising. The ledger and its queue count within this list.
    pub numbers: &'a Queue,
    pub weights: &'a [f32; 4],
    pub tries: &'a [usize; MODE_COUNT],
}

impl<S: Isa> Members<'_, S> {
    /// Loads a batch of the ledger's queue.
    #[inline(always)]
    pub fn gather<const C: usize>(&self, queued: &[u16], pixels: &mut [Channel<S>; C]) {
        let numbers = self.numbers.padded::<S>();
        let in_tile: [_; MAX_LANES] =
            each!(|lane| numbers[usize::from(queued[lane % lane_count::<S>()])]);
        self.tile.gather(self.simd, &in_tile, pixels);
    }
}
