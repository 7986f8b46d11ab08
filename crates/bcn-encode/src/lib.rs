//! Pixels to mips, BCn blocks and KTX2 or DDS files, and back.
//!
//! Images are RGBA8 with straight alpha, or RGB floats for BC6H, top row first. Every result is the
//! same on every CPU and for any number of threads.
//!
//! | Step | Start at | Feature |
//! |---|---|---|
//! | Mips and resizing | [`MipChain`], [`Filter`]; [`Resizer`] for a band at a time | always there |
//! | Encoding | `Encoder`, `encode_into`; for BC6H `HdrEncoder`, `encode_hdr_into` | `encode` (default); `threads` adds rayon |
//! | Blocks that compress better | `Encoder::rdo`, `encode_rdo_into` | `encode` |
//! | Decoding | `Decoder`, `decode_into`; for BC6H `HdrDecoder` | `decode` (default) |
//! | KTX2 and DDS | `Texture` | `containers` (default); `zstd` reads supercompressed KTX2 |
//! | Measuring the error | [`psnr`] | always there |
//!
//! ```
//! use bcn_encode::{Alpha, ColorSpace, Content, Encoder, Filter, Format, MipChain, Quality, Texture};
//!
//! let rgba = [200, 100, 50, 255].repeat(64 * 64);
//! let mut chain = MipChain::new();
//! let encoder = Encoder::new(Format::Bc7, Quality::Balanced);
//! let mut levels = Vec::new();
//! for level in chain.build(Filter::new(Content::Color, Alpha::Blend), &rgba, 64, 64)? {
//!     levels.push(encoder.encode(level.rgba, level.width, level.height)?);
//! }
//! let mut file = Vec::new();
//! Texture::new(Format::Bc7, ColorSpace::Srgb, 64, 64, levels)?.write_ktx2(&mut file)?;
//!
//! assert_eq!(Texture::parse(&file)?.decode_level(6)?, [200, 100, 50, 255]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
mod texture;

#[cfg(feature = "decode")]
pub use decode::{Decoder, HdrDecoder, decode_into};
#[cfg(feature = "tuning")]
#[doc(hidden)]
pub use encode::tuning;
#[cfg(feature = "encode")]
pub use encode::{Compressor, MILD_RDO_LAMBDA, Protection, encode_rdo_into, rdo_window_rows};
#[cfg(feature = "encode")]
pub use encode::{ENCODER_VERSION, Encoder, HdrEncoder, encode_hdr_into, encode_into};
pub use error::Error;
pub use filter::{Alpha, Content, Filter, Level, MipChain, Resizer, transparency};
pub use format::Format;
pub use lysa_texture_format::{ColorSpace, Quality, TextureFormat};
pub use psnr::{Channels, SquaredError, psnr};
#[cfg(feature = "containers")]
pub use texture::Texture;
