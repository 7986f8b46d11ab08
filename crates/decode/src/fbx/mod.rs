//! FBX models with their materials, skeleton and clips.
//!
//! The `fbx` feature compiles ufbx, which is C. Without it the types remain, and [`Model::load`]
//! fails with [`FeatureOff`](crate::ErrorKind::FeatureOff).
//!
//! A model comes out in glTF's conventions: metres, right-handed with y up, triangles, texture
//! coordinates from the top left, and matrices as columns.

#[cfg(feature = "fbx")]
mod mesh;
mod model;
#[cfg(feature = "fbx")]
mod numbers;
#[cfg_attr(not(feature = "fbx"), path = "feature_off.rs")]
mod read;

pub use model::{
    Clip, FbxOptions, Joint, Material, Matrix, Mesh, Model, Node, Primitive, Texture, Track,
};
#[cfg(feature = "links")]
pub(crate) use read::links;
