//! Sprite atlases from TexturePacker, Free Texture Packer and Aseprite JSON.
//!
//! Frames may be an object or a list, rotated or trimmed, on one page or on several.

mod animation;
mod frame;
#[cfg(any(feature = "atlas", feature = "links"))]
mod number;
mod pages;
#[cfg(any(feature = "atlas", feature = "links"))]
#[cfg_attr(not(feature = "atlas"), allow(dead_code, reason = "only its links are used"))]
pub(crate) mod sheet;
mod sprite;

pub use animation::{Animation, Direction, Tag};
pub use frame::{Frame, Slice, SliceKey};
pub use pages::{Atlas, Page};
pub use sprite::Sprite;
