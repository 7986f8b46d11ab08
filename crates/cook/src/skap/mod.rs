//! Builds `.skap` packs, in which images and sounds ship already decoded, and takes them apart.
//!
//! A game loads the result with `lysa_decode::skap`, whose debug mode is also what the builder
//! decodes with, so the two modes cannot disagree.
//!
//! ```
//! use lysa_cook::skap::{self, Input, Options};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let (assets, pack) = (scratch.path().join("assets"), scratch.path().join("assets.skap"));
//! # std::fs::create_dir(&assets)?;
//! # std::fs::write(assets.join("flat.frag"), "void main() {}")?;
//! let mut options = Options::new(skap::BuildVersion::current()?);
//! options.prefix = "assets".parse()?;
//! let report = skap::build(&Input::folder(assets), &pack, &options, |_| ())?;
//! assert_eq!(report.kinds[0].files, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod build;
mod decode;
mod extract;
mod listing;
mod plan;

use std::path::PathBuf;

#[doc(no_inline)]
pub use ::skap::{BuildVersion, Kind};
use lysa_vfs::AssetPathBuf;

pub use build::{KindTotal, Progress, Report, build};
pub use decode::convert_model;
pub use extract::{Extraction, extract};
pub use listing::Listing;

use crate::Pattern;

/// The files that a pack is built from.
#[derive(Clone, Debug)]
pub struct Input {
    folder: PathBuf,
    list: Option<PathBuf>,
}

impl Input {
    /// Every file under `folder`, in sorted order.
    pub fn folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), list: None }
    }

    /// The files under `folder` that the file `list` names, one a line, in its order.
    pub fn list(folder: impl Into<PathBuf>, list: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), list: Some(list.into()) }
    }
}

/// How a pack is built.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The stamp in the pack's header.
    pub build_version: BuildVersion,
    /// A folder to put before every name, such as Sparky's `assets`.
    pub prefix: AssetPathBuf,
    /// The audio that stays encoded, by its path in the input folder. If there is no pattern, it is
    /// whatever has a folder called `music` in its name.
    pub music: Vec<Pattern>,
    /// The most records of each kind that the index is padded to for Sparky's lookup; 0 turns the
    /// padding, and the warning when it is not enough, off.
    pub padding_cap: usize,
    /// How models are converted.
    pub models: lysa_convert::Options,
    /// How many threads decode; 0 means one for each CPU.
    pub threads: usize,
    /// Whether to follow symbolic links that lead out of the folder.
    pub follow_links: bool,
    /// Whether warnings are errors.
    pub strict: bool,
}

impl Options {
    /// The default of [`padding_cap`](Self::padding_cap).
    pub const DEFAULT_PADDING_CAP: usize = ::skap::WriteOptions::DEFAULT_PADDING_CAP;

    /// The default options, with this stamp.
    pub fn new(build_version: BuildVersion) -> Self {
        Self {
            build_version,
            prefix: AssetPathBuf::default(),
            music: Vec::new(),
            padding_cap: Self::DEFAULT_PADDING_CAP,
            models: lysa_convert::Options::default(),
            threads: 0,
            follow_links: false,
            strict: false,
        }
    }
}
