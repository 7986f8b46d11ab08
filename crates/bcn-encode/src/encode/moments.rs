//! Sums and sums of products, from which the best line through some pixels and its error follow.
//!
//! Moments add and subtract, so a subset's come from the whole block's less the other subsets'. About
//! the mean they are a scatter matrix, whose greatest eigenvalue is the spread along the best line,
//! and whose other eigenvalues sum to the error that no line can remove. Both are estimated from the
//! trace and the 2x2 minors, with no iteration.

use lysa_lanes::{HalfSum, Int, Isa, Real, each};

use super::subsets::Subsets;
use super::tile::Channel;

/// A symmetric matrix of up to four rows, by column of its upper half. Unused entries are zero.
type Triangle<S, const H: usize> = [Real<S, H>; 10];

/// The place in a [`Triangle`] of row `a` and column `b`, where `a <= b`.
#[inline(always)]
const fn place(a: usize, b: usize) -> usize {
    b * (b + 1) / 2 + a
}

/// Builds a [`Triangle`] of `$size` rows from a function of the row and column.
macro_rules! triangle {
    ($simd:expr, $size:expr, |$a:ident, $b:ident| $entry:expr) => {
        each!(|at| {
            let $b = usize::from(at >= 1) + usize::from(at >= 3) + usize::from(at >= 6);
            let $a = at - place(0, $b);
            if $b < $size { $entry } else { Real::splat($simd, 0.0) }
        })
    };
}

/// The moments of a set of pixels with `C` channels. Whole pixel values make them exact.
#[derive(Clone, Copy)]
pub(super) struct Moments<S: Isa, const C: usize, const H: usize = 2> {
    pub sums: [Real<S, H>; C],
    products: Triangle<S, H>,
}

/// The sums of products of deviations from the mean.
#[derive(Clone, Copy)]
pub(super) struct Scatter<S: Isa, const C: usize, const H: usize = 2>(Triangle<S, H>);

/// A set's squared deviations, split into the part along its best line and the part off it.
#[derive(Clone, Copy)]
pub(super) struct Spread<S: Isa, const H: usize = 2> {
    pub along: Real<S, H>,
    pub off: Real<S, H>,
}

#[inline(always)]
pub(super) fn dot<S: Isa, const C: usize, const H: usize>(
    a: &[Real<S, H>; C],
    b: &[Real<S, H>; C],
) -> Real<S, H> {
    let mut sum = a[0] * b[0];
    for c in 1..C {
        sum = sum + a[c] * b[c];
    }
    sum
}

/// The sums of products for half of the batch, which is as much as the registers hold. Every other
/// pixel is added to `sums` on the way.
#[inline(always)]
fn half_products<S: Isa, const C: usize, const N: usize, const HALF: usize>(
    pixels: &[Channel<S>; C],
    subsets: &Subsets<S, N>,
    subset: usize,
    sums: &mut [Int<S>; C],
) -> [[HalfSum<S>; C]; C] {
    let mut products = [[HalfSum::zero(pixels[0][0].simd()); C]; C];
    for_pixels!(i step 2, {
        let pairs: [_; C] = each!(|c| {
            let both: [_; 2] = each!(|j| subsets.keep(subset, i + j, pixels[c][i + j]));
            sums[c] = sums[c] + both[HALF];
            both[0].pair(both[1])
        });
        for a in 0..C {
            for b in 0..C {
                if a <= b {
                    products[a][b].add_products(HALF, pairs[a], pairs[b]);
                }
            }
        }
    });
    products
}

impl<S: Isa, const C: usize> Moments<S, C> {
    /// The moments of one subset of `pixels`.
    #[inline(always)]
    pub fn of<const N: usize>(
        pixels: &[Channel<S>; C],
        subsets: &Subsets<S, N>,
        subset: usize,
    ) -> Self {
        let simd = pixels[0][0].simd();
        let mut sums = [Int::splat(simd, 0); C];
        let first = half_products::<S, C, N, 0>(pixels, subsets, subset, &mut sums);
        let second = half_products::<S, C, N, 1>(pixels, subsets, subset, &mut sums);
        Self {
            sums: each!(|c| sums[c].unsigned_real()),
            products: triangle!(simd, C, |a, b| HalfSum::join([first[a][b], second[a][b]])),
        }
    }

    /// The moments of every subset. The first is what the others leave, which needs no masks.
    #[inline(always)]
    pub fn of_each<const N: usize>(pixels: &[Channel<S>; C], subsets: &Subsets<S, N>) -> [Self; N] {
        let mut all = [Self::of(pixels, &Subsets::whole(pixels[0][0].simd()), 0); N];
        for s in 1..N {
            all[s] = Self::of(pixels, subsets, s);
            all[0] = all[0].without(&all[s]);
        }
        all
    }
}

impl<S: Isa, const C: usize, const H: usize> Moments<S, C, H> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        let zero = Real::splat(simd, 0.0);
        Self { sums: [zero; C], products: [zero; 10] }
    }

    #[inline(always)]
    pub fn squares(&self, channel: usize) -> Real<S, H> {
        self.products[place(channel, channel)]
    }

    #[inline(always)]
    pub fn of_pixel(pixel: [Real<S, H>; C]) -> Self {
        Self { sums: pixel, products: triangle!(pixel[0].simd(), C, |a, b| pixel[a] * pixel[b]) }
    }

    #[inline(always)]
    pub fn with(&self, part: &Self) -> Self {
        Self {
            sums: each!(|c| self.sums[c] + part.sums[c]),
            products: triangle!(self.sums[0].simd(), C, |a, b| self.products[place(a, b)]
                + part.products[place(a, b)]),
        }
    }

    #[inline(always)]
    pub fn without(&self, part: &Self) -> Self {
        Self {
            sums: each!(|c| self.sums[c] - part.sums[c]),
            products: triangle!(self.sums[0].simd(), C, |a, b| self.products[place(a, b)]
                - part.products[place(a, b)]),
        }
    }

    /// `share` is one over the number of pixels.
    #[inline(always)]
    pub fn scatter(&self, share: Real<S, H>) -> Scatter<S, C, H> {
        let means: [_; C] = each!(|c| self.sums[c] * share);
        Scatter(
            triangle!(share.simd(), C, |a, b| self.products[place(a, b)] - means[a] * self.sums[b])
        )
    }
}

impl<S: Isa, const H: usize> Spread<S, H> {
    /// Needs no eigenvector, as the minors sum to about `along * off`.
    #[inline(always)]
    pub fn of([trace, minors]: [Real<S, H>; 2]) -> Self {
        let inverse = trace.at_least(0.25).dividing(1.0);
        let first_guess = minors * inverse;
        let off = first_guess * (first_guess * inverse * 1.5 + 1.0);
        Self { along: trace - off, off }
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { along: self.along + other.along, off: self.off + other.off }
    }
}

impl<S: Isa, const C: usize, const H: usize> Scatter<S, C, H> {
    #[inline(always)]
    pub fn at(&self, a: usize, b: usize) -> Real<S, H> {
        self.0[place(a.min(b), a.max(b))]
    }

    /// The scatter of the pixels with each channel multiplied by its scale.
    #[inline(always)]
    pub fn scaled(&self, scales: &[f32; C]) -> Self {
        Self(triangle!(self.0[0].simd(), C, |a, b| self.at(a, b) * (scales[a] * scales[b])))
    }

    /// The scatter of all channels but one.
    #[inline(always)]
    pub fn without_channel<const L: usize>(&self, channel: usize) -> Scatter<S, L, H> {
        let kept: [usize; L] = each!(|c| c + usize::from(c >= channel));
        Scatter(triangle!(self.0[0].simd(), L, |a, b| self.at(kept[a], kept[b])))
    }

    #[inline(always)]
    pub fn trace(&self) -> Real<S, H> {
        let mut trace = self.at(0, 0);
        for c in 1..C {
            trace = trace + self.at(c, c);
        }
        trace
    }

    #[inline(always)]
    pub fn spread(&self) -> Spread<S, H> {
        Spread::of(self.trace_and_minors())
    }

    /// The second is the sum of the 2x2 principal minors.
    #[inline(always)]
    pub fn trace_and_minors(&self) -> [Real<S, H>; 2] {
        let (mut trace, mut minors) = (
            self.at(0, 0) + self.at(1, 1),
            self.at(0, 0) * self.at(1, 1) - self.at(0, 1) * self.at(0, 1),
        );
        for b in 2..C {
            minors = minors + trace * self.at(b, b);
            trace = trace + self.at(b, b);
            for a in 0..C {
                if a < b {
                    minors = minors - self.at(a, b) * self.at(a, b);
                }
            }
        }
        [trace, minors]
    }

    /// A unit vector that orders the pixels along their best line, or zero for a single colour.
    /// The row of the widest channel is close enough: iterating on it gains under 0.01 dB.
    #[inline(always)]
    pub fn axis(&self, weights: &[Real<S, H>; C]) -> [Real<S, H>; C] {
        let diagonal: [_; C] = each!(|c| self.at(c, c) * weights[c]);
        let mut widest = diagonal[0];
        let mut axis: [_; C] = each!(|c| self.at(0, c));
        for a in 1..C {
            axis = each!(|c| widest.if_less(diagonal[a], self.at(a, c), axis[c]));
            widest = widest.max(diagonal[a]);
        }
        axis = each!(|c| axis[c] * weights[c]);
        let inverse_length = dot(&axis, &axis).at_least(1e-9).sqrt().dividing(1.0);
        each!(|c| axis[c] * inverse_length)
    }
}
