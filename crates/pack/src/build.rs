//! Collecting files and writing them as a pack.

mod builder;
mod format;
mod input;
mod output;
mod plan;
mod report;
mod rpack;
#[cfg(feature = "zip")]
mod zip;

pub use builder::{PackBuilder, pack_dir};
pub use format::Format;
pub use report::{PackedFile, Progress, Report};
