//! Collecting files and writing them as a pack.

mod builder;
#[cfg(feature = "compress")]
mod cache;
mod format;
#[cfg(feature = "compress")]
mod framed;
mod input;
#[cfg(feature = "compress")]
mod lysa_zstd;
mod output;
mod plan;
mod report;
mod rpack;
mod twins;
#[cfg(feature = "zip")]
mod zip;

pub use builder::{PackBuilder, pack_dir};
#[cfg(feature = "compress")]
pub use cache::{COMPRESSION_VERSION, FrameCache};
pub use format::Format;
pub use report::{PackedFile, Progress, Report};
