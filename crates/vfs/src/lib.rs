//! One layered, read-only file system for a game's loose files, packs, zips and embedded data, so
//! that loading code does not change between development and shipping.
//!
//! A [`Vfs`] is a stack of [`Source`]s. The earlier layer wins, directories merge, and a file hides
//! whatever lower layers hold beneath its name. A layer can also
//! [delete](AssetPath::deletion_marker) from those below. Names follow the same rules ([`AssetPath`]) in
//! every source and on every system. Reads take `&self`, wait for no lock and return shared [`Bytes`].
//!
//! ```
//! use lysa_vfs::{DirSource, MemorySource, Vfs};
//!
//! let embedded = MemorySource::from_files([("text/end.txt", "The end")])?;
//! let vfs = Vfs::builder()
//!     .layer("loose", DirSource::optional("assets"))
//!     .layer("embedded", embedded)
//!     .build();
//!
//! assert_eq!(vfs.read("app://text/end.txt")?, "The end");
//! assert_eq!(vfs.origin("text/end.txt")?.layer, "embedded");
//! let error = vfs.read("Text/End.txt").unwrap_err();
//! assert_eq!(error.suggestion(), Some("text/end.txt"));
//! # Ok::<(), lysa_vfs::Error>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `mmap` (default) | `PackSource::map` and `ZipSource::map` |
//! | `zip` (default) | `ZipSource` |
//! | `zip-bzip2`, `zip-lzma`, `zip-ppmd` | Zip entries in those methods, and in XZ with LZMA |
//! | `zstd` (default) | Framed packs, packs with Lysa's Zstandard record, and Zstandard in zips |
//! | `fast-zstd` | The same with a faster, larger decoder |
//!
//! On `wasm32-unknown-unknown`, which has no files, use [`MemorySource`] and `from_bytes`.

mod checksum;
pub mod conformance;
mod error;
mod layers;
mod memory_limits;
mod mount;
pub mod names;
mod observer;
mod path;
#[cfg(any(feature = "zip", feature = "zstd"))]
mod sequential;
mod source;
mod sources;
mod storage;
mod stream;
pub mod text;
mod vfs;

pub use bytes::Bytes;
pub use error::{Error, ErrorKind, NotLoaded, Result};
pub use lysa_stamp::FileStamp;
pub use mount::{AppConfig, open_source, source_from_bytes};
pub use path::{AssetPath, AssetPathBuf, MAX_ZIP_LEVELS, PathError, PathFault};
pub use source::{Kind, Source, Stat};
pub use sources::*;
pub use stream::Stream;
pub use vfs::{Entry, Origin, Vfs, VfsBuilder};
