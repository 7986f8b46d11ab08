//! The layered file system.

mod listing;
mod mount;
mod packs;
mod read;
mod stream;

pub use listing::*;
pub use mount::*;
pub use packs::*;
pub use read::*;
pub use stream::*;
