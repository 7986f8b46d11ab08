//! Image files in, decoded mip levels out.

mod bands;
mod digest;
mod exact;
mod normals;
mod pipeline;
mod standalone;
mod support;
mod texels;
