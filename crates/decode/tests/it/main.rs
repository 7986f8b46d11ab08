//! Every loader, on small files of our own making.

mod audio;
mod shader;
mod support;
mod texture;
