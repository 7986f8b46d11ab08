//! An image a band of rows at a time, while the band is in the CPU's cache.
//!
//! A thread decodes a band, passes the decoder on, and then bakes, resamples and encodes the band at
//! levels 0 and 1. So decoding overlaps the rest even within one image. Where a filter looks across
//! a band's edge, the band takes the rows beyond it too, and the bytes are those that the whole
//! image would give.
//!
//! Level 2, a sixteenth of the pixels, is held whole to make the levels below it. A cut-out's
//! coverage can only be set on a whole level, so it holds level 1 as well. `feed.rs` says which
//! images hold level 0.

mod bands;
mod feed;
mod levels;
mod make;
mod strip;
mod top;

pub(crate) use bands::Job;
pub(crate) use levels::Pass;
pub(crate) use make::{Held, make};
pub(crate) use strip::StripPool;
