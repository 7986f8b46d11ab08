//! How several sources are read as one tree.

mod layer;
mod miss;
mod stack;

pub(crate) use layer::Layer;
pub(crate) use miss::explain_miss;
pub(crate) use stack::{Ask, Search, Stack};
