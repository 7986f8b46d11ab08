//! Where a window's plain blocks repeat. Whatever is chosen for one of them will be copied, so its
//! bits are paid once and its error many times: a flat area must not take a cheap, wrong colour.

use super::layout::Block;

const HASH_BITS: u32 = 13;

#[derive(Clone, Copy)]
pub(super) struct Repeat {
    /// How far back the same block last occurred, or 0.
    pub distance: u16,
    /// How many blocks follow from this one's choice, itself included: all its twins if it is the
    /// first, else those right after it.
    pub followers: u16,
}

/// A clash of hashes only loses a twin.
pub(super) fn find(blocks: &[Block]) -> Vec<Repeat> {
    let mut repeats = vec![Repeat { distance: 0, followers: 1 }; blocks.len()];
    let (mut runs, mut next_seen) = (vec![1; blocks.len()], vec![0_u16; 1 << HASH_BITS]);
    for (place, &block) in blocks.iter().enumerate().rev() {
        let folded = block as u64 ^ ((block >> 64) as u64).rotate_left(29);
        let hash = folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - HASH_BITS);
        let next = usize::from(std::mem::replace(&mut next_seen[hash as usize], place as u16));
        if next > place && blocks[next] == block {
            repeats[place].followers += repeats[next].followers;
            repeats[next] = Repeat { distance: (next - place) as u16, followers: runs[next] };
            runs[place] += if next == place + 1 { runs[next] } else { 0 };
        }
    }
    repeats
}
