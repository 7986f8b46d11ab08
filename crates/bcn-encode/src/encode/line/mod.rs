//! The problem under every format: fit a line segment to each subset of a block's pixels, round its
//! ends to a grid, and give each pixel the index of a position on it.

mod depth;
mod endpoints;
mod grid;
mod indices;
mod problem;
mod solve;

pub use depth::{Depth, Inset};
pub(super) use grid::{Arithmetic, Grid, Parity};
pub(super) use problem::{Lines, Problem};
