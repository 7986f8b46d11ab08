//! Checked views over a file's bytes, as Lysa sees them.
//!
//! Each record has one `read` function that checks it and builds its view. `parse` runs them all
//! once, which is why the iterators, running them again, cannot fail.

#![deny(clippy::arithmetic_side_effects)]

mod clip;
pub(crate) mod header;
mod image;
pub(crate) mod material;
pub(crate) mod mesh;
mod node;
mod pack;
pub(crate) mod records;
pub(crate) mod sections;
pub(crate) mod tail;

pub use clip::{Clip, Track};
pub use image::{ContentHash, Image, Level};
pub use mesh::{Mesh, Surface};
pub use node::Node;
pub use pack::AssetsPack;
