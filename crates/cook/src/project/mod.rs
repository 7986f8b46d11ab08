//! A game's asset folder as a build sees it: its files, settings, pack manifest and links.

mod advice;
mod config;
mod graph;
mod manifest;
mod read;
mod rules;
mod settings;
mod source_file;
mod sources;
mod values;

pub(crate) use advice::advice_for_unmatched;
pub use config::{MANIFEST_FILE_NAME, SETTINGS_FILE_NAME};
pub(crate) use read::{Project, is_in_bundle};
pub(crate) use settings::{ALL_PACKS, Settings};
pub(crate) use sources::{KnownHashes, Sources};
