//! The `.rpack` in its three forms, behind one source.

mod contents;
#[cfg(feature = "zstd")]
mod crew;
#[cfg(feature = "zstd")]
mod framed;
#[cfg(feature = "zstd")]
mod later;
mod outline;
mod plain;
mod source;

pub use contents::{ArchiveEntry, PackKind};
pub use source::PackSource;
