//! BC7, by prediction in place of trying every mode. `search.rs` has the stages.

mod all_shapes;
mod candidate;
mod costs;
mod flat;
mod forecast;
mod ledger;
mod likely_shapes;
mod members;
mod modes;
mod plan;
mod predict;
mod search;
mod shapes;
mod shortlists;
mod sort;
mod trials;

pub use plan::{Bc7Effort, Plan, Round, Thresholds};
pub(super) use shapes::TWO_SUBSETS;
pub(super) use sort::{Scratch, encode};
