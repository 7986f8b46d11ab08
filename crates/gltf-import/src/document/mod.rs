//! From a file's bytes to its JSON model, with every reference in range.

mod attributes;
mod container;
pub(crate) mod extensions;
mod extras;
mod fields;
mod lists;
mod literals;
mod material_extensions;
mod model;
mod pattern;
mod repair;
mod text;

pub(crate) use container::{LFS_POINTER, is_lfs_pointer};
pub(crate) use fields::Fields;
pub(crate) use material_extensions::{MATERIAL_EXTENSIONS, Schema};
pub(crate) use model::{Document, parse};
