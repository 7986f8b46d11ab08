//! The `.rpack` in its three forms, behind one source.

mod contents;
mod outline;
mod plain;
mod source;

pub use contents::{ArchiveEntry, PackKind};
pub use source::PackSource;
