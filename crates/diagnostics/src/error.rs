//! Why a check or a build could not be finished.

use std::io;
use std::path::{Path, PathBuf};

use lysa_words::counted;

use crate::fault::{Fault, count_errors};

/// Why a check or a build could not be finished. The previous output is still whole.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The game's files have faults. All that were found are here, warnings included.
    #[error("{} in the assets; nothing was written", counted(count_errors(.0), "error"))]
    Faults(Vec<Fault>),
    /// A watch has updated its output but for the models with errors, which stay as they were.
    #[error("{} in the assets; all else is up to date", counted(count_errors(.0), "error"))]
    Incomplete(Vec<Fault>),
    /// The caller asked for the build to end.
    #[error("stopped; nothing was written")]
    Stopped,
    /// A file or folder cannot be used as asked.
    #[error("{}: {reason}", path.display())]
    #[non_exhaustive]
    Refused {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it, and the fix.
        reason: String,
    },
    /// The system failed to read or write something.
    #[error("cannot {action} {}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// What was being done, such as `read`.
        action: &'static str,
        /// To what.
        path: PathBuf,
        /// The system's error.
        cause: io::Error,
    },
    /// A pack could not be written.
    #[error(transparent)]
    Pack(#[from] lysa_pack::Error),
}

impl Error {
    /// The faults that stopped the build; none if something else did.
    pub fn faults(&self) -> &[Fault] {
        match self {
            Self::Faults(faults) | Self::Incomplete(faults) => faults,
            _ => &[],
        }
    }

    /// An [`Error::Io`].
    pub fn io(action: &'static str, path: &Path, cause: io::Error) -> Self {
        Self::Io { action, path: dunce::simplified(path).into(), cause }
    }

    /// An [`Error::Refused`].
    pub fn refused(path: &Path, reason: impl Into<String>) -> Self {
        Self::Refused { path: dunce::simplified(path).into(), reason: reason.into() }
    }
}

impl From<lysa_replace::Error> for Error {
    fn from(error: lysa_replace::Error) -> Self {
        Self::Pack(error.into())
    }
}

/// Says what was being done to which file when the system failed.
pub trait Doing<T> {
    /// Makes an [`Error::Io`] that reads "cannot `action` `path`".
    fn doing(self, action: &'static str, path: &Path) -> Result<T, Error>;
}

impl<T> Doing<T> for io::Result<T> {
    fn doing(self, action: &'static str, path: &Path) -> Result<T, Error> {
        self.map_err(|cause| Error::io(action, path, cause))
    }
}
