//! Image files to straight RGBA8, told apart by content.
//!
//! PNG and JPEG are always read; the features `webp`, `tga`, `bmp`, `gif`, `basis` and `textures` add
//! more. Stored values come out as they are, with no gamma, colour profile or rotation applied. A file
//! that lacks pixels is an error in every format. So is one that makes a decoder panic, unless panics
//! abort. A fault that changes no pixel is only a [`Flaw`].
//!
//! [`decode`] gives a whole image. [`Reader`] gives the size first, then rows as they are needed.
//! With the features `hdr` and `exr`, `decode_hdr` gives Radiance and OpenEXR files as floats.
//!
//! ```
//! # let mut file = Vec::new();
//! # png::Encoder::new(&mut file, 1, 2).write_header()?.write_image_data(&[10, 20])?;
//! let mut reader = lysa_pixels::Reader::new(&file)?;
//! assert_eq!((reader.info().width, reader.info().height), (1, 2));
//! let mut row = [0; 4];
//! reader.read_rows(&mut row)?;
//! assert_eq!(row, [10, 10, 10, 255]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "basis")]
mod basis;
mod error;
mod flaw;
#[cfg(feature = "hdr")]
mod hdr;
#[cfg(any(feature = "bmp", feature = "gif", feature = "hdr", feature = "tga", feature = "webp"))]
mod image_error;
mod info;
mod jpeg;
mod kind;
#[cfg(any(feature = "bmp", feature = "gif", feature = "tga", feature = "webp"))]
mod other;
mod png;
mod png_chunks;
mod reader;
mod rows;
#[cfg(feature = "textures")]
mod texture;

pub use error::{Error, MAX_SIDE};
pub use flaw::Flaw;
#[cfg(feature = "hdr")]
pub use hdr::{HdrImage, HdrReader, MAX_HDR_PIXELS, decode_hdr};
pub use info::Info;
pub use kind::Kind;
pub use reader::{Image, Reader, decode};
