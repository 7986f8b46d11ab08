//! The built-in sources.

mod active;
mod archive;
mod dir;
mod memory;
mod pack;
mod scan;
mod sub;
mod tree;
#[cfg(feature = "zip")]
mod zip;

pub use active::ActiveSource;
pub use archive::ArchiveSource;
pub use dir::{DirSource, SkipReason};
pub use memory::MemorySource;
pub use pack::{ArchiveEntry, PackKind, PackSource};
pub use scan::{Child, Listing, Scan, Skipped};
pub use sub::SubSource;
pub use tree::DirectoryTree;
#[cfg(feature = "zip")]
pub use zip::{ZipEntry, ZipSource};
