//! Sources to a pack: choose the files, decode them in parallel, write them in order.

mod decode;
mod options;
mod plan;
mod write;

pub use decode::convert_model;
pub use options::{Input, Options};
pub use write::{KindTotal, Progress, Report, build};
