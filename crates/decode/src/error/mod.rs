//! The one error type of every loader.

mod help;
mod report;

pub(crate) use help::*;
pub use report::{Error, ErrorKind, Result};
