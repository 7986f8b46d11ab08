//! Rate-distortion optimisation: a second pass that gives up a little accuracy for blocks that
//! compress better. `search.rs` chooses each block, and `refine.rs` then improves the
//! parts that blocks share.
//!
//! A block depends on those before it, so here the lanes hold one block's pixels, or earlier blocks
//! as candidates. All vectors have a fixed width, which keeps sums and ties the same on every CPU.

mod bc1;
mod bc4;
mod bc7;
mod fit;
mod history;
mod layout;
mod options;
mod pool;
mod prices;
mod refine;
mod repeats;
mod search;
mod stream;
mod target;
mod vectors;
mod window;

pub(super) use options::Rdo;
pub use options::{Compressor, MILD_RDO_LAMBDA, Protection, rdo_window_rows};
pub(super) use window::Window;
