//! Pixels to BCn blocks.

#[cfg(feature = "containers")]
mod container;
#[cfg(feature = "decode")]
mod decode;
#[cfg(feature = "encode")]
mod encode;
mod error;
mod filter;
mod format;
mod pixels;
mod psnr;
pub mod srgb;

#[cfg(feature = "containers")]
pub use container::{ColorSpace, Texture};
#[cfg(feature = "decode")]
pub use decode::{Decoder, decode_into};
#[cfg(feature = "encode")]
pub use encode::{ENCODER_VERSION, Encoder, encode_into};
pub use error::Error;
pub use filter::{Alpha, Content, Filter, Level, MipChain};
pub use format::{Format, Quality};
pub use psnr::{Channels, psnr};
