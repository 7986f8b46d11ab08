//! The stages of the search for each block's mode.
//!
//! A *candidate* is a mode with one variant: a shape, or the channel that is split off. Predicting
//! a candidate's error from moments costs far less than encoding it, so many are predicted and few
//! are encoded. Each later stage spends time only on the blocks that still have much to gain.

use lysa_lanes::Isa;

use super::forecast::{ShapeSearch, predict_one_subset, predict_shapes};
use super::ledger::Ledger;
use super::members::Members;
use super::plan::{Plan, Round, Thresholds};
use super::trials::{Stage, Trials};

/// Encodes `members`, which have `C` channels that matter, into their `blocks`. `L` is `C - 1`.
pub(super) fn search<S: Isa, const C: usize, const L: usize>(
    members: &Members<'_, S>,
    plan: &Plan,
    ledger: &mut Ledger,
    blocks: &mut [[u8; 16]],
) {
    if members.numbers.is_empty() {
        return;
    }
    let fits_again = plan.smooth.is_some() || !plan.finals.is_empty();
    ledger.reset(members.numbers.len(), members.tries.iter().sum(), fits_again);

    // 1. Predict the modes with one subset.
    predict_one_subset::<S, C, L>(members, ledger);

    // 2. Where those leave much error, predict the modes with more.
    for (search, errors) in shape_searches(&plan.thresholds) {
        predict_shapes::<S, C>(members, search, errors, ledger);
    }

    let errors_wanted = plan.runners_up.is_some() || fits_again;
    let mut encode = |stage, round: &Round| {
        Trials::<S, C, L> { members, stage, round, errors_wanted }.run(ledger, blocks);
    };

    // 3. Encode each block's favourite, which turns one prediction into a measured error.
    encode(Stage::Favourites, &Round { factor: 1.0, gain: 0.0, depth: plan.first });

    // 4. Encode the candidates that are predicted to beat that error.
    if let Some(round) = &plan.runners_up {
        encode(Stage::RunnersUp, round);
    }

    // 5. Where little error is left, it is mostly rounding. Mode 6 can often avoid that, with a line
    //    that overshoots the pixels so that its positions fall on their very values.
    if let Some(round) = &plan.smooth {
        encode(Stage::Smooth, round);
    }

    // 6. Fit the winner and its close rivals again, more deeply.
    for round in plan.finals {
        encode(Stage::Finals, round);
    }
}

/// Each search, with the errors of the blocks that get it.
fn shape_searches(thresholds: &Thresholds) -> [(ShapeSearch, std::ops::Range<f32>); 4] {
    let Thresholds { likely_shape, few_shapes, few_count, two_subsets, three_subsets } =
        *thresholds;
    [
        (ShapeSearch::Likely(1), likely_shape..few_shapes),
        (ShapeSearch::Likely(few_count), few_shapes..two_subsets),
        (ShapeSearch::AllOfTwo, two_subsets..f32::MAX),
        (ShapeSearch::AllOfThree, three_subsets..f32::MAX),
    ]
}
