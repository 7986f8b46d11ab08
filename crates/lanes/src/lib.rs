#![doc = include_str!("../README.md")]
#![expect(missing_docs, reason = "most operations are named as they are on plain numbers")]

#[macro_use]
mod macros;

mod isa;
mod numbers;
mod queue;

pub use fearless_simd::{Level, prelude};
pub use isa::{Isa, Kernel, dispatch};
#[doc(hidden)]
pub use macros::{inlined_array, outlined};
pub use numbers::{HalfSum, Int, MAX_LANES, Mask, Pair, Real, lane_count};
pub use queue::{Queue, set_bits};
