//! The decoder, for every LDR block that any encoder can write at our block sizes.

mod endpoints;
mod image;
mod texels;

pub use image::decode_into;
