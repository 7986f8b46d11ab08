//! Tracker modules: MOD, S3M, XM and IT. They are parsed and checked, not played.

mod extents;
mod module;

pub use extents::Format;
pub use module::{Instrument, Module, Note, Sample};
