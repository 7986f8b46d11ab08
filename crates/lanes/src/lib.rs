#![doc = include_str!("../README.md")]
#![expect(missing_docs, reason = "most operations are named as they are on plain numbers")]
#![expect(clippy::needless_range_loop, reason = "only constant bounds keep arrays in registers")]

#[macro_use]
mod macros;

mod isa;
mod moments;
mod numbers;
mod prefetch;
mod queue;
mod wide;

pub use fearless_simd::{Level, prelude};
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
pub use isa::runnable_levels;
pub use isa::{Isa, Kernel, dispatch};
#[doc(hidden)]
pub use macros::{inlined_array, outlined};
pub use moments::{Moments, Scatter, Spread, dot};
pub use numbers::{HalfSum, Int, MAX_LANES, Mask, Pair, Real, lane_count};
pub use prefetch::prefetch;
pub use queue::{Queue, set_bits};
pub use wide::{Factor, Place, WideSum, gather_records};
