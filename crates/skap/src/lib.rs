//! The `.skap` asset pack: images and sounds stored already decoded, with models, shaders and music beside them.
//!
//! This is an independent implementation of the format of the Sparky game, whose reader opens what we write.
//!
//! | Layer | Feature | Job |
//! |---|---|---|
//! | [`Pack`] | | A checked view of a pack in memory; no copy and no allocation |
//! | `Index` | `alloc` | Each asset once, looked up by name |
//! | `Reader` | `std` (default) | The index at once and blobs on request, from a seekable stream |
//! | `Writer` | `std` (default) | Writes a pack one asset at a time |
//! | `BuildVersion::current` | `clock` | The stamp for a pack that is built now |
//!
//! ```
//! use std::io::Cursor;
//! use skap::{Info, Kind, Pack, WriteOptions, Writer};
//!
//! let names = [(Kind::Image, "assets/dot.png"), (Kind::Shader, "assets/flat.frag")];
//! let options = WriteOptions::new("202405201829".parse()?);
//! let mut writer = Writer::new(Cursor::new(Vec::new()), names, &options)?;
//! writer.write_image("assets/dot.png", 1, 1, &[255, 0, 0, 255])?;
//! writer.write_bytes("assets/flat.frag", b"void main() {}")?;
//! let bytes = writer.finish()?.into_inner();
//!
//! let pack = Pack::parse(&bytes)?;
//! let dot = pack.find(Kind::Image, "assets/dot.png").ok_or("no such image")?;
//! assert!(matches!(dot.info, Info::Image(image) if image.width == 1));
//! assert_eq!(pack.blob(&dot)?, [255, 0, 0, 255]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod build_version;
mod entry;
mod error;
mod image;
#[cfg(feature = "alloc")]
mod index;
mod pack;
#[doc(hidden)]
pub mod raw;
#[cfg(feature = "std")]
mod reader;
mod scan;
#[cfg(feature = "std")]
mod slots;
mod sound;
#[cfg(feature = "std")]
mod writer;

pub use build_version::{BuildVersion, BuildVersionError};
pub use entry::{Entry, Info, Kind};
pub use error::{Error, ErrorKind};
pub use image::{ImageInfo, PixelFormat};
#[cfg(feature = "alloc")]
pub use index::Index;
pub use pack::Pack;
pub use raw::MAGIC;
#[cfg(feature = "std")]
pub use reader::{ReadError, Reader};
pub use sound::{SampleFormat, SoundInfo};
#[cfg(feature = "std")]
pub use writer::{WriteError, WriteOptions, Writer, check_name};
