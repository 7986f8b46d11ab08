//! Whole images as floats in linear light: the way to the HDR formats, and from a panorama to a cube.

mod compare;
mod levels;
mod panorama;
mod picture;
mod store;

pub(crate) use levels::Chain;
pub(crate) use panorama::project_face;
pub(crate) use picture::Picture;
