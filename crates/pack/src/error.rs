use std::path::{Path, PathBuf};
use std::{fmt, io};

use lysa_vfs::Skipped;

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
    /// A pack could not be opened, or an entry could not be read.
    #[error(transparent)]
    Pack(#[from] lysa_vfs::Error),
    /// These files cannot be packed. Nothing was written.
    #[error("{}", list_faults(.0))]
    Faults(Vec<Fault>),
}

/// Something wrong with one file or entry: a warning, or one line of an [`Error::Faults`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The file's name in the pack, or its path on disk.
    pub path: String,
    /// The cause and, where there is one, the fix.
    pub message: String,
}

impl Fault {
    /// A fault in the file `path`.
    pub fn new(path: impl fmt::Display, message: impl fmt::Display) -> Self {
        Self { path: path.to_string(), message: message.to_string() }
    }

    pub(crate) fn left_out(skipped: &Skipped) -> Self {
        let fix = skipped.reason.remedy().map_or(String::new(), |remedy| format!("; {remedy}"));
        Self::new(skipped.path.display(), format_args!("left out, as {}{fix}", skipped.reason))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", lysa_words::visible_name(&self.path), self.message)
    }
}

fn list_faults(faults: &[Fault]) -> String {
    match faults {
        [only] => only.to_string(),
        _ => {
            let lines: String = faults.iter().map(|fault| format!("\n  {fault}")).collect();
            format!("{} faults:{lines}", faults.len())
        }
    }
}

impl Error {
    pub(crate) fn read(path: &Path, cause: impl Into<io::Error>) -> Self {
        Self::Read { path: dunce::simplified(path).into(), cause: cause.into() }
    }

    pub(crate) fn write(path: &Path, cause: impl Into<io::Error>) -> Self {
        Self::Write { path: dunce::simplified(path).into(), cause: cause.into() }
    }
}

impl From<lysa_replace::Error> for Error {
    fn from(error: lysa_replace::Error) -> Self {
        Self::Write { path: error.path, cause: error.cause }
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = match &error {
            Error::Read { cause, .. } | Error::Write { cause, .. } => cause.kind(),
            Error::Pack(cause) => io::Error::from(cause.clone()).kind(),
            Error::Faults(_) => io::ErrorKind::InvalidInput,
        };
        Self::new(kind, error)
    }
}
