//! `cargo xtask ci`: everything that a change must pass. `steps.rs` lists it.

mod bevy;
mod capi;
mod contract;
mod dependencies;
mod features;
mod lint;
mod manual;
mod models;
mod package;
mod packs;
mod steps;
pub mod support;
mod template;
mod web;
mod workflows;

pub use steps::{Arguments, run};
