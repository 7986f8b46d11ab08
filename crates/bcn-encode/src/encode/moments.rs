//! The moments of the subsets of 4x4 blocks, from exact sums of pairs of pixels.

use lysa_lanes::{HalfSum, Int, Isa, Moments, each};

use super::subsets::Subsets;
use super::tile::Channel;

/// The moments of one subset of `pixels`.
#[inline(always)]
pub(super) fn moments_of<S: Isa, const C: usize, const N: usize>(
    pixels: &[Channel<S>; C],
    subsets: &Subsets<S, N>,
    subset: usize,
) -> Moments<S, C> {
    let mut sums = [Int::splat(pixels[0][0].simd(), 0); C];
    let first = half_products::<S, C, N, 0>(pixels, subsets, subset, &mut sums);
    let second = half_products::<S, C, N, 1>(pixels, subsets, subset, &mut sums);
    let products = each!(|a| each!(|b| HalfSum::join([first[a][b], second[a][b]])));
    Moments::new(each!(|c| sums[c].unsigned_real()), &products)
}

/// The moments of every subset. The first is what the others leave, which needs no masks.
#[inline(always)]
pub(super) fn moments_of_each<S: Isa, const C: usize, const N: usize>(
    pixels: &[Channel<S>; C],
    subsets: &Subsets<S, N>,
) -> [Moments<S, C>; N] {
    let mut all = [moments_of(pixels, &Subsets::whole(pixels[0][0].simd()), 0); N];
    for s in 1..N {
        all[s] = moments_of(pixels, subsets, s);
        all[0] = all[0].without(&all[s]);
    }
    all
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
