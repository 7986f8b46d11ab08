//! Unsigned BC6H. `search.rs` has the stages.
//!
//! The format interpolates the bit patterns of half floats, which are nearly logarithms, so the
//! error that is minimised is between those patterns: a relative error, at any brightness.

mod batch;
mod effort;
mod fit;
mod modes;
mod pack;
mod regression;
mod search;
mod shapes;
mod source;

pub(super) use effort::HdrEffort;
pub(super) use search::{BLOCK_BYTES, Rows};
pub(super) use source::HdrImage;
