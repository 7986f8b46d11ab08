//! One-call loaders for game assets, with a Cargo feature for each kind and none on by default.

#[cfg(feature = "aseprite")]
pub mod aseprite;
#[cfg(any(feature = "atlas", feature = "aseprite", feature = "links"))]
pub mod atlas;
pub mod audio;
#[cfg(any(feature = "bundle", feature = "links"))]
pub mod bundle;
#[cfg(any(feature = "emitter", feature = "links"))]
pub mod emitter;
pub mod fbx;
#[cfg(any(feature = "font", feature = "msdf", feature = "links"))]
pub mod font;
#[cfg(any(feature = "gltf", feature = "links"))]
pub mod gltf;
pub mod image;
#[cfg(feature = "json")]
pub mod json;
#[cfg(feature = "links")]
pub mod links;
#[cfg(feature = "manager")]
pub mod manager;
#[cfg(feature = "scene")]
pub mod scene;
pub mod shader;
#[cfg(feature = "skap")]
pub mod skap;
pub mod text;
pub mod texture;
#[cfg(feature = "tiled")]
pub mod tiled;
#[cfg(feature = "tracker")]
pub mod tracker;

#[cfg(any(feature = "atlas", feature = "tiled"))]
mod entries;
mod error;
mod file;
mod geometry;
#[cfg(any(feature = "aseprite", feature = "ktx2", feature = "tiled"))]
mod inflate;
#[cfg_attr(
    not(feature = "links"),
    allow(dead_code, reason = "each loader uses only its own kinds")
)]
mod link;
#[cfg(any(feature = "bundle", feature = "tiled"))]
mod xml;

pub use error::{Error, ErrorKind, Result};
pub use file::{load_bytes, load_with};
pub use geometry::Rect;
#[doc(no_inline)]
pub use lysa_vfs::{AssetPath, AssetPathBuf, Bytes, Vfs};
