//! The built-in sources.

mod active;
mod dir;
mod memory;
mod pack;
mod sub;
mod tree;
#[cfg(feature = "zip")]
mod zip;

pub use active::ActiveSource;
pub use dir::{DirSource, Scan, SkipReason, Skipped};
pub use memory::MemorySource;
pub use pack::PackSource;
pub use sub::SubSource;
pub use tree::DirectoryTree;
#[cfg(feature = "zip")]
pub use zip::{ZipEntry, ZipSource};
