//! Turns a game's source assets into the packs that it ships.
//!
//! | To | Use |
//! |---|---|
//! | check the pack manifest, file names and links | [`Check`] |
//! | check, convert glTF to `.assets` and images to KTX2, and pack | [`Cook`] |
//! | do that whenever a source changes | [`Watch`] |
//! | shrink the build cache | [`Prune`] |
//! | build, list or extract a `.skap` | `skap`, behind the default feature of that name |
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
//! The default feature `exr` lets rules cook OpenEXR images.
//! The feature `fbx` lists the links of FBX models too, and needs a C compiler. Without it, each
//! gets a warning that it was not scanned.

#![forbid(unsafe_code)]

mod budget;
mod build;
mod cache;
mod check;
mod cook;
mod data_url;
mod dry_run;
mod gather;
mod hash;
mod output;
mod page;
mod plan;
mod project;
mod report;
mod request;
mod savings;
mod site;
mod step;
mod stop;
mod verdict;
mod watch;

pub use lysa_convert::Target;
pub use lysa_diagnostics::{Error, Fault, FaultKind, Severity};
pub use lysa_pack::{Pattern, PatternError};
#[cfg(feature = "skap")]
pub use lysa_skap_build as skap;

pub use cache::{Prune, Pruned};
pub use cook::Cook;
pub use dry_run::{Check, Findings};
pub use project::{MANIFEST_FILE_NAME, SETTINGS_FILE_NAME};
pub use report::{
    Cause, FileReport, ImageSaving, KindReport, LeftOut, Mode, ModelReport, OutputFile, PackReport,
    Rebuilt, Report, TextureReport,
};
pub use request::{Compression, Output};
pub use watch::Watch;
