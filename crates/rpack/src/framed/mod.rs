//! The framed pack: compressed, checked on every read, and with equal data stored once.
//!
//! A [`Directory`] at the front lists the frames, and for each file the pieces of frames that it is
//! made of. A [`Reader`] decodes them from any [`Storage`]. A [`Plan`] says which frames of a new
//! pack an old one lacks.
//!
//! ```
//! # #[cfg(feature = "encode")] {
//! use lysa_rpack::framed::{self, Directory, Reader};
//!
//! let pack = framed::to_vec(&[("lib/main.lua", "print(1)")])?;
//! let directory = Directory::parse(&pack)?;
//! let file = directory.find("lib/main.lua").ok_or("no such file")?;
//! assert_eq!(Reader::new().read(&pack[..], file)?, b"print(1)");
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod directory;
mod error;
mod frame;
mod header;
mod listing;
mod plan;
mod reader;
#[cfg(feature = "std")]
mod write;

pub use directory::{Directory, File, Share};
pub use error::{Error, Limit};
pub use frame::{Frame, Piece};
pub use header::{HEADER_LEN, Header};
pub use plan::{Plan, Step};
pub use reader::{Damage, Reader, Storage};
#[cfg(feature = "encode")]
pub use write::to_vec;
#[cfg(feature = "std")]
pub use write::{Contents, Writer};

pub use crate::raw::FRAMED_MAGIC as MAGIC;
