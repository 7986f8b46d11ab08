//! Turns a game's source assets into the packs that it ships.
//!
//! | To | Use |
//! |---|---|
//! | check the pack manifest, file names and links | [`Check`] |
//! | check, convert glTF to `.assets`, and pack | [`Cook`] |
//! | do that whenever a source changes | [`Watch`] |
//! | shrink the build cache | [`Prune`] |
//! | build, list or extract a `.skap` | [`skap`](mod@crate::skap) |
//!
//! ```
//! use lysa_cook::{Cook, Output};
//!
//! # let root = tempfile::tempdir()?;
//! # let (assets, build) = (root.path().join("assets"), root.path().join("build"));
//! std::fs::create_dir_all(assets.join("audio"))?;
//! std::fs::write(assets.join("audio/theme.ogg"), "...")?;
//! let manifest = r#"{"version": 1, "boot": [], "packs": {"audio": ["audio/**"]}}"#;
//! std::fs::write(assets.join("asset-packs.json"), manifest)?;
//!
//! let report = Cook::new(&assets, &build).output(Output::Lazy).run()?;
//! assert_eq!(report.files[0].pack, "audio");
//! assert!(build.join("audio.data").is_file());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The feature `fbx` lists the links of FBX models too, and needs a C compiler. Without it, each
//! gets a warning that it was not scanned.

#![forbid(unsafe_code)]

mod budget;
mod build;
mod cache;
mod check;
mod config;
mod cook;
mod mender;
mod model;
mod output;
mod pattern;
mod places;
mod plan;
mod report;
mod settings;
mod sources;
mod watch;

use lysa_diagnostics as error;
use lysa_diagnostics as fault;

#[cfg(feature = "skap")]
pub use lysa_skap_build as skap;

pub use cache::{Prune, Pruned};
pub use check::{Check, Findings};
pub use cook::{Cook, Output};
pub use error::Error;
pub use fault::{Fault, FaultKind, Severity};
pub use pattern::{Pattern, PatternError};
pub use report::{
    FileReport, KindReport, LeftOut, Mode, OutputFile, PackReport, Rebuilt, Report, TextureReport,
};
pub use watch::Watch;

/// The pack manifest, at the top of the asset folder.
pub const MANIFEST_FILE_NAME: &str = "asset-packs.json";

/// The cook settings, at the top of the asset folder.
pub const SETTINGS_FILE_NAME: &str = "asset-cook.json";
