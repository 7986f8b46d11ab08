//! From an `.assets` file back to glTF, so that an artist can open what shipped.

mod buffer;
mod clips;
mod document;
mod error;
mod fittings;
mod images;
mod json;
mod materials;
mod meshes;
mod nodes;
mod placement;

pub use document::{Export, export};
pub use error::ExportError;
