//! The way to ask for a build's checks without the build.

use std::fmt;
use std::path::PathBuf;

use lysa_convert::Target;
use lysa_diagnostics::{Error, Fault, Severity, count_errors, counted, settle};
use lysa_pack::Pattern;
use rayon::prelude::*;
use serde::Serialize;

use crate::check;
use crate::plan::Plan;
use crate::project::{Project, Sources};
use crate::request::Scope;

/// Checks a game's pack manifest, its file names, the links between its files, the JSON of
/// its models, and the headers of the images that have a rule.
///
/// ```no_run
/// let findings = lysa_cook::Check::new("assets").lazy(true).run()?;
/// findings.faults.iter().for_each(|fault| eprintln!("{fault}"));
/// assert!(findings.passed());
/// # Ok::<(), lysa_cook::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Check(Scope);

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
    /// What is worth knowing, but not wrong.
    pub notes: Vec<Fault>,
}

impl Check {
    /// Prepares to check the assets in `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(Scope::new(folder.into()))
    }

    /// Whether a linked file must also be in its owner's pack or in `boot`, as lazy builds need.
    pub fn lazy(self, lazy: bool) -> Self {
        Self(Scope { lazy, ..self.0 })
    }

    /// Whose settings to apply, as [`Cook::target`](crate::Cook::target) would.
    pub fn target(self, target: Target) -> Self {
        Self(Scope { target, ..self.0 })
    }

    /// Whether warnings are errors.
    pub fn strict(self, strict: bool) -> Self {
        Self(Scope { strict, ..self.0 })
    }

    /// Whether glTF models must be fit to convert, as they must by default.
    pub fn convert(self, convert: bool) -> Self {
        Self(Scope { convert, ..self.0 })
    }

    /// Whether to follow symbolic links that lead out of the asset folder. By default they fail.
    pub fn follow_links(self, follow_links: bool) -> Self {
        Self(Scope { follow_links, ..self.0 })
    }

    /// Reads the cook settings from `file`, instead of the folder's own.
    pub fn settings(self, file: impl Into<PathBuf>) -> Self {
        Self(Scope { settings: Some(file.into()), ..self.0 })
    }

    /// Takes the hidden files, backups or earlier outputs that `pattern` names as part of the game.
    pub fn include(mut self, pattern: Pattern) -> Self {
        self.0.filter.include.push(pattern);
        self
    }

    /// Leaves out what `pattern` matches, as the settings' `ignore` does.
    pub fn exclude(mut self, pattern: Pattern) -> Self {
        self.0.filter.exclude.push(pattern);
        self
    }

    /// Finds every fault. It fails only if the folder cannot be listed or the settings read.
    pub fn run(&self) -> Result<Findings, Error> {
        let (sources, mut faults) = (Sources::scan(&self.0, &[])?, Vec::new());
        let project = Project::read(&sources, &mut faults);
        check::project(&project, &self.0, &mut faults);
        let plan = Plan::new(&project, &self.0, None, &mut faults);

        // A file that is not even readable, or whose links are wrong, has its error already.
        let broken = faults.iter().filter(|fault| fault.severity == Severity::Error);
        let broken = broken.map(|fault| fault.file.clone()).collect();
        let steps = plan.steps.par_iter().filter(|step| !step.reads_any(&broken));
        faults.par_extend(steps.filter_map(|step| step.check(&sources)));

        let faults = settle(faults, self.0.strict).into_iter();
        let (notes, faults) = faults.partition(|fault| fault.severity == Severity::Note);
        Ok(Findings {
            files: project.assets.len(),
            links: project.graph.pair_count(),
            faults,
            notes,
        })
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
