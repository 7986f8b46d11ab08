//! Checks a game's asset folder without building anything.

mod graph;
mod links;
mod manifest;
mod names;
mod project;

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

pub(crate) use manifest::advice_for_unmatched;
pub(crate) use names::check as check_names;
pub(crate) use project::Project;

use crate::Error;
use crate::fault::{Fault, count_errors, counted, settle};
use crate::sources::Sources;

/// Checks a game's pack manifest, its file names and the links between its files.
///
/// ```no_run
/// let findings = lysa_cook::Check::new("assets").lazy(true).run()?;
/// findings.faults.iter().for_each(|fault| eprintln!("{fault}"));
/// assert!(findings.passed());
/// # Ok::<(), lysa_cook::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Check {
    pub(crate) folder: PathBuf,
    pub(crate) settings: Option<PathBuf>,
    pub(crate) lazy: bool,
    pub(crate) strict: bool,
    pub(crate) follow_links: bool,
}

/// All that a [`Check`] found. It displays as a line that sums it up.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Findings {
    /// How many files were checked.
    pub files: usize,
    /// How many pairs of files are linked.
    pub links: usize,
    /// The warnings, then the errors.
    pub faults: Vec<Fault>,
}

impl Check {
    /// Prepares to check the assets in `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            settings: None,
            lazy: false,
            strict: false,
            follow_links: false,
        }
    }

    /// Whether a linked file must also be in its owner's pack or in `boot`, as lazy builds need.
    pub fn lazy(self, lazy: bool) -> Self {
        Self { lazy, ..self }
    }

    /// Whether warnings are errors.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Whether to follow symbolic links that lead out of the asset folder. By default they fail.
    pub fn follow_links(self, follow_links: bool) -> Self {
        Self { follow_links, ..self }
    }

    /// Reads the cook settings from `file`, instead of the folder's own.
    pub fn settings(self, file: impl Into<PathBuf>) -> Self {
        Self { settings: Some(file.into()), ..self }
    }

    /// Finds every fault. It fails only if the folder cannot be listed or the settings read.
    pub fn run(&self) -> Result<Findings, Error> {
        let (sources, mut faults) =
            (Sources::scan(&self.folder, self.follow_links, &[])?, Vec::new());
        let project = Project::examine(&sources, self, &mut faults)?;
        let faults = settle(faults, self.strict);
        Ok(Findings { files: project.assets.len(), links: project.graph.pair_count(), faults })
    }
}

impl Findings {
    /// Whether there are no errors.
    pub fn passed(&self) -> bool {
        count_errors(&self.faults) == 0
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors = count_errors(&self.faults);
        let [files, links, errors, warnings] = [
            counted(self.files, "file"),
            counted(self.links, "link"),
            counted(errors, "error"),
            counted(self.faults.len() - errors, "warning"),
        ];
        write!(f, "Checked {files} and {links}: {errors}, {warnings}")
    }
}
