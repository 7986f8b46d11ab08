//! What a check or a build finds wrong with a game's files.

use std::fmt;

use serde::Serialize;

/// One thing that is wrong, or looks wrong, in one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// Whether it stops a build.
    pub severity: Severity,
    /// Which rule it breaks.
    pub kind: FaultKind,
    /// The file to look at, relative to the asset folder.
    pub file: String,
    /// What is wrong, and where in the file.
    pub message: String,
    /// For a fault in a link: the files that lead to its target, from the outermost one.
    pub chain: Vec<String>,
    /// What would mend it.
    pub fix: Option<String>,
}

/// Whether a [`Fault`] stops a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Severity {
    /// It never does: nothing is wrong.
    Note,
    /// It does not, unless the build is strict.
    Warning,
    /// It always does.
    Error,
}

/// The rule that a [`Fault`] breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FaultKind {
    /// The pack manifest is malformed, misplaced or absent.
    Manifest,
    /// The cook settings are malformed.
    Settings,
    /// A pack's name is reserved or has a forbidden character.
    PackName,
    /// A pattern matches no file.
    UnmatchedPattern,
    /// Patterns give one file to two packs.
    Overlap,
    /// A file's name cannot be shipped.
    FileName,
    /// Two files would share one name on some system, or after conversion.
    NameClash,
    /// A file is a Git LFS pointer instead of its content.
    LfsPointer,
    /// A file cannot be read, or its links cannot be listed.
    Unreadable,
    /// A link is absolute, has a backslash, is a URI or leaves the asset folder.
    UnportableLink,
    /// A link's target does not exist under that exact name.
    MissingLink,
    /// A link's target is in another deferred pack.
    CrossPackLink,
    /// A model cannot be converted, or loses something in conversion.
    Conversion,
    /// A converted model keeps something that Lysa will not show.
    LysaView,
    /// A pack is larger than its budget.
    Budget,
    /// There is nothing to pack.
    NoAssets,
    /// A file is of no kind that a `.skap` holds.
    UnknownKind,
    /// Sparky's own lookup would give the wrong asset for some names of a `.skap`.
    SparkyLookup,
    /// A `.skap` holds music that Sparky cannot play.
    SparkyMusic,
}

impl Fault {
    /// A fault that stops a build.
    pub fn error(kind: FaultKind, file: &str, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            kind,
            file: file.to_owned(),
            message: message.into(),
            chain: Vec::new(),
            fix: None,
        }
    }

    /// A fault that stops only a strict build.
    pub fn warning(kind: FaultKind, file: &str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(kind, file, message) }
    }

    /// Makes it an error or a warning.
    #[must_use]
    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// Adds what would mend it.
    #[must_use]
    pub fn with_fix(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }

    /// Adds the files that lead to a link's target.
    #[must_use]
    pub fn with_chain(self, chain: Vec<String>) -> Self {
        Self { chain, ..self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = match self.severity {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        };
        write!(f, "{label}: {}: {}", self.file, self.message)?;
        if !self.chain.is_empty() {
            write!(f, "\n  chain: {}", self.chain.join(" -> "))?;
        }
        self.fix.iter().try_for_each(|fix| write!(f, "\n  fix: {fix}"))
    }
}

/// How many of `faults` stop a build.
pub fn count_errors(faults: &[Fault]) -> usize {
    faults.iter().filter(|fault| fault.severity == Severity::Error).count()
}

/// Makes warnings errors if `strict`, and puts the errors last, where a terminal shows them.
pub fn settle(mut faults: Vec<Fault>, strict: bool) -> Vec<Fault> {
    if strict {
        let warnings = faults.iter_mut().filter(|fault| fault.severity == Severity::Warning);
        warnings.for_each(|fault| fault.severity = Severity::Error);
    }
    faults.sort_by_key(|fault| fault.severity);
    faults
}
