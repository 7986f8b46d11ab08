//! Predicts each mode's error from a block's moments, before anything is encoded.
//!
//! The error has three nearly independent parts: the pixels' distance from the line, the spacing of
//! the positions on it, and the rounding of its ends.

use super::costs::{self, Cost};
use super::modes::{MODE_COUNT, Mode};
use super::shapes::{set_bits, shapes, tour};
use crate::encode::isa::Isa;
use crate::encode::lanes::{Int, MAX_LANES, Real};
use crate::encode::moments::{Moments, Scatter, Spread};
use crate::encode::subsets::Subsets;
use crate::encode::tile::Channel;

/// The most variants that are tried, over all modes.
pub(super) const MAX_TRIES: usize = 48;

/// For each mode, the variants with the least predicted error, least first, each tagged with its
/// shape or with the channel that it splits off.
pub(super) struct Shortlists<S: Isa> {
    pub keys: [Real<S>; MAX_TRIES],
    /// Where each mode's part of `keys` starts, and where the last one ends.
    starts: [usize; MODE_COUNT + 1],
}

impl<S: Isa> Shortlists<S> {
    #[inline(always)]
    pub fn new(simd: S, tries: &[usize; MODE_COUNT]) -> Self {
        let mut starts = [0; MODE_COUNT + 1];
        for mode in 0..MODE_COUNT {
            starts[mode + 1] = starts[mode] + tries[mode];
        }
        Self { keys: [Real::splat(simd, 0.0); MAX_TRIES], starts }
    }

    /// The places in `keys` of the modes that have this many subsets.
    pub fn places(&self, subsets: usize) -> std::ops::Range<usize> {
        const FIRST_MODES: [usize; 4] =
            [0, Mode::TwoFineIndices as usize, Mode::ThreeFineIndices as usize, MODE_COUNT];
        self.starts[FIRST_MODES[subsets - 1]]..self.starts[FIRST_MODES[subsets]]
    }

    #[inline(always)]
    fn wants(&self, mode: Mode) -> bool {
        self.starts[mode as usize] < self.starts[mode as usize + 1]
    }

    #[inline(always)]
    fn clear(&mut self, simd: S, subsets: usize) {
        for place in self.places(subsets) {
            self.keys[place] = Real::splat(simd, f32::INFINITY);
        }
    }

    #[inline(always)]
    fn offer(&mut self, mode: Mode, error: Real<S>, variant: Int<S>) {
        let mut key = error.at_least(1.0).tagged(variant);
        for kept in &mut self.keys[self.starts[mode as usize]..self.starts[mode as usize + 1]] {
            (*kept, key) = (kept.min(key), kept.max(key));
        }
    }
}

/// A batch to make predictions for. `C` is 3 for opaque blocks and 4 for the others.
pub(super) struct Predictor<'a, S: Isa, const C: usize> {
    pub simd: S,
    pub pixels: &'a [Channel<S>; C],
    /// The square roots of the channels' weights.
    pub scales: [f32; C],
}

impl<S: Isa, const C: usize> Predictor<'_, S, C> {
    /// Lists the modes with one subset. `L` is `C - 1`.
    #[inline(always)]
    pub fn list_whole<const L: usize>(&self, lists: &mut Shortlists<S>) {
        vectorised!(self.simd, {
            lists.clear(self.simd, 1);
            let moments = self.whole_moments();
            let scatter = self.scatter(&moments, Real::splat(self.simd, 1.0 / 16.0));
            let alpha_bound = if C == 4 { Some(self.error_at_extremes(&moments, L)) } else { None };
            lists.offer(
                Mode::OneLine,
                self.error(Mode::OneLine, scatter.spread()),
                Int::splat(self.simd, 0),
            );
            let spreads: [_; C] = each!(|c| scatter.without_channel::<L>(c).spread());
            for mode in Mode::SPLIT {
                if !lists.wants(mode) {
                    continue;
                }
                for c in 0..C {
                    let mut apart = scatter.at(c, c) * Self::cost(mode).channel_spacing;
                    if c == L
                        && let Some(bound) = alpha_bound
                    {
                        apart = apart.min(bound);
                    }
                    lists.offer(
                        mode,
                        self.error(mode, spreads[c]) + apart,
                        Int::splat(self.simd, c as i16),
                    );
                }
            }
        });
    }

    /// At most the error of giving a channel only its least and greatest value. It is zero for a
    /// cut-out's alpha, whose variance says nothing of its error.
    #[inline(always)]
    fn error_at_extremes(&self, moments: &Moments<S, C>, c: usize) -> Real<S> {
        let [[low, high]] = Subsets::whole(self.simd).range(&self.pixels[c]);
        let (low, high) = (low.real(), high.real());
        let between = (low + high) * moments.sums[c] - moments.squares(c) - low * high * 16.0;
        between * (self.scales[c] * self.scales[c])
    }

    /// Lists the modes with `N` subsets, from the moments of all their shapes.
    #[inline(always)]
    pub fn list_all_shapes<const N: usize>(&self, lists: &mut Shortlists<S>) {
        vectorised!(self.simd, {
            let simd = self.simd;
            lists.clear(simd, N);
            // Values near zero keep the sums precise when the scales are not whole.
            let pixels: [[Real<S>; C]; 16] = each!(|i| each!(|c| (self.pixels[c][i]
                - self.pixels[c][5])
                .real()
                * self.scales[c]));
            let mut whole = Moments::empty(simd);
            for pixel in &pixels {
                whole.add_pixel(pixel);
            }
            let (mut parts, mut members) = ([Moments::empty(simd); 2], [0; 3]);
            for stop in tour::<N>() {
                let shares: [_; N] =
                    each!(|s| Real::splat(simd, SHARES[stop.members[s].count_ones() as usize]));
                let mut rest = whole;
                let mut spreads = [Spread { along: shares[0], off: shares[0] }; N];
                for s in 0..N - 1 {
                    for i in set_bits(stop.members[s] & !members[s]) {
                        parts[s].add_pixel(&pixels[i % 16]);
                    }
                    for i in set_bits(members[s] & !stop.members[s]) {
                        parts[s].remove_pixel(&pixels[i % 16]);
                    }
                    spreads[s] = parts[s].scatter(shares[s]).spread();
                    rest = rest.without(&parts[s]);
                }
                spreads[N - 1] = rest.scatter(shares[N - 1]).spread();
                members = stop.members;
                for &mode in Self::modes::<N>() {
                    if stop.shape < 1 << mode.shape_bits() {
                        lists.offer(
                            mode,
                            self.summed_error(mode, &spreads),
                            Int::splat(simd, stop.shape.into()),
                        );
                    }
                }
            }
        });
    }

    /// Lists the modes with two subsets, for just the shape that a quick look suggests.
    #[inline(always)]
    pub fn list_likely_shape(&self, lists: &mut Shortlists<S>) {
        vectorised!(self.simd, {
            let simd = self.simd;
            lists.clear(simd, 2);
            let whole = self.whole_moments();
            let shape = self.most_separating_shape(&whole);
            let numbers = shape.real().to_array();
            let members: [_; MAX_LANES] =
                each!(|lane| i32::from(shapes::<2>()[numbers[lane] as usize % 64].members[1]));
            let members = Int::load(simd, &members);
            let subsets = Subsets::from_bits([members ^ -1, members]);
            let counts = subsets.counts(simd);
            let second = Moments::of(self.pixels, &subsets, 1);
            let parts = [whole.without(&second), second];
            let spreads: [_; 2] =
                each!(|s| self.scatter(&parts[s], counts[s].dividing(1.0)).spread());
            for &mode in Self::modes::<2>() {
                lists.offer(mode, self.summed_error(mode, &spreads), shape);
            }
        });
    }

    /// The shape whose subsets' means lie furthest apart. Distance along the block's own line counts
    /// less, by the share `FLATTENING`, as one line already covers it.
    #[inline(always)]
    fn most_separating_shape(&self, whole: &Moments<S, C>) -> Int<S> {
        let simd = self.simd;
        let scatter = whole.scatter(Real::splat(simd, 1.0 / 16.0));
        let axis = scatter.axis(&[Real::splat(simd, 1.0); C]);
        let [axis, flattened]: [[_; C]; 2] =
            each!(|k| each!(|c| (axis[c] * [32000.0, 32000.0 * FLATTENING][k]).round()));
        // The largest gain at which no subset's sum, or its square, leaves 16 bits.
        let gain =
            (scatter.trace().at_least(1.0).sqrt().dividing(1000.0) - 0.5).at_least(1.0).round();
        let means: [_; C] = each!(|c| whole.sums[c].round() * gain);
        let deviations: [[Int<S>; C]; 16] = each!(|i| {
            let centred: [_; C] = each!(|c| self.pixels[c][i] * (gain << 4) - means[c]);
            let mut along = centred[0].mul_q15(axis[0]);
            for c in 1..C {
                along = along + centred[c].mul_q15(axis[c]);
            }
            each!(|c| centred[c] - along.mul_q15(flattened[c]))
        });

        let zero = Int::splat(simd, 0);
        let (mut sums, mut members, mut best, mut greatest) = ([zero; C], 0, zero, zero);
        for stop in tour::<2>() {
            for i in set_bits(stop.members[0] & !members) {
                sums = each!(|c| sums[c] + deviations[i % 16][c]);
            }
            for i in set_bits(members & !stop.members[0]) {
                sums = each!(|c| sums[c] - deviations[i % 16][c]);
            }
            members = stop.members[0];
            let mut separation = sums[0].mul_q15(sums[0]);
            for c in 1..C {
                separation = separation + sums[c].mul_q15(sums[c]);
            }
            let separation = separation.scale_q15(BALANCES[members.count_ones() as usize]);
            best = greatest.less(separation).select(Int::splat(simd, stop.shape.into()), best);
            greatest = greatest.max(separation);
        }
        best
    }

    #[inline(always)]
    fn modes<const N: usize>() -> &'static [Mode] {
        match (N, C) {
            (2, 3) => &[Mode::TwoFineIndices, Mode::TwoFineEnds],
            (2, _) => &[Mode::TwoWithAlpha],
            _ => &[Mode::ThreeFineIndices, Mode::ThreeCoarse],
        }
    }

    #[inline(always)]
    fn cost(mode: Mode) -> Cost {
        (if C == 3 { costs::OPAQUE } else { costs::TRANSLUCENT })[mode as usize]
    }

    #[inline(always)]
    fn whole_moments(&self) -> Moments<S, C> {
        Moments::of(self.pixels, &Subsets::whole(self.simd), 0)
    }

    #[inline(always)]
    fn scatter(&self, moments: &Moments<S, C>, share: Real<S>) -> Scatter<S, C> {
        moments.scatter(share).scaled(&self.scales)
    }

    #[inline(always)]
    fn error(&self, mode: Mode, spread: Spread<S>) -> Real<S> {
        let cost = Self::cost(mode);
        spread.off + spread.along * cost.spacing + cost.rounding
    }

    #[inline(always)]
    fn summed_error<const N: usize>(&self, mode: Mode, spreads: &[Spread<S>; N]) -> Real<S> {
        let mut sum = spreads[0];
        for spread in &spreads[1..] {
            sum = Spread { along: sum.along + spread.along, off: sum.off + spread.off };
        }
        self.error(mode, sum)
    }
}

const FLATTENING: f32 = 0.85;

/// One over a number of pixels.
const SHARES: [f32; 17] = {
    let (mut shares, mut count) = ([0.0; 17], 1);
    while count <= 16 {
        shares[count] = 1.0 / count as f32;
        count += 1;
    }
    shares
};

/// By a subset's size, what turns its squared sum into the variance between the two subsets.
const BALANCES: [i16; 17] = {
    let (mut balances, mut count) = ([0; 17], 3);
    while count <= 13 {
        balances[count] = (32767 * 3 * 13 / (count * (16 - count))) as i16;
        count += 1;
    }
    balances
};
