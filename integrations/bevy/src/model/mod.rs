//! `.assets` as the same assets, labels and components that Bevy makes of a glTF.
//!
//! Where Bevy's loader departs from glTF's specification, as in the colour of lights, this follows
//! Bevy: a scene must look the same whether or not it is cooked.

mod clips;
mod cubic_weights;
mod error;
mod fittings;
mod loader;
mod materials;
mod meshes;
mod named;
mod nodes;
mod options;
mod scene;
mod shared_images;
mod textures;
mod tree;
mod vertices;

pub use error::ModelError;
pub use loader::{COOKED_EXTENSION, ModelLoader, SOURCE_EXTENSIONS};
