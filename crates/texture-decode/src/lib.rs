#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod decoder;
mod error;
mod floats;
mod level;

pub use decoder::Decoder;
pub use error::Error;
pub use level::{level_floats, level_rgba8};
