//! Zstandard without a filter, through whichever decoder the features choose.

#[cfg(feature = "encode")]
mod compress;
mod decompress;
#[cfg(feature = "fast")]
mod fast;
#[cfg(any(feature = "encode", not(feature = "fast")))]
pub(crate) mod small;
#[cfg(feature = "std")]
mod stream;

#[cfg(feature = "encode")]
pub use compress::compress;
#[cfg(feature = "encode")]
pub(crate) use compress::{LEVEL, compress_at};
#[cfg(feature = "encode")]
pub(crate) use decompress::FRAME_WINDOW;
pub use decompress::{Decompressor, max_content_len};
#[cfg(feature = "std")]
pub use stream::Stream;
