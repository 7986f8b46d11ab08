//! The rules for a game's manifest, settings, file names and links.

mod links;
mod model_needs;
mod names;
mod rules;

pub(crate) use names::{check as names, file_name};
pub(crate) use rules::project;
