//! One-call loaders for game assets, with a Cargo feature for each kind and none on by default.
//!
//! The value types [`image::Image`], [`texture::Texture`], [`audio::Sound`], [`audio::Music`] and
//! [`shader::Shader`] exist without any feature, so that code can hold them with no decoder linked.

pub mod audio;
mod error;
pub mod image;
#[cfg(feature = "ktx2")]
mod inflate;
pub mod shader;
pub mod texture;

pub use bytes::Bytes;
pub use error::{Error, ErrorKind, Result};
