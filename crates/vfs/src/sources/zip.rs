//! Zip archives, read as leniently as `unzip` reads them.

mod directory;
mod entry;
mod method;
mod source;

pub use entry::ZipEntry;
pub use source::ZipSource;
