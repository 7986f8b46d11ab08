//! Bringing an installed build up to date from a static web host.
//!
//! New packs are put together in a folder inside the installed one, from the frames that the old
//! packs have and those that the host sends. They are renamed into place only once all are whole.

mod error;
mod frames;
mod job;
mod remote;
mod report;
mod staging;
mod updater;

pub use error::UpdateError;
pub use report::{UpdateProgress, Updated};
pub use updater::Updater;
