//! The stages of the search for each block's layout.
//!
//! A *candidate* is a layout with a variant: a pattern of subsets, or the channel of a second plane.
//! Predicting a candidate's error costs far less than encoding it, so hundreds are predicted and few
//! are encoded. Each later stage spends time only on the blocks that still have much to gain.

use lysa_lanes::Isa;

use super::effort::{Effort, Round};
use super::forecast::forecast;
use super::ledger::Ledger;
use super::tables::Tables;
use super::tile::Members;
use super::trials::{Stage, Trials};

/// Encodes `members`, which have `C` channels that matter, into their `blocks`.
pub(super) fn search<S: Isa, const C: usize>(
    simd: S,
    tables: &Tables,
    effort: &Effort,
    members: Members<'_>,
    ledger: &mut Ledger,
    blocks: &mut [[u8; 16]],
) {
    if members.numbers.is_empty() {
        return;
    }
    let members = &members;
    ledger.reset(members.numbers.len(), effort.breadths.each_ref().map(|breadth| breadth.places()));

    // 1. Predict each structure, for the blocks that the simpler ones leave with much error.
    forecast::<S, C, 1, 1>(simd, tables, effort, members, ledger);
    forecast::<S, C, 1, 2>(simd, tables, effort, members, ledger);
    forecast::<S, C, 2, 1>(simd, tables, effort, members, ledger);
    forecast::<S, C, 3, 1>(simd, tables, effort, members, ledger);

    let mut encode = |stage, round: &Round| {
        let trials = Trials { simd, tables, members, stage, round };
        for _ in 0..round.passes {
            trials.run::<C, 1, 1>(ledger, blocks);
            trials.run::<C, 1, 2>(ledger, blocks);
            trials.run::<C, 2, 1>(ledger, blocks);
            trials.run::<C, 3, 1>(ledger, blocks);
        }
    };

    // 2. Encode each block's favourite, which turns one prediction into a measured error.
    encode(Stage::Favourites, &Round { passes: 1, factor: 1.0, gain: 0.0, depth: effort.first });

    // 3. Encode the candidates that are predicted to come near that error, the best first.
    encode(Stage::RunnersUp, &effort.runners_up);

    // 4. Fit the winner and its close rivals again, more deeply.
    encode(Stage::Finals, &effort.finals);
}
