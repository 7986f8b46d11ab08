//! Textures ready to upload: decoded images, or the blocks and mips of a KTX2 or DDS file.
//!
//! The `ktx2` feature reads KTX2 and DDS, and `texture` reads PNG and JPEG as well. `hdr` adds
//! Radiance, and `cooked` the decoders that flipping or premultiplying a cooked image needs.

#[cfg(feature = "ktx2")]
mod container;
#[cfg(feature = "ktx2")]
mod cooked;
mod flip;
mod load;
mod options;
mod premultiply;
#[cfg(feature = "hdr")]
mod radiance;
mod stored;
#[cfg(feature = "ktx2")]
mod unpack;

pub use lysa_texture_format::{Block, Shape, TextureFormat};
pub use options::TextureOptions;
pub use stored::{Level, Texture};
