//! The pack of later Lysa releases, in which a file may be one Zstandard frame.
//!
//! It has the magic number and version of the plain pack but longer records, so [`Pack`](crate::Pack)
//! refuses it with [`LaterEntryFormat`](crate::ParseError::LaterEntryFormat). The layout is inferred
//! from Lysa's API pages, and has not been tried with the engine.
//!
//! ```
//! # #[cfg(feature = "encode")] {
//! use lysa_rpack::later::{self, Directory};
//!
//! let pack = later::to_vec(&[("lib/main.lua", "print(1)\n".repeat(50))])?;
//! let directory = Directory::parse(&pack)?;
//! let entry = directory.find("lib/main.lua").ok_or("no such file")?;
//! let stored = &pack[entry.offset as usize..][..entry.stored_size as usize];
//! assert_eq!(entry.decode(stored)?.len(), 450);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod directory;
mod entry;
mod error;
#[cfg(feature = "std")]
mod write;

pub use directory::Directory;
pub use entry::Entry;
pub use error::{Error, MAX_COMPRESSED_FILE_LEN};
#[cfg(feature = "std")]
pub use write::Writer;
#[cfg(feature = "encode")]
pub use write::to_vec;
