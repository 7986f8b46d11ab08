//! The choice of a mode, and the rounding of lines to it.
//!
//! A mode stores the first end with some precision, and the others as differences from it. More
//! precision leaves fewer bits for the differences, so the ends themselves say which mode is best:
//! the finest that holds them.

use lysa_lanes::{Int, Isa, Place, Real, each};

use super::batch::Batch;
use super::regression::Line;

/// The number of half floats from 0 to the greatest, which every mode divides evenly.
const HALVES: i32 = 0x7C00;

/// The modes of one precision.
#[derive(Clone, Copy)]
struct Rung {
    /// The mode's number, as stored.
    mode: i16,
    bits: u32,
    /// The bits of a difference in one channel, and in the other two. Where these differ there are
    /// three modes, which favour red, green and blue, and are numbered four apart.
    difference_bits: [u32; 2],
}

const fn rung(mode: i16, bits: u32, difference_bits: [u32; 2]) -> Rung {
    Rung { mode, bits, difference_bits }
}

/// By number of subsets, finest first. The last stores every end whole, which is as if its
/// differences could reach anywhere.
const LADDERS: [&[Rung]; 2] = [
    &[rung(15, 16, [4, 4]), rung(11, 12, [8, 8]), rung(7, 11, [9, 9]), rung(3, 10, [11, 11])],
    &[
        rung(2, 11, [5, 4]),
        rung(0, 10, [5, 5]),
        rung(14, 9, [5, 5]),
        rung(18, 8, [6, 5]),
        rung(1, 7, [6, 6]),
        rung(30, 6, [7, 7]),
    ],
];

/// A ladder by column, for lookups in each lane.
struct Columns {
    mode: [i16; 8],
    /// A quarter of the number of codes.
    quarter: [i16; 8],
    /// The size of the most negative difference.
    reach: [[i16; 8]; 2],
    /// The greatest distance between ends that rounds to a difference, in steps of a half float.
    span: [[i16; 8]; 2],
}

const fn columns(ladder: &[Rung]) -> Columns {
    let mut all = Columns { mode: [0; 8], quarter: [0; 8], reach: [[0; 8]; 2], span: [[0; 8]; 2] };
    let mut i = 0;
    while i < 2 * ladder.len() {
        let (place, width) = (i / 2, i % 2);
        let Rung { mode, bits, difference_bits } = ladder[place];
        let reach = 1 << (difference_bits[width] - 1);
        (all.mode[place], all.quarter[place]) = (mode, 1 << (bits - 2));
        all.reach[width][place] = reach as i16;
        all.span[width][place] = (((2 * reach - 1) * HALVES) >> (bits + 1)) as i16;
        i += 1;
    }
    all
}

/// The ends of `N` lines, as a block stores them.
#[derive(Clone, Copy)]
pub(super) struct Stored<S: Isa, const N: usize> {
    pub mode: Int<S>,
    /// By subset, end and channel, each cut to its width.
    pub fields: [[[Int<S>; 3]; 2]; N],
}

/// Rounds `lines` in place. A mode is taken if it holds the share `held` of their extent, and what
/// it cannot hold is cut short.
#[inline(always)]
#[allow(unused_assignments, reason = "nothing follows the last unrolled copy")]
pub(super) fn round_lines<S: Isa, const N: usize>(
    batch: &Batch<S>,
    lines: &mut [Line<S>; N],
    held: f32,
) -> Stored<S, N> {
    let (simd, ladder) = (batch.simd, const { &columns(LADDERS[N - 1]) });
    let last = LADDERS[N - 1].len() - 1;
    let [r, g, b] = each!(|c| {
        let first = lines[0].ends[0][c];
        let (mut low, mut high) = (first, first);
        for end in 1..2 * N {
            let value = lines[end / 2].ends[end % 2][c];
            (low, high) = (low.min(value), high.max(value));
        }
        ((high - first).max(first - low) * (batch.unit * held)).at_most(32767.0).round()
    });
    let extents = [r.max(g).max(b), r.min(g).max(r.max(g).min(b))];
    let (zero, one) = (Int::splat(simd, 0), Int::splat(simd, 1));
    let favoured = r.max(g).less(b).select(one + one, r.less(g).keep(one));
    let mut rung = zero;
    for place in 0..last {
        let [wide, narrow] = each!(|i| Int::splat(simd, ladder.span[i][place]).less(extents[i]));
        rung = rung + (wide | narrow).keep(one);
    }

    let place = Place::new(rung);
    let [wide, narrow] = each!(|i| place.of(&ladder.reach[i]));
    let mode = place.of(&ladder.mode) + narrow.less(wide).keep(favoured << 2);
    let codes = place.of(&ladder.quarter).real() * 4.0;
    let (top, per_half) = (codes - 1.0, codes * (1.0 / HALVES as f32));
    let per_unit = batch.unit * per_half;
    let (step, top_lift) = (per_unit.dividing(1.0), top * 0.5 - 0.5);
    // A code stands for the middle of its range, and decoding rounds down.
    let origins: [_; 3] = each!(|c| (batch.origin[c] + 0.5) * per_half - 0.5);
    let reaches: [_; 3] =
        each!(|c| if N == 1 { wide } else { favoured.equals(c as i16).select(wide, narrow) });
    let nothing = Real::splat(simd, 0.0);
    let (mut limits, mut bases) = ([[nothing, top]; 3], [zero; 3]);
    let mut fields = [[[zero; 3]; 2]; N];
    let mut corrections = [nothing; 3];
    unrolled!(END in [0 1 2 3], {
        if END < 2 * N {
            let (line, fields) = (&mut lines[END / 2 % N], &mut fields[END / 2 % N][END % 2]);
            unrolled!(C in [0 1 2], {
                let wanted = line.ends[END % 2][C] * per_unit + origins[C];
                let aim = if END.is_multiple_of(2) { wanted } else { wanted + corrections[C] };
                let code = aim.max(limits[C][0]).min(limits[C][1]).whole();
                // The least and greatest codes stand for the very ends of the range.
                let stretched = code * 1.5;
                let value = code.min(stretched - 0.5).max(stretched - top_lift);
                if END.is_multiple_of(2) {
                    corrections[C] = (wanted - value) * line.coupling;
                }
                line.ends[END % 2][C] = (value - origins[C]) * step;
                if END == 0 {
                    fields[C] = code.round();
                    bases[C] = (!rung.equals(last as i16)).keep(code.round());
                    let reach = reaches[C].real();
                    limits[C] = [nothing.max(code - reach), top.min(code + reach - 1.0)];
                } else {
                    fields[C] = (code.round() - bases[C]) & (reaches[C] + reaches[C] - 1);
                }
            });
        }
    });
    Stored { mode, fields }
}
