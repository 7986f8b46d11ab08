//! Keeping transparent images free of fringes, and cut-outs from dissolving.
//!
//! [`MipChain`](crate::MipChain) does all of this. These are its steps, for a caller that makes
//! mips a band of rows at a time.

mod bleed;
mod coverage;

pub use bleed::bleed;
pub(super) use bleed::bleed_bands;
#[cfg(feature = "threads")]
pub use bleed::bleed_in_parallel;
pub use coverage::{AlphaCounts, Coverage, Cut, Edge, harden};
