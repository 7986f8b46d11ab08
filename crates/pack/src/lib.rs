//! Builds, verifies and extracts packs, and replaces files safely.

mod error;
pub mod list;
mod replace;
mod size;

pub use error::{Error, Result};
pub use replace::{Replacement, replace_file};
pub use size::ByteSize;
