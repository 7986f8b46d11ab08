//! The encoder. Each vector lane holds another block, and `search.rs` has the stages.
//!
//! Lanes share only a *structure*: the number of subsets and of planes. The grid of weights, the
//! numbers of levels and the kind of endpoints are data in each lane, so that a few queues serve
//! hundreds of layouts. A block's bytes depend on that block alone.

#![expect(
    clippy::needless_range_loop,
    reason = "kernels index several small arrays with one counter"
)]
#![allow(missing_docs, reason = "only the tuning benchmark sees the efforts")]

mod batch;
mod effort;
mod encoder;
mod endpoints;
mod fit;
mod forecast;
mod grid;
mod layouts;
mod ledger;
mod levels;
mod lines;
mod model;
mod pack;
mod packing;
mod patterns;
mod polish;
mod search;
mod separate;
mod tables;
mod tile;
mod trials;

/// What `cargo xtask bench tune` varies. It may change in any release.
#[cfg(feature = "tuning")]
pub mod tuning {
    pub use super::effort::{Breadth, Depth, Effort, Round};
    pub use super::model::Model;
}

pub use encoder::{Encoder, encode_into};
