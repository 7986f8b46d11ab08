//! Builds, verifies and extracts the packs that [`lysa_vfs`] mounts, from a tool or a build script.
//!
//! | To | Use |
//! |---|---|
//! | pack a folder | [`pack_dir`] |
//! | pack any mix of folders, files and bytes | [`PackBuilder`] |
//! | choose the files of a folder that ship | [`Filter`] |
//! | list, verify or extract a pack | [`Archive`] |
//! | update a pack from a patch | `patch` |
//! | read or make a list for `rpack_builder` | [`list`] |
//! | write any file without ever leaving half of it | [`Replacement`] |
//!
//! Files are streamed, and the same files always give the same bytes. The default feature `zip`
//! adds zip archives. The feature `compress` adds writing compressed packs, and patches.
//!
//! ```
//! use lysa_pack::PackBuilder;
//!
//! let folder = tempfile::tempdir()?;
//! let pack = folder.path().join("game.rpack");
//! PackBuilder::new().add_bytes("text/end.txt", "The end").write(&pack)?;
//! assert_eq!(lysa_vfs::Vfs::mount([pack])?.read("text/end.txt")?, "The end");
//! # Ok::<(), std::io::Error>(())
//! ```

#![forbid(unsafe_code)]

mod archive;
mod build;
mod error;
mod extract;
pub mod list;
#[cfg(feature = "compress")]
pub mod patch;
mod select;

pub use archive::{Archive, ArchiveKind, Verification};
#[cfg(feature = "compress")]
pub use build::{COMPRESSION_VERSION, FrameCache};
pub use build::{Format, PackBuilder, PackedFile, Progress, Report, pack_dir};
pub use error::{Error, Fault, Result};
pub use extract::{ExtractOptions, Extraction, extract_files};
pub use lysa_replace::{Replacement, replace_file};
pub use lysa_vfs::ArchiveEntry;
pub use select::{Filter, LeftOut, Omission, Pattern, PatternError, Reason, Selected, marks};
