//! Fits the lines by alternating between indices and endpoints.
//!
//! The pixels are ordered along an axis from their moments, and indices are spread evenly over that
//! range. Least squares gives the endpoints for those indices, and projection on the rounded line
//! gives the final ones. Alternating further gains little, as it stays in the same optimum. So a
//! deeper search starts again from other spreads, keeps each subset's best, and last tries the codes
//! around its endpoints by decoding them.

use lysa_lanes::{Int, Isa, Real, each, vectorised};

use super::depth::Depth;
use super::problem::{Lines, Problem, Survey};
use crate::encode::moments::moments_of_each;
use crate::encode::tile::Channel;

impl<S: Isa, const N: usize, const C: usize> Problem<'_, S, N, C> {
    /// Finds the lines. Their errors are left out where neither the search nor the caller needs them.
    #[inline(always)]
    pub fn solve(&self, depth: &Depth, errors_wanted: bool) -> Lines<S, N, C> {
        let mut places = [Int::splat(self.simd, 0); 16];
        let survey = self.survey(&mut places);
        let mut best = Lines::blank(self.simd);
        self.guess_indices(&survey, depth.starts[0], self.grid.least_spacing, &mut best.indices);
        self.round_endpoints(&survey, &mut best);
        if !depth.keeps_guess {
            self.project_indices(&mut best);
        }
        let searching = depth.guesses() > 1 || depth.refits > 0 || depth.polishes > 0;
        if searching || errors_wanted {
            self.measure(&mut best);
        }
        if searching {
            if let Some(lesser) = depth.includes {
                let mut lines = best;
                self.search(&survey, lesser, &mut lines);
                self.search(&survey, depth, &mut best);
                self.keep_better(&lines, &mut best);
            } else {
                self.search(&survey, depth, &mut best);
            }
        }
        best
    }

    #[inline(always)]
    fn search(&self, survey: &Survey<S, N, C>, depth: &Depth, best: &mut Lines<S, N, C>) {
        vectorised!(self.simd, {
            let mut trial = Lines::blank(self.simd);
            let fits = depth.guesses() + depth.refits;
            for attempt in 1..fits + depth.polishes {
                let guess = match depth.starts.get(attempt) {
                    Some(&start) => Some((start, self.grid.least_spacing)),
                    None => {
                        depth.spacings.get(attempt - depth.starts.len()).map(|&s| ([0.0; 2], s))
                    }
                };
                match guess {
                    Some((inset, spacing)) => {
                        self.guess_indices(survey, inset, spacing, &mut trial.indices)
                    }
                    None => trial.indices = best.indices,
                }
                let polishing = attempt >= fits;
                if polishing {
                    self.search_endpoints(survey, depth.reach, &mut trial);
                } else {
                    self.round_endpoints(survey, &mut trial);
                }
                self.project_indices(&mut trial);
                if polishing || !depth.spacings.is_empty() {
                    self.nudge_indices(&mut trial);
                }
                self.measure(&mut trial);
                self.keep_better(&trial, best);
            }
        });
    }

    #[inline(always)]
    fn keep_better(&self, trial: &Lines<S, N, C>, best: &mut Lines<S, N, C>) {
        let better: [_; N] = each!(|s| trial.errors[s].less(best.errors[s]));
        for s in 0..N {
            best.errors[s] = best.errors[s].min(trial.errors[s]);
            best.codes[s] = each!(|end| each!(
                |c| better[s].select(trial.codes[s][end][c], best.codes[s][end][c])
            ));
        }
        for_pixels!(i, {
            let tried: [_; N] = each!(|s| better[s].select(trial.indices[i], best.indices[i]));
            best.indices[i] = self.subsets.pick(i, &tried);
        });
    }

    #[inline(always)]
    fn survey<'a>(&self, places: &'a mut Channel<S>) -> Survey<'a, S, N, C> {
        let Self { simd, pixels, subsets, .. } = *self;
        let counts = subsets.counts(simd);
        let shares: [_; N] = each!(|s| counts[s].at_least(1.0).dividing(1.0));
        let mut sums = [[Real::splat(simd, 0.0); C]; N];
        let mut axes = [[Int::splat(simd, 64); N]; C];
        if C == 1 {
            let totals = subsets.sum(
                simd,
                #[inline(always)]
                |i| [pixels[0][i]],
            );
            sums = each!(|s| [totals[s][0].unsigned_real(); C]);
        } else {
            let moments = moments_of_each(pixels, subsets);
            for s in 0..N {
                sums[s] = moments[s].sums;
                let axis = moments[s].scatter(shares[s]).axis(&self.weights);
                for c in 0..C {
                    axes[c][s] = (axis[c] * 64.0).round();
                }
            }
        }
        let ranges = subsets.range(
            simd,
            #[inline(always)]
            |i| {
                let mut place = pixels[0][i] * subsets.pick(i, &axes[0]);
                for c in 1..C {
                    place = place + pixels[c][i] * subsets.pick(i, &axes[c]);
                }
                places[i] = place;
                place
            },
        );
        Survey { counts, shares, sums, places, ranges }
    }
}
