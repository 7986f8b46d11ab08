//! The block encoders. Each vector lane holds another block, so scalar logic runs 8 to 32 wide.
//!
//! A block's bytes depend on that block alone: a lane never sees its neighbours, and work is only
//! skipped where every lane would ignore its result. That makes the output the same for any vector
//! width, tiling and number of threads.

#![expect(
    clippy::needless_range_loop,
    reason = "kernels index several small arrays with one counter"
)]
#![allow(missing_docs, reason = "only the tuning benchmark sees the efforts")]

#[macro_use]
mod macros;

mod bc1_to_bc5;
mod bc6h;
mod bc7;
mod bits;
mod channel_block;
mod colour_block;
mod effort;
mod encoder;
mod hdr_encoder;
mod line;
mod moments;
mod rdo;
mod settings;
mod strips;
mod subsets;
mod tile;
mod worker;

pub use encoder::{ENCODER_VERSION, Encoder, encode_into, encode_rdo_into};
pub use hdr_encoder::{HdrEncoder, encode_hdr_into};
pub use rdo::{Compressor, MILD_RDO_LAMBDA, Protection, rdo_window_rows};

/// What `cargo xtask bench tune` varies. It may change in any release.
#[cfg(feature = "tuning")]
pub mod tuning {
    pub use super::bc7::{Bc7Effort, Plan, Round, Thresholds};
    pub use super::channel_block::ChannelEffort;
    pub use super::colour_block::ColourEffort;
    pub use super::effort::Effort;
    pub use super::line::{Depth, Inset};
}
