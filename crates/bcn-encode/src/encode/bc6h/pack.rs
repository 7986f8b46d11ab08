//! The layout of a block's bits.
//!
//! The low bits of most fields lie at the same place in all modes. Only the rest, which each mode
//! tucks into the gaps that its narrower fields leave, needs a table.

use lysa_lanes::{Int, Isa, each, vectorised};

use super::fit::Candidate;
use super::modes::Stored;
use super::shapes::second_anchor;
use crate::encode::bits::Bits;

type Words<S> = [Int<S>; 8];

/// Where a mode has no such bit.
const __: u32 = 0;

/// For each two-subset mode, its number and the places of the bits that move. The ends are
/// numbered 0 to 3, and `g2.4` is bit 4 of the green of end 2.
#[rustfmt::skip]
const STRAYS: [(i16, [u32; 15]); 10] = [
    //   b3.0 to b3.5            g2.4 .5 g3.4 .5 b2.4 .5 r0.10 g b
    (0,  [50, 60, 70, 76,  4, __,  2, __, 40, __,  3, __, __, __, __]),
    (1,  [12, 13, 23, 32, 34, 33, 24,  2,  3,  4, 14, 22, __, __, __]),
    (2,  [50, 60, 70, 76, __, __, __, __, __, __, __, __, 40, 49, 59]),
    (6,  [69, 60, 70, 76, __, __, 75, __, 40, __, __, __, 39, 50, 59]),
    (10, [50, 69, 70, 76, 75, __, __, __, __, __, 40, __, 39, 49, 60]),
    (14, [50, 60, 70, 76, 34, __, 24, __, 40, __, 14, __, __, __, __]),
    (18, [50, 60, 23, 33, 34, __, 24, __, 13, __, 14, __, __, __, __]),
    (22, [13, 60, 70, 76, 34, __, 24, 23, 40, 33, 14, __, __, __, __]),
    (26, [50, 13, 70, 76, 34, 33, 24, __, 40, __, 14, 23, __, __, __]),
    (30, [12, 13, 23, 32, 34, 33, 24, 21, 11, 31, 14, 22, __, __, __]),
];

/// Adds `value`, which must fit in `width` bits, at bit `place`.
#[inline(always)]
fn put<S: Isa>(words: &mut Words<S>, place: u32, value: Int<S>, width: u32) {
    let (word, shift) = (place as usize / 16, place % 16);
    words[word] = words[word] | value << shift;
    if shift + width > 16 {
        words[word + 1] = words[word + 1] | value.unsigned_shr(16 - shift);
    }
}

/// Bit `from` of `value`, moved to bit `to`.
#[inline(always)]
fn moved<S: Isa>(value: Int<S>, from: u32, to: u32) -> Int<S> {
    (if from > to { value >> (from - to) } else { value << (to - from) }) & (1 << to)
}

/// The mode, and the low bits of the first subset's ends.
#[inline(always)]
fn common_fields<S: Isa, const N: usize>(stored: &Stored<S, N>) -> Words<S> {
    let mut words = [Int::splat(stored.mode.simd(), 0); 8];
    words[0] = stored.mode;
    for (i, &field) in stored.fields[0].as_flattened().iter().enumerate() {
        put(&mut words, 5 + 10 * i as u32, field & 0x3FF, 10);
    }
    words
}

#[inline(always)]
pub(super) fn one_subset<S: Isa>(block: &Candidate<S, 1>) -> Bits<S, 8> {
    let mut stored = block.stored;
    let [[first, second]] = &mut stored.fields;
    // The first end's upper bits fill the second's field from the top down.
    for c in 0..3 {
        for bit in 10..16 {
            second[c] = second[c] | moved(first[c], bit, 19 - bit);
        }
    }
    let mut bits = Bits::from_words(common_fields(&stored), 65);
    bits.push_indices(&block.indices, 4, 3);
    bits
}

#[inline(always)]
pub(super) fn two_subsets<S: Isa>(block: &Candidate<S, 2>) -> Bits<S, 8> {
    vectorised!(block.shape.simd(), {
        let Stored { mode, fields: [[[r0, g0, b0], _], [[r2, g2, b2], [r3, g3, b3]]] } =
            block.stored;
        let mut words = common_fields(&block.stored);
        put(&mut words, 41, g2 & 15, 4);
        put(&mut words, 51, g3 & 15, 4);
        put(&mut words, 61, b2 & 15, 4);
        put(&mut words, 65, r2 | r3 << 6, 12);
        put(&mut words, 77, block.shape, 5);

        let upper = g2 >> 4 | (g3 >> 4) << 2 | (b2 >> 4) << 4;
        let strays = b3 | upper << 6 | moved(r0, 10, 12) | moved(g0, 10, 13) | moved(b0, 10, 14);
        unrolled!(ROW in [0 1 2 3 4 5 6 7 8 9], {
            put_strays::<S, ROW>(&mut words, mode, strays);
        });

        let [first, second, third, fourth] = each!(|y| {
            let [a, b, c, d] = each!(|x| block.indices[4 * y + x]);
            a | (b | (c | d << 3) << 3) << if y == 0 { 2 } else { 3 }
        });
        // An anchor's top bit is 0, and what follows moves down over it.
        let anchor = second_anchor(block.shape);
        let layouts = [
            with_rows(
                words,
                [92, 104, 116],
                [first & 0x7F | (first >> 8) << 7, second, third, fourth],
            ),
            with_rows(
                words,
                [93, 105, 116],
                [first, second, third & 3 | (third >> 3) << 2, fourth],
            ),
            with_rows(words, [93, 105, 117], [first, second, third, fourth]),
        ];
        for i in 5..8 {
            let later = anchor.equals(8).select(layouts[1][i], layouts[2][i]);
            words[i] = anchor.equals(2).select(layouts[0][i], later);
        }
        Bits::from_words(words, 128)
    })
}

/// Adds the four rows of indices, given the places of the last three.
#[inline(always)]
fn with_rows<S: Isa>(mut words: Words<S>, places: [u32; 3], rows: [Int<S>; 4]) -> Words<S> {
    put(&mut words, 82, rows[0], 11);
    put(&mut words, places[0], rows[1], 12);
    put(&mut words, places[1], rows[2], 12);
    put(&mut words, places[2], rows[3], 128 - places[2]);
    words
}

#[inline(always)]
fn put_strays<S: Isa, const ROW: usize>(words: &mut Words<S>, mode: Int<S>, strays: Int<S>) {
    let strays = mode.equals(STRAYS[ROW].0).keep(strays);
    unrolled!(BIT in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14], {
        if const { STRAYS[ROW].1[BIT] != __ } {
            let place = const { STRAYS[ROW].1[BIT] };
            let word = &mut words[place as usize / 16];
            *word = *word | moved(strays, BIT as u32, place % 16);
        }
    });
}
