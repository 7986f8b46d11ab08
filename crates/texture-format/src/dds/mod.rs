//! DirectDraw Surface files, with and without the DX10 header.
//!
//! The `ddsfile` crate is not used: it needs `std`, refuses headers that viewers take, and drops the
//! fields whose flags a writer forgot.

mod header;
mod pixel_format;
mod read;
#[cfg(feature = "std")]
mod write;

pub(crate) use read::read;
#[cfg(feature = "std")]
pub(crate) use write::write;
