//! The problem under every format: fit a line segment to each subset of a block's pixels, round its
//! ends to a grid, and give each pixel the index of a position on it.

mod endpoints;
mod grid;
mod indices;

use super::isa::Isa;
use super::lanes::{Int, Real};
use super::moments::Moments;
use super::subsets::Subsets;
use super::tile::Channel;
pub(super) use grid::{Arithmetic, Grid, Parity};

/// How far, in positions, the pixels' range is first taken to stop short of each end of the line.
pub(super) type Inset = [f32; 2];

/// How hard to look for a good line.
#[derive(Clone, Copy)]
pub(super) struct Depth {
    /// The first guesses. There is at least one.
    pub starts: &'static [Inset],
    /// How often the best guess gets new endpoints from its own indices.
    pub refits: usize,
    /// How often it then has the codes around its endpoints tried one by one.
    pub polishes: usize,
    /// How many steps that goes in each direction.
    pub reach: i16,
    /// Whether to save the time of choosing the indices again, for the rounded endpoints.
    pub keeps_guess: bool,
    /// A lesser search to run as well, whose local optimum this one might otherwise pass by.
    pub includes: Option<&'static Depth>,
}

impl Depth {
    pub const fn new(starts: &'static [Inset]) -> Self {
        Self { starts, refits: 0, polishes: 0, reach: 0, keeps_guess: false, includes: None }
    }

    pub const fn keeping_guess(self) -> Self {
        Self { keeps_guess: true, ..self }
    }

    pub const fn refitted(self, refits: usize) -> Self {
        Self { refits, ..self }
    }

    pub const fn including(self, lesser: &'static Self) -> Self {
        Self { includes: Some(lesser), ..self }
    }

    pub const fn polished(self, polishes: usize, reach: i16) -> Self {
        Self { polishes, reach, ..self }
    }
}

/// By subset, end and channel.
type Codes<S, const N: usize, const C: usize> = [[[Int<S>; C]; 2]; N];

/// The lines of `N` subsets in `C` channels.
#[derive(Clone, Copy)]
pub(super) struct Lines<S: Isa, const N: usize, const C: usize> {
    pub codes: Codes<S, N, C>,
    /// Each pixel's position, counted from the first endpoint.
    pub indices: Channel<S>,
    /// Each subset's weighted squared error.
    pub errors: [Real<S>; N],
}

impl<S: Isa, const N: usize, const C: usize> Lines<S, N, C> {
    #[inline(always)]
    fn blank(simd: S) -> Self {
        let zero = Int::splat(simd, 0);
        Self {
            codes: [[[zero; C]; 2]; N],
            indices: [zero; 16],
            errors: [Real::splat(simd, 0.0); N],
        }
    }

    #[inline(always)]
    pub fn error(&self) -> Real<S> {
        let mut error = self.errors[0];
        for s in 1..N {
            error = error + self.errors[s];
        }
        error
    }
}

/// A batch of blocks to fit lines to.
pub(super) struct Problem<'a, S: Isa, const N: usize, const C: usize> {
    pub simd: S,
    pub pixels: &'a [Channel<S>; C],
    pub subsets: &'a Subsets<S, N>,
    pub weights: [Real<S>; C],
    pub grid: &'a Grid,
}

/// What every guess needs to know of the pixels.
struct Survey<'a, S: Isa, const N: usize, const C: usize> {
    counts: [Real<S>; N],
    /// One over the count.
    shares: [Real<S>; N],
    sums: [[Real<S>; C]; N],
    /// Each pixel's place along its subset's axis, in 64ths.
    places: &'a Channel<S>,
    ranges: [[Int<S>; 2]; N],
}

impl<S: Isa, const N: usize, const C: usize> Problem<'_, S, N, C> {
    /// Finds the lines. Their errors are left out where neither the search nor the caller needs them.
    #[inline(always)]
    pub fn solve(&self, depth: &Depth, errors_wanted: bool) -> Lines<S, N, C> {
        let mut places = [Int::splat(self.simd, 0); 16];
        let survey = self.survey(&mut places);
        let mut best = Lines::blank(self.simd);
        self.guess_indices(&survey, depth.starts[0], &mut best.indices);
        self.round_endpoints(&survey, &mut best);
        if !depth.keeps_guess {
            self.project_indices(&mut best);
        }
        let searching = depth.starts.len() > 1 || depth.refits > 0 || depth.polishes > 0;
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
            let fits = depth.starts.len() + depth.refits;
            for attempt in 1..fits + depth.polishes {
                match depth.starts.get(attempt) {
                    Some(&start) => self.guess_indices(survey, start, &mut trial.indices),
                    None => trial.indices = best.indices,
                }
                let polishing = attempt >= fits;
                if polishing {
                    self.search_endpoints(survey, depth.reach, &mut trial);
                } else {
                    self.round_endpoints(survey, &mut trial);
                }
                self.project_indices(&mut trial);
                if polishing {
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
            let moments = Moments::of_each(pixels, subsets);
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
