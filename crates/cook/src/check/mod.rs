//! The rules for a game's manifest, settings, file names and links.

mod links;
mod names;
mod rules;

pub(crate) use names::{check as names, file_name};
pub(crate) use rules::project;
