//! Why a build cannot be opened, or a pack requested or mounted.

use std::io;
use std::path::PathBuf;

use crate::CatalogError;

/// Why a build cannot be opened, or a pack requested or mounted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The build's catalog is invalid.
    #[error("packs.json: {0}")]
    Catalog(CatalogError),
    /// The catalog has no pack of the requested name.
    #[error("no pack is named {name:?}; there are {}", known.join(", "))]
    #[non_exhaustive]
    UnknownPack {
        /// The name that was requested.
        name: String,
        /// The names in the catalog.
        known: Vec<String>,
    },
    /// The transport failed.
    #[error("cannot fetch {file}: {cause}")]
    #[non_exhaustive]
    Fetch {
        /// The name of the file within the build.
        file: String,
        /// The transport's error.
        cause: io::Error,
    },
    /// The file is not as long as the catalog says.
    #[error("{file} {} the {expected} bytes that the catalog gives it", if received > expected {
        "is longer than".to_owned()
    } else {
        format!("ended after {received} of")
    })]
    #[non_exhaustive]
    WrongSize {
        /// The name of the file within the build.
        file: String,
        /// The size in the catalog.
        expected: u64,
        /// The bytes that had arrived when the fetch ended, or was stopped for running over.
        received: u64,
    },
    /// The catalog, or an eager build's pack, is longer than can be held in memory.
    #[error("{file} is over the limit of {} MiB", limit >> 20)]
    #[non_exhaustive]
    TooLarge {
        /// The name of the file within the build.
        file: String,
        /// The most bytes that it may have.
        limit: u64,
    },
    /// The file does not have the hash that the catalog says.
    #[error("{file} does not have the catalog's SHA-256: it is damaged, or from another build")]
    #[non_exhaustive]
    WrongHash {
        /// The name of the file within the build.
        file: String,
    },
    /// The folder for keeping packs cannot be made.
    #[error("cannot keep packs in {}: {cause}", folder.display())]
    #[non_exhaustive]
    Keep {
        /// The folder that the game named.
        folder: PathBuf,
        /// The system's error.
        cause: io::Error,
    },
    /// The file arrived whole, but is not a valid pack.
    #[error("cannot mount {file}: {cause}")]
    #[non_exhaustive]
    Mount {
        /// The name of the file within the build.
        file: String,
        /// What is wrong with it.
        cause: lysa_vfs::Error,
    },
}
