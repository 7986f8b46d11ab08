use std::io;
use std::path::{Path, PathBuf};

/// The result of this crate's calls.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An output could not, or must not, be written. What was at its path is unchanged.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
#[non_exhaustive]
pub struct Error {
    /// The output, as the caller wrote it.
    pub path: PathBuf,
    /// Its kind is `AlreadyExists` where a file of the user's is in the way.
    pub cause: io::Error,
}

impl Error {
    pub(crate) fn new(path: &Path, cause: io::Error) -> Self {
        Self { path: dunce::simplified(path).into(), cause }
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::new(error.cause.kind(), error)
    }
}
