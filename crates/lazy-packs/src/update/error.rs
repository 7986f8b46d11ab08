//! Why an update stopped.

use std::io;
use std::path::{Path, PathBuf};

use crate::catalog::CatalogError;

pub(super) type Result<T, E = UpdateError> = std::result::Result<T, E>;

/// Why an update stopped. The installed packs are whole, and the next run goes on from here.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum UpdateError {
    /// The host could not be reached, or hung up twice at the same place.
    #[error("cannot fetch {file}: {cause}")]
    #[non_exhaustive]
    Fetch {
        /// The name of the file within the build.
        file: String,
        /// The connection's error.
        cause: io::Error,
    },
    /// The host's catalog is invalid.
    #[error("the host's packs.json: {0}")]
    Catalog(CatalogError),
    /// What the host sent fails its checks.
    #[error("the host's {file} is damaged, or was replaced during the download: {detail}")]
    #[non_exhaustive]
    Damaged {
        /// The name of the file within the build.
        file: String,
        /// The check that failed.
        detail: String,
    },
    /// The installed folder cannot be read or written, as when its disk is full.
    #[error("cannot update {}: {cause}", path.display())]
    #[non_exhaustive]
    Disk {
        /// The file or folder.
        path: PathBuf,
        /// The system's error.
        cause: io::Error,
    },
    /// Another process is updating the folder.
    #[error("another update of {} is running", .0.display())]
    Busy(PathBuf),
    /// The progress callback asked to stop.
    #[error("the update was cancelled")]
    Cancelled,
}

impl UpdateError {
    pub(super) fn damaged(file: &str, detail: impl ToString) -> Self {
        Self::Damaged { file: file.into(), detail: detail.to_string() }
    }

    /// For `map_err`.
    pub(super) fn on_disk(path: &Path) -> impl Fn(io::Error) -> Self + Copy {
        move |cause| Self::Disk { path: path.into(), cause }
    }
}
