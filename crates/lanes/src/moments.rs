//! Sums and sums of products, from which the best line through some pixels and its error follow.
//!
//! Moments add and subtract, so a subset's come from the whole block's less the other subsets'. About
//! the mean they are a scatter matrix, whose greatest eigenvalue is the spread along the best line,
//! and whose other eigenvalues sum to the error that no line can remove. Both are estimated from the
//! trace and the 2x2 minors, with no iteration.

use crate::isa::Isa;
use crate::numbers::Real;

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
pub struct Moments<S: Isa, const C: usize, const H: usize = 2> {
    pub sums: [Real<S, H>; C],
    products: Triangle<S, H>,
}

/// The sums of products of deviations from the mean.
#[derive(Clone, Copy)]
pub struct Scatter<S: Isa, const C: usize, const H: usize = 2>(Triangle<S, H>);

/// A set's squared deviations, split into the part along its best line and the part off it.
#[derive(Clone, Copy)]
pub struct Spread<S: Isa, const H: usize = 2> {
    pub along: Real<S, H>,
    pub off: Real<S, H>,
}

#[inline(always)]
pub fn dot<S: Isa, const C: usize, const H: usize>(
    a: &[Real<S, H>; C],
    b: &[Real<S, H>; C],
) -> Real<S, H> {
    let mut sum = a[0] * b[0];
    for c in 1..C {
        sum = sum + a[c] * b[c];
    }
    sum
}

impl<S: Isa, const C: usize, const H: usize> Moments<S, C, H> {
    /// Reads `products[a][b]` only where `a <= b`.
    #[inline(always)]
    pub fn new(sums: [Real<S, H>; C], products: &[[Real<S, H>; C]; C]) -> Self {
        Self { sums, products: triangle!(sums[0].simd(), C, |a, b| products[a][b]) }
    }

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

    /// Like [`scaled`](Self::scaled), with other scales in each lane.
    #[inline(always)]
    pub fn scaled_by(&self, scales: &[Real<S, H>; C]) -> Self {
        Self(triangle!(self.0[0].simd(), C, |a, b| self.at(a, b) * (scales[a] * scales[b])))
    }

    /// What is left across `axis`, a unit vector near the best line.
    #[inline(always)]
    pub fn across(&self, axis: &[Real<S, H>; C]) -> Self {
        let image: [_; C] = each!(|a| dot(axis, &each!(|b| self.at(a, b))));
        let inverse = dot(axis, &image).at_least(1e-6).dividing(1.0);
        Self(triangle!(axis[0].simd(), C, |a, b| self.at(a, b) - image[a] * image[b] * inverse))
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
