//! Pixels to BCn blocks.

mod error;
mod format;

pub use error::Error;
pub use format::{Format, Quality};
