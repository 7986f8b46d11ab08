//! From the JSON model to the plain scene.

mod clips;
mod finite;
mod fittings;
mod materials;
mod meshes;
mod needs;
mod nodes;
mod primitive;
mod scene;
mod skins;
mod subset;
mod textures;
mod topology;
mod tree;
mod used;
mod vertices;

pub use scene::{check, import, needed_links};
