//! The cache folder, which any number of builds can share.
//!
//! An entry is written under a temporary name and renamed, so none is ever seen half written. Each
//! is checked against a hash when it is used, so a damaged one is only a miss. That is also why
//! nothing here waits for the disk. Builds share a lock that pruning takes for itself.

mod hooks;
mod prune;
mod recipe;
mod shelf;
mod store;

pub(crate) use hooks::Textures;
pub use prune::{Prune, Pruned};
pub(crate) use recipe::Recipe;
pub(crate) use shelf::Shelf;
pub(crate) use store::{Cache, DAMAGED};
