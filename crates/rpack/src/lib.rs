//! Reads and writes `.rpack`, the flat resource archive of the Lysa engine.
//!
//! | Feature | Adds |
//! |---|---|
//! | none | [`Pack`], a checked view of a pack in memory, at any alignment and without allocating |
//! | `alloc` | `Index`, an owned directory with lookup in constant time |
//! | `std` (default) | `Writer` and `to_vec`; `Index::read`, which leaves the data in the file |
//! | `zstd` | `framed`, our compressed pack, and `later`, the compressed pack of later Lysa releases. Needs no `std` |
//! | `fast-zstd` | A Zstandard decoder about three times as fast and four times as large |
//! | `encode` | `framed::to_vec` and `later::to_vec`, which compress |
//!
//! Paths are reported as they are stored. Other tools can store `../x`, so never join one to a
//! folder unchecked. `lysa-vfs` mounts packs and `lysa-pack` builds and extracts them safely.
//!
//! ```
//! use lysa_rpack::{Layout, Pack};
//!
//! let bytes = lysa_rpack::to_vec(&[("lib/main.lua", "print(1)")], Layout::Checked)?;
//! let pack = Pack::parse(&bytes)?;
//! assert_eq!(pack.get("lib/main.lua"), Some(&b"print(1)"[..]));
//! assert!(pack.contains_prefix("lib/"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod error;
mod extents;
#[cfg(feature = "zstd")]
pub mod framed;
#[cfg(feature = "alloc")]
mod index;
#[cfg(feature = "zstd")]
pub mod later;
mod pack;
#[doc(hidden)]
pub mod raw;
mod scan;
#[cfg(feature = "std")]
mod seekable;
#[cfg(feature = "std")]
mod verify;
#[cfg(feature = "std")]
mod write;

pub use error::ParseError;
#[cfg(feature = "alloc")]
pub use index::Index;
pub use pack::{Entry, Pack};
pub use raw::{FRAMED_MAGIC, MAGIC, MAX_PATH_LEN};
pub use scan::Summary;
#[cfg(feature = "std")]
pub use verify::{Damage, verify};
#[cfg(feature = "std")]
pub use write::{Layout, Writer, to_vec};
