//! Textures ready to upload: decoded images, or the blocks and mips of a KTX2 or DDS file.
//!
//! The `ktx2` feature reads KTX2 and DDS, and `texture` reads PNG and JPEG as well.

#[cfg(feature = "ktx2")]
mod container;
mod load;
mod options;
mod premultiply;
mod stored;

pub use lysa_texture_format::{Block, Shape, TextureFormat};
pub use options::TextureOptions;
pub use stored::{Level, Texture};
