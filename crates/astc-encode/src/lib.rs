#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod block;
mod decode;
#[cfg(feature = "encode")]
mod encode;
mod error;
mod format;

pub use block::Block;
pub use decode::decode_into;
#[cfg(feature = "tuning")]
#[doc(hidden)]
pub use encode::tuning;
#[cfg(feature = "encode")]
pub use encode::{Encoder, encode_into};
pub use error::Error;
pub use lysa_texture_format::{ColorSpace, Quality};
