//! Rounds the ends of each subset's line to what a layout can store.
//!
//! Full colours can be stored in four ways. An *offset* from the first end halves the step, if the
//! line is short. *Contraction* stores red and green at twice their distance from blue, which halves
//! their step near grey; the format tells it by the order of the ends. Each way that may apply is
//! rounded and decoded, and the closest is kept. In all of them the second end is moved to make up
//! for the rounding of the first.

use lysa_lanes::{Int, Isa, Mask, Real, dot, each, vectorised};

use super::layouts::{Family, LaneLayouts};
use super::levels::ColourLevels;

/// Two ends by channel.
pub(super) type Ends<S, const C: usize> = [[Int<S>; C]; 2];

/// The greatest value, in 64ths.
const WHITE: i16 = 255 * 64;

/// The stored lines of all subsets.
#[derive(Clone, Copy)]
pub(super) struct Colours<S: Isa, const C: usize, const N: usize> {
    /// In the format's order. The values of alpha are in the last pair, whatever the family.
    pub values: [[[Int<S>; 2]; C]; N],
    pub decoded: [Ends<S, C>; N],
    /// 1 where the values are a base and an offset.
    pub is_offset: Int<S>,
}

/// One way to store one line.
#[derive(Clone, Copy)]
struct Stored<S: Isa, const C: usize> {
    values: [[Int<S>; 2]; C],
    decoded: Ends<S, C>,
    /// Unsigned, and all ones where the way does not apply.
    miss: Int<S>,
}

/// `ideals` are in 64ths, from 0 to 255, with the brighter end second. Without `tries_all`, a line
/// that can be contracted is.
#[inline(always)]
pub(super) fn round_ends<S: Isa, const C: usize, const N: usize>(
    ideals: &[Ends<S, C>; N],
    layouts: &LaneLayouts<S>,
    tries_all: bool,
) -> Colours<S, C, N> {
    let (levels, zero) = (&layouts.colours, Int::splat(layouts.family.simd(), 0));
    let [grey, scaled, colour] = each!(|f| layouts.family.equals(Family::ALL[f] as i16));
    let coarse = colour & !levels.last_rank().equals(255);
    let mut short = coarse;
    for [first, second] in ideals {
        for c in 0..C {
            short = short & (second[c] - first[c]).abs().less(zero + 34 * 64);
        }
    }

    let nothing = Stored { values: [[zero; 2]; C], decoded: [[zero; C]; 2], miss: zero - 1 };
    let (mut direct, mut offset) = ([nothing; N], [nothing; N]);
    for (s, ideal) in ideals.iter().enumerate() {
        let contracted = coarse & can_contract(ideal);
        if colour.any() {
            direct[s] = store_colour::<S, C, false>(ideal, levels, contracted);
        }
        if short.any() {
            offset[s] = store_colour::<S, C, true>(ideal, levels, contracted);
        }
        let again = if tries_all { contracted } else { contracted & direct[s].miss.equals(-1) };
        if again.any() {
            direct[s].improve(again, &store_colour::<S, C, false>(ideal, levels, zero.equals(1)));
        }
        let again = short & if tries_all { contracted } else { offset[s].miss.equals(-1) };
        if again.any() {
            offset[s].improve(again, &store_colour::<S, C, true>(ideal, levels, zero.equals(1)));
        }
        if grey.any() {
            direct[s].replace(grey, &store_grey(ideal, levels));
        }
        if scaled.any() {
            direct[s].replace(scaled, &store_scaled(ideal, levels));
        }
    }

    let (mut direct_miss, mut offset_miss) = (zero, zero);
    for s in 0..N {
        direct_miss = direct_miss.unsigned_saturating_add(direct[s].miss);
        offset_miss = offset_miss.unsigned_saturating_add(offset[s].miss);
    }
    let is_offset = short & offset_miss.unsigned_less(direct_miss);
    for s in 0..N {
        direct[s].replace(is_offset, &offset[s]);
    }
    Colours {
        values: each!(|s| direct[s].values),
        decoded: each!(|s| direct[s].decoded),
        is_offset: is_offset.keep(zero + 1),
    }
}

impl<S: Isa, const C: usize> Stored<S, C> {
    #[inline(always)]
    fn replace(&mut self, wanted: Mask<S>, other: &Self) {
        self.values =
            each!(|c| each!(|end| wanted.select(other.values[c][end], self.values[c][end])));
        self.decoded =
            each!(|end| each!(|c| wanted.select(other.decoded[end][c], self.decoded[end][c])));
        self.miss = wanted.select(other.miss, self.miss);
    }

    #[inline(always)]
    fn improve(&mut self, wanted: Mask<S>, other: &Self) {
        self.replace(wanted & other.miss.unsigned_less(self.miss), other);
    }
}

#[inline(always)]
fn can_contract<S: Isa, const C: usize>(ideal: &Ends<S, C>) -> Mask<S> {
    let limit = Int::splat(ideal[0][0].simd(), WHITE + 256);
    let [a, b, c, d] = each!(|i| {
        let end = &ideal[i / 2];
        (end[i % 2] + end[i % 2] - end[2] + 128).unsigned_less(limit)
    });
    a & b & c & d
}

fn store_colour<S: Isa, const C: usize, const OFFSET: bool>(
    ideal: &Ends<S, C>,
    levels: &ColourLevels<S>,
    contracted: Mask<S>,
) -> Stored<S, C> {
    vectorised!(ideal[0][0].simd(), {
        let zero = Int::splat(ideal[0][0].simd(), 0);
        let wanted: Ends<S, C> =
            each!(|end| each!(|c| contracted.select(ideal[1 - end][c], ideal[end][c])));
        let (mut values, mut plain) = ([[zero; 2]; C], [[zero; C]; 2]);
        // Blue comes first, as contraction goes by its rounded value.
        for c in (0..C).rev() {
            let pair: [_; 2] = each!(|end| {
                let value = wanted[end][c];
                let spread = value + value + 32 - (plain[end][2] << 6);
                if c < 2 { contracted.select(spread.clamp(0, WHITE), value) } else { value }
            });
            (values[c], [plain[0][c], plain[1][c]]) = if OFFSET {
                round_offset(pair, levels)
            } else {
                [round_pair(pair, levels); 2].into()
            };
        }

        let rise =
            plain[1][0] + plain[1][1] + plain[1][2] - plain[0][0] - plain[0][1] - plain[0][2];
        let as_stored: Ends<S, C> = each!(|end| each!(|c| {
            let mixed = (plain[end][c] + plain[end][2]) >> 1;
            if c < 2 { contracted.select(mixed, plain[end][c]) } else { plain[end][c] }
                .clamp(0, 255)
        }));
        let falls = rise.less(zero);
        let misread = (falls & !contracted) | (contracted & !falls);
        // Direct values may change places to be read as they are meant, unless they are equally bright.
        let (swapped, invalid) =
            if OFFSET { (zero.equals(1), misread) } else { (misread, misread & rise.equals(0)) };
        let reversed = (contracted & !swapped) | (swapped & !contracted);
        Stored {
            values: each!(|c| each!(|end| swapped.select(values[c][1 - end], values[c][end]))),
            decoded: each!(|end| each!(
                |c| reversed.select(as_stored[1 - end][c], as_stored[end][c])
            )),
            miss: invalid.select(zero - 1, miss(&wanted, &as_stored)),
        }
    })
}

fn store_grey<S: Isa, const C: usize>(
    ideal: &Ends<S, C>,
    levels: &ColourLevels<S>,
) -> Stored<S, C> {
    vectorised!(ideal[0][0].simd(), {
        const THIRD: i16 = 10923;
        let greys = each!(|end| {
            (ideal[end][0] + ideal[end][1]).scale_q15(THIRD) + ideal[end][2].scale_q15(THIRD)
        });
        let grey = round_pair(greys, levels);
        let values =
            each!(|c| if c < 3 { grey } else { round_pair([ideal[0][c], ideal[1][c]], levels) });
        Stored {
            values,
            decoded: each!(|end| each!(|c| values[c][end])),
            miss: Int::splat(grey[0].simd(), 0),
        }
    })
}

fn store_scaled<S: Isa, const C: usize>(
    ideal: &Ends<S, C>,
    levels: &ColourLevels<S>,
) -> Stored<S, C> {
    vectorised!(ideal[0][0].simd(), {
        let [dark, bright]: [[_; 3]; 2] = each!(|end| each!(|c| ideal[end][c].real()));
        // The least error of pixels that lie evenly on the line, with the dark end a share of the other.
        let share = share_of(&dark, &bright);
        let inverse = (share * share + share + 1.0).dividing(0.5);
        let colour: [_; 3] = each!(|c| {
            let best = (bright[c] * (share + 2.0) + dark[c] * (share * 2.0 + 1.0)) * inverse;
            levels.nearest(best.at_most(WHITE.into()).round())
        });
        let rounded: [_; 3] = each!(|c| (colour[c] << 6).real());
        // A decoder rounds the dark end down.
        let dark = each!(|c| dark[c] + (bright[c] - rounded[c]) * 0.5 + 32.0);
        let factor = levels.nearest((share_of(&dark, &rounded) * 16384.0).round());

        let alpha = round_pair([ideal[0][C - 1], ideal[1][C - 1]], levels);
        let darkened: [_; 3] = each!(|c| (colour[c] * factor).unsigned_shr(8));
        Stored {
            values: each!(|c| [[colour[0], colour[1]], [colour[2], factor], [factor; 2], alpha][c]),
            decoded: each!(|end| each!(|c| if c < 3 {
                [darkened, colour][end][c]
            } else {
                alpha[end]
            })),
            miss: Int::splat(factor.simd(), 0),
        }
    })
}

#[inline(always)]
fn share_of<S: Isa>(dark: &[Real<S>; 3], bright: &[Real<S>; 3]) -> Real<S> {
    (dot(dark, bright) / dot(bright, bright).at_least(1.0)).at_least(0.0).at_most(1.0)
}

#[inline(always)]
fn round_pair<S: Isa>([first, second]: [Int<S>; 2], levels: &ColourLevels<S>) -> [Int<S>; 2] {
    let rounded = levels.nearest(first);
    [rounded, levels.nearest(second + ((first - (rounded << 6)) >> 1))]
}

/// The two values, and the ends that they stand for. The base's top bit lies in the second value,
/// above an offset of six bits with a sign.
#[inline(always)]
fn round_offset<S: Isa>(
    [first, second]: [Int<S>; 2],
    levels: &ColourLevels<S>,
) -> ([Int<S>; 2], [Int<S>; 2]) {
    let top = ((first + 32) >> 6) & 128;
    let low = levels.nearest(((first - (top << 6)) << 1) + 32);
    let base = low >> 1 | top;
    let shortfall = first - (base << 6);
    let wanted = (second + (shortfall >> 1) - (base << 6)).clamp(-32 * 64, 31 * 64);

    // The levels with this top bit form a ring, on which the offsets -1 and 0 are neighbours.
    let half = (levels.last_rank() + 1) >> 1;
    let start = top.equals(128).keep(half);
    let below = levels.rank_below((((wanted << 1) + 32) & 8191) + (top << 6)) - start;
    let [a, b] = each!(|step| {
        let rank = below + step as i16;
        let rank = rank + ((rank >> 15) & half) - (!rank.less(half)).keep(half);
        let high = levels.value(start + rank);
        [high, high << 9 >> 10]
    });
    let closer = ((b[1] << 6) - wanted).abs().less(((a[1] << 6) - wanted).abs());
    ([low, closer.select(b[0], a[0])], [base, base + closer.select(b[1], a[1])])
}

/// In proportion to the error of pixels that lie evenly on the line.
#[inline(always)]
fn miss<S: Isa, const C: usize>(wanted: &Ends<S, C>, got: &Ends<S, C>) -> Int<S> {
    let mut sum = Int::splat(got[0][0].simd(), 0);
    for c in 0..C {
        let [a, b] = each!(|end| (wanted[end][c] - (got[end][c] << 6)).clamp(-1000, 1000) << 4);
        sum = sum.unsigned_saturating_add((a + b).mul_q15(a) + b.mul_q15(b));
    }
    sum.unsigned_min(Int::splat(sum.simd(), 0x7FFF))
}
