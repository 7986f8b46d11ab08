use std::path::PathBuf;

use lysa_pack::{Filter, Pattern};
use lysa_vfs::AssetPathBuf;
use skap::BuildVersion;

/// The files that a pack is built from.
#[derive(Clone, Debug)]
pub struct Input {
    pub(super) folder: PathBuf,
    pub(super) list: Option<PathBuf>,
}

impl Input {
    /// Every file under `folder` that [`Options::filter`] takes, in sorted order.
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
    /// Which files of the folder are looked at. A list names its own.
    pub filter: Filter,
    /// A folder to put before every name, such as Sparky's `assets`.
    pub prefix: AssetPathBuf,
    /// The audio that stays encoded, by its path in the input folder. If there is no pattern, it is
    /// whatever has a folder called `music` in its name.
    pub music: Vec<Pattern>,
    /// The most records of each kind that the index is padded to for Sparky's lookup; 0 turns the
    /// padding off, and with it every warning about Sparky.
    pub padding_cap: usize,
    /// How models are converted.
    pub models: lysa_convert::Options,
    /// How many threads decode; 0 means one for each CPU.
    pub threads: usize,
    /// Whether to follow symbolic links that lead out of the folder.
    pub follow_links: bool,
    /// Whether warnings are errors.
    pub strict: bool,
    /// Whether the pack may replace a file that is neither a `.skap` nor one of its sources.
    pub force: bool,
}

impl Options {
    /// The default of [`padding_cap`](Self::padding_cap).
    pub const DEFAULT_PADDING_CAP: usize = skap::WriteOptions::DEFAULT_PADDING_CAP;

    /// The default options, with this stamp.
    pub fn new(build_version: BuildVersion) -> Self {
        Self {
            build_version,
            filter: Filter::default(),
            prefix: AssetPathBuf::default(),
            music: Vec::new(),
            padding_cap: Self::DEFAULT_PADDING_CAP,
            models: lysa_convert::Options::default(),
            threads: 0,
            follow_links: false,
            strict: false,
            force: false,
        }
    }
}
