//! Choosing a frame's filter, and compressing what it gives.

mod content;
mod cut;
mod entropy;
mod search;

pub use content::Content;
pub use cut::cut_point;
pub use search::{ENCODER_VERSION, encode};
