//! Lists of block numbers, made without a branch for each block.

use crate::isa::Isa;
use crate::numbers::{MAX_LANES, lane_count};

/// For each byte, the numbers of its set bits.
static SET_BITS: [[u16; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut rest, mut found) = (byte as u8, 0);
        while rest != 0 {
            table[byte][found] = rest.trailing_zeros() as u16;
            (rest, found) = (rest & (rest - 1), found + 1);
        }
        byte += 1;
    }
    table
};

/// Rising numbers, the last of which is repeated to fill its batch.
#[derive(Default)]
pub struct Queue {
    numbers: Vec<u16>,
    len: usize,
}

impl Queue {
    /// Lists the numbers below `count` whose bits `chosen` sets. It is given each batch as a group
    /// of `MAX_LANES` numbers and a lane in it, which spares most bounds checks.
    #[inline(always)]
    pub fn fill<S: Isa>(&mut self, count: usize, mut chosen: impl FnMut(usize, usize) -> u64) {
        self.numbers.resize(self.numbers.len().max(count + 3 * MAX_LANES), 0);
        let (numbers, mut len) = (&mut self.numbers[..], 0);
        for group in 0..count.div_ceil(MAX_LANES) {
            let mut bits = 0;
            for batch in 0..MAX_LANES / lane_count::<S>() {
                bits |= chosen(group, batch * lane_count::<S>()) << (batch * lane_count::<S>());
            }
            if bits == 0 {
                continue;
            }
            let (room, mut used) = (&mut numbers[len..][..MAX_LANES], 0);
            for (place, byte) in (bits as u32).to_le_bytes().into_iter().enumerate() {
                let first = (group * MAX_LANES + 8 * place) as u16;
                let found: [u16; 8] = each!(|i| SET_BITS[usize::from(byte)][i] + first);
                room[used..used + 8].copy_from_slice(&found);
                used += byte.count_ones() as usize;
            }
            len += used;
        }
        while len > 0 && usize::from(numbers[len - 1]) >= count {
            len -= 1;
        }
        let last = numbers[len.saturating_sub(1)];
        numbers[len..len + MAX_LANES].fill(last);
        self.len = len;
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The numbers, in whole batches.
    #[inline(always)]
    pub fn padded<S: Isa>(&self) -> &[u16] {
        &self.numbers[..self.len.next_multiple_of(lane_count::<S>())]
    }

    #[inline(always)]
    pub fn batches<S: Isa>(&self) -> std::slice::ChunksExact<'_, u16> {
        self.padded::<S>().chunks_exact(lane_count::<S>())
    }
}

/// The numbers of the bits that are set.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        bit
    })
}
