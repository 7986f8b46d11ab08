use std::io;
use std::path::{Path, PathBuf};

/// The result of this crate's calls.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. Its message is complete: the file, the cause and, where there is one, the fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An input could not be read, or is damaged.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Read {
        /// The input.
        path: PathBuf,
        /// Why.
        cause: io::Error,
    },
    /// An output could not be written.
    #[error("cannot write {}: {cause}", path.display())]
    #[non_exhaustive]
    Write {
        /// The output.
        path: PathBuf,
        /// Why.
        cause: io::Error,
    },
}

impl Error {
    pub(crate) fn read(path: &Path, cause: impl Into<io::Error>) -> Self {
        Self::Read { path: path.into(), cause: cause.into() }
    }

    pub(crate) fn write(path: &Path, cause: impl Into<io::Error>) -> Self {
        Self::Write { path: path.into(), cause: cause.into() }
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = match &error {
            Error::Read { cause, .. } | Error::Write { cause, .. } => cause.kind(),
        };
        Self::new(kind, error)
    }
}
