//! The whole model as plain structs, and poses of it.

mod clip;
mod image;
mod material;
mod mesh;
mod node;
mod open;
mod pose;
mod values;

pub use clip::*;
pub use image::*;
pub use material::*;
pub use mesh::*;
pub use node::*;
pub use open::*;
pub use pose::*;
pub use values::{LYSA_NONE, LysaMatrix};
