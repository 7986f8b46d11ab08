//! The layers as an asset source.

mod file;
mod files;
mod meta;
mod reader;
mod watch;

pub use files::Files;
pub use reader::builder;
