//! Turns a game's source assets into the packs that it ships.

mod pattern;

pub use pattern::{Pattern, PatternError};
