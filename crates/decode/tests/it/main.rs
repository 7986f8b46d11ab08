//! Every loader, on small files of our own making.

mod audio;
mod shader;
mod skap;
mod support;
mod texture;
