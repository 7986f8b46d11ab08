//! The steps that turn sources into shipped files, and running them through the cache.
//!
//! A new kind of step is a file like `model.rs`: a `Maker`, and a function that the plan calls to
//! get its `Step`. Keys, caching, repair and the report need no change.

mod definition;
mod last_good;
mod model;
mod product;
mod repair;
mod runner;
mod texture;

pub(crate) use definition::Step;
pub(crate) use last_good::LastGood;
pub(crate) use model::step as model_step;
pub(crate) use product::{Product, Work};
pub(crate) use repair::CacheRepair;
pub(crate) use runner::Runner;
pub(crate) use texture::{default_options as default_texture_options, step as texture_step};
