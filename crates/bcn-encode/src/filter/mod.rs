//! Resizing that respects what the channels mean.

mod bands;
mod chain;
mod halve;
mod meaning;
mod resample;
mod resize;
mod round;
pub mod transparency;

pub use chain::{Level, MipChain};
pub use meaning::{Alpha, Content, Filter};
pub use resize::Resizer;
