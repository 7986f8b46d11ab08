//! Blocks back to pixels.

mod bytes;
mod floats;
mod rows;

pub use bytes::{Decoder, decode_into};
pub use floats::HdrDecoder;
