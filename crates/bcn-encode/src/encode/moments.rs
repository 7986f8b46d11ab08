//! Sums and sums of products, from which the best line through some pixels and its error follow.

use super::isa::Isa;
use super::lanes::{Int, Pair, Real};
use super::subsets::Subsets;
use super::tile::Channel;

/// A symmetric matrix. Only `[a][b]` with `a <= b` is kept up to date.
type Triangle<S, const C: usize> = [[Real<S>; C]; C];

/// The moments of a set of pixels with `C` channels. Whole pixel values make them exact.
#[derive(Clone, Copy)]
pub(super) struct Moments<S: Isa, const C: usize> {
    pub sums: [Real<S>; C],
    products: Triangle<S, C>,
}

/// The sums of products of deviations from the mean.
#[derive(Clone, Copy)]
pub(super) struct Scatter<S: Isa, const C: usize>(Triangle<S, C>);

/// A set's squared deviations, split into the part along its best line and the part off it.
#[derive(Clone, Copy)]
pub(super) struct Spread<S: Isa> {
    pub along: Real<S>,
    pub off: Real<S>,
}

#[inline(always)]
pub(super) fn dot<S: Isa, const C: usize>(a: &[Real<S>; C], b: &[Real<S>; C]) -> Real<S> {
    let mut sum = a[0] * b[0];
    for c in 1..C {
        sum = sum + a[c] * b[c];
    }
    sum
}

impl<S: Isa, const C: usize> Moments<S, C> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        let zero = Real::splat(simd, 0.0);
        Self { sums: [zero; C], products: [[zero; C]; C] }
    }

    /// The moments of one subset of `pixels`.
    #[inline(always)]
    pub fn of<const N: usize>(
        pixels: &[Channel<S>; C],
        subsets: &Subsets<S, N>,
        subset: usize,
    ) -> Self {
        let simd = pixels[0][0].simd();
        let mut moments = Self::empty(simd);
        let pairs: [[Pair<S>; 8]; C] = each!(|c| {
            let mut sum = Int::splat(simd, 0);
            let pairs = each!(|i| {
                let [a, b] = each!(|j| subsets.keep(subset, 2 * i + j, pixels[c][2 * i + j]));
                sum = sum + a + b;
                a.pair(b)
            });
            moments.sums[c] = sum.unsigned_real();
            pairs
        });
        for a in 0..C {
            for b in a..C {
                moments.products[a][b] = Pair::dot(&pairs[a], &pairs[b]);
            }
        }
        moments
    }

    #[inline(always)]
    pub fn squares(&self, channel: usize) -> Real<S> {
        self.products[channel][channel]
    }

    #[inline(always)]
    pub fn add_pixel(&mut self, pixel: &[Real<S>; C]) {
        for a in 0..C {
            self.sums[a] = self.sums[a] + pixel[a];
            for b in a..C {
                self.products[a][b] = self.products[a][b] + pixel[a] * pixel[b];
            }
        }
    }

    #[inline(always)]
    pub fn remove_pixel(&mut self, pixel: &[Real<S>; C]) {
        for a in 0..C {
            self.sums[a] = self.sums[a] - pixel[a];
            for b in a..C {
                self.products[a][b] = self.products[a][b] - pixel[a] * pixel[b];
            }
        }
    }

    #[inline(always)]
    pub fn without(&self, part: &Self) -> Self {
        Self {
            sums: each!(|c| self.sums[c] - part.sums[c]),
            products: each!(|a| each!(|b| self.products[a][b] - part.products[a][b])),
        }
    }

    /// `share` is one over the number of pixels.
    #[inline(always)]
    pub fn scatter(&self, share: Real<S>) -> Scatter<S, C> {
        Scatter(each!(|a| {
            let mean = self.sums[a] * share;
            each!(|b| self.products[a][b] - mean * self.sums[b])
        }))
    }
}

impl<S: Isa, const C: usize> Scatter<S, C> {
    #[inline(always)]
    pub fn at(&self, a: usize, b: usize) -> Real<S> {
        self.0[a.min(b)][a.max(b)]
    }

    /// The scatter of the pixels with each channel multiplied by its scale.
    #[inline(always)]
    pub fn scaled(&self, scales: &[f32; C]) -> Self {
        Self(each!(|a| each!(|b| self.0[a][b] * (scales[a] * scales[b]))))
    }

    /// The scatter of all channels but one.
    #[inline(always)]
    pub fn without_channel<const L: usize>(&self, channel: usize) -> Scatter<S, L> {
        let kept: [usize; L] = each!(|c| c + usize::from(c >= channel));
        Scatter(each!(|a| each!(|b| self.at(kept[a], kept[b]))))
    }

    #[inline(always)]
    pub fn trace(&self) -> Real<S> {
        let mut trace = self.0[0][0];
        for c in 1..C {
            trace = trace + self.0[c][c];
        }
        trace
    }

    /// Needs no eigenvector: the 2x2 principal minors sum to about `along * off`.
    #[inline(always)]
    pub fn spread(&self) -> Spread<S> {
        let m = &self.0;
        let (mut trace, mut minors) = (m[0][0] + m[1][1], m[0][0] * m[1][1] - m[0][1] * m[0][1]);
        for b in 2..C {
            minors = minors + trace * m[b][b];
            trace = trace + m[b][b];
            for a in 0..b {
                minors = minors - m[a][b] * m[a][b];
            }
        }
        let inverse = trace.at_least(0.25).dividing(1.0);
        let first_guess = minors * inverse;
        let off = first_guess * (first_guess * inverse * 1.5 + 1.0);
        Spread { along: trace - off, off }
    }

    /// A unit vector that orders the pixels along their best line, or zero for a single colour.
    /// The row of the widest channel is close enough: iterating on it gains under 0.01 dB.
    #[inline(always)]
    pub fn axis(&self, weights: &[Real<S>; C]) -> [Real<S>; C] {
        let diagonal: [_; C] = each!(|c| self.0[c][c] * weights[c]);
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
