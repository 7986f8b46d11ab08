//! Aseprite's own `.aseprite` and `.ase` files, flattened into an atlas.

mod blend;
mod compose;
mod document;
mod layer;
mod sprite;

pub use blend::BlendMode;
pub use layer::{Layer, LayerKind};
pub use sprite::{Aseprite, AsepriteOptions};
