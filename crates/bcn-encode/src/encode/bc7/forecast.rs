//! Writes the predicted error of each block's candidates into the ledger.
//!
//! Every block gets a prediction for the modes with one subset, which takes only its moments.
//! Shapes cost more, so a block gets a search that is as thorough as its error so far deserves.

use std::ops::Range;

use lysa_lanes::{Int, Isa, MAX_LANES, Real, each, lane_count, vectorised};

use super::ledger::Ledger;
use super::members::Members;
use super::predict::Predictor;
use super::shortlists::Shortlists;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ShapeSearch {
    /// This many two-subset shapes, by how well they separate the pixels.
    Likely(usize),
    AllOfTwo,
    AllOfThree,
}

/// `L` is `C - 1`.
pub(super) fn predict_one_subset<S: Isa, const C: usize, const L: usize>(
    members: &Members<'_, S>,
    ledger: &mut Ledger,
) {
    let (simd, scales) = (members.simd, each!(|c| members.weights[c].sqrt()));
    vectorised!(simd, {
        let mut pixels = [[Int::splat(simd, 0); 16]; C];
        let mut lists = Shortlists::new(simd, members.tries);
        for (batch, numbers) in members.numbers.batches::<S>().enumerate() {
            members.tile.gather(simd, numbers, &mut pixels);
            Predictor { simd, pixels: &pixels, scales }.list_whole::<L>(&mut lists);
            let (first, mut least) = (batch * lane_count::<S>(), Real::splat(simd, f32::INFINITY));
            for place in lists.places(1) {
                lists.keys[place].store(&mut ledger.predicted[place * ledger.stride + first..]);
                least = least.min(lists.keys[place]);
            }
            least.store(&mut ledger.least_predicted[first..]);
        }
    });
}

/// Searches the blocks whose least predicted error so far lies in `errors`.
pub(super) fn predict_shapes<S: Isa, const C: usize>(
    members: &Members<'_, S>,
    search: ShapeSearch,
    errors: Range<f32>,
    ledger: &mut Ledger,
) {
    let (simd, scales) = (members.simd, each!(|c| members.weights[c].sqrt()));
    vectorised!(simd, {
        if errors.is_empty() {
            return;
        }
        let mut lists = Shortlists::new(simd, members.tries);
        let places = lists.places(if search == ShapeSearch::AllOfThree { 3 } else { 2 });
        if places.is_empty() {
            return;
        }
        queue_by_error(members, &errors, ledger);
        if ledger.queue.is_empty() {
            return;
        }
        let mut pixels = [[Int::splat(simd, 0); 16]; C];
        let mut room = None;
        for queued in ledger.queue.batches::<S>() {
            members.gather(queued, &mut pixels);
            let predictor = Predictor { simd, pixels: &pixels, scales };
            match search {
                ShapeSearch::Likely(count) => predictor.list_likely_shapes(count, &mut lists),
                ShapeSearch::AllOfTwo => predictor.list_all_shapes::<2>(&mut room, &mut lists),
                ShapeSearch::AllOfThree if const { C == 3 } => {
                    predictor.list_all_shapes::<3>(&mut room, &mut lists)
                }
                ShapeSearch::AllOfThree => unreachable!("three subsets cannot hold alpha"),
            }
            for place in places.clone() {
                let predicted = &mut ledger.predicted[place * ledger.stride..][..ledger.stride];
                let least = &mut ledger.least_predicted[..ledger.stride];
                scatter(lists.keys[place], queued, predicted, least);
            }
        }
    });
}

#[inline(always)]
fn queue_by_error<S: Isa>(members: &Members<'_, S>, errors: &Range<f32>, ledger: &mut Ledger) {
    let simd = members.simd;
    let (low, high) = (Real::splat(simd, errors.start), Real::splat(simd, errors.end));
    let (least, _) = ledger.least_predicted.as_chunks::<MAX_LANES>();
    ledger.queue.fill::<S>(
        members.numbers.len(),
        #[inline(always)]
        |group, lane| {
            let least = Real::load(simd, &least[group][lane..]);
            low.not_above_bits(least) & !high.not_above_bits(least)
        },
    );
}

/// Hands each lane's key back to the block that it came from.
#[inline(always)]
fn scatter<S: Isa>(keys: Real<S>, queued: &[u16], predicted: &mut [f32], least: &mut [f32]) {
    let keys = keys.to_array();
    for lane in 0..lane_count::<S>() {
        let (block, key) = (usize::from(queued[lane]), keys[lane]);
        least[block] = if key < least[block] { key } else { least[block] };
        predicted[block] = key;
    }
}
