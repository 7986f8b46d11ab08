//! Which sources are converted, which are shipped as they are, and which are left out.

mod choose;
mod images;
mod mentions;

pub(crate) use choose::Plan;
