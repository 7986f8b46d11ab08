//! Tellusim asset bundles: a `*.asset` folder or a zip with `object.asset` or `material.asset`, in
//! XML or JSON, and the files that those name.

mod flags;
mod folder;
mod load;
mod material;
pub(crate) mod meta;

pub use flags::{MeshFlag, MeshFlags};
#[cfg(feature = "links")]
pub(crate) use folder::{Folder, MATERIAL_FILE, OBJECT_FILE};
pub use load::{Bundle, BundleOptions, Mesh, ObjectAsset};
pub use material::{Material, MaterialAsset, MaterialTexture, TextureKey, Uniform};
