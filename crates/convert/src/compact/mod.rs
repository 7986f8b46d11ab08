//! Makes geometry and keys quick to draw and small to download, within [`Bounds`](crate::Bounds).
//!
//! Numbers stay `f32`, so a reader needs no decoder. They are rounded to multiples of a power of two,
//! which zeroes their low bytes, and a framed pack stores each byte of a number in a stream of its own.

mod grid;
mod keys;
mod motion;
mod order;
mod reach;
mod scene;
mod seams;
mod vertices;

pub(crate) use scene::compact;
