//! Writes the bit fields of a batch of blocks.

use lysa_lanes::{Int, Isa, Mask, each, prelude::*};

/// A block of `WORDS` 16-bit words (4 or 8) in each lane, filled from the lowest bit up.
#[derive(Clone, Copy)]
pub(super) struct Bits<S: Isa, const WORDS: usize> {
    words: [Int<S>; WORDS],
    len: u32,
}

impl<S: Isa, const WORDS: usize> Bits<S, WORDS> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self::from_words([Int::splat(simd, 0); WORDS], 0)
    }

    #[inline(always)]
    pub fn from_words(words: [Int<S>; WORDS], len: u32) -> Self {
        Self { words, len }
    }

    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.len
    }

    /// Appends `value`, which must fit in `width` bits, at most 16.
    #[inline(always)]
    pub fn push(&mut self, value: Int<S>, width: u32) {
        let (word, shift) = (self.len as usize / 16, self.len % 16);
        self.words[word] = self.words[word] | value << shift;
        if shift + width > 16 {
            self.words[word + 1] = value.unsigned_shr(16 - shift);
        }
        self.len += width;
    }

    /// Appends 16 indices of up to 4 bits, the first of which takes only `first_width`.
    #[inline(always)]
    pub fn push_indices(&mut self, indices: &[Int<S>; 16], width: u32, first_width: u32) {
        for row in 0..4 {
            let [a, b, c, d] = each!(|x| indices[row * 4 + x]);
            let leading = if row == 0 { first_width } else { width };
            self.push(a | (b | (c | d << width) << width) << leading, leading + 3 * width);
        }
    }

    #[inline(always)]
    pub fn replace_where(&mut self, mask: Mask<S>, other: &Self) {
        self.words = each!(|i| mask.select(other.words[i], self.words[i]));
    }

    /// Puts another 8 bytes after these 8.
    #[inline(always)]
    pub fn followed_by(&self, second: &Self) -> Bits<S, 8> {
        Bits::from_words(each!(|i| if i < 4 { self.words[i] } else { second.words[i - 4] }), 128)
    }

    /// Writes the whole batch, block after block.
    #[inline(always)]
    pub fn store(&self, bytes: &mut [u8]) {
        let len = S::u8s::LEN;
        let pairs: [_; 4] =
            each!(|i| self.words[2 * i % WORDS].pair(self.words[(2 * i + 1) % WORDS]));
        for (h, bytes) in bytes[..len * WORDS].chunks_exact_mut(len * WORDS / 2).enumerate() {
            let [a, b, c, d] = each!(|i| pairs[i].halves()[h]);
            let (ab, cd) = (a.interleave(b), c.interleave(d));
            let vectors: [S::u8s; 4] = if WORDS == 4 {
                [ab.0.bitcast(), ab.1.bitcast(), ab.0.bitcast(), ab.1.bitcast()]
            } else {
                let low = ab.0.bitcast::<S::u64s>().interleave(cd.0.bitcast::<S::u64s>());
                let high = ab.1.bitcast::<S::u64s>().interleave(cd.1.bitcast::<S::u64s>());
                [low.0.bitcast(), low.1.bitcast(), high.0.bitcast(), high.1.bitcast()]
            };
            for i in 0..WORDS / 2 {
                vectors[i].store_slice(&mut bytes[i * len..][..len]);
            }
        }
    }
}
