//! Listing a folder for tools that must lose nothing silently.

use std::path::{Path, PathBuf};

use super::dir::{DirSource, SkipReason};
use crate::{AssetPath, AssetPathBuf, Error, Kind, Result};

/// Everything under a [`DirSource`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scan {
    /// The files that the source serves, sorted.
    pub files: Vec<AssetPathBuf>,
    /// What lies in the folder but is not served, sorted.
    pub skipped: Vec<Skipped>,
}

/// Something in a folder that a [`DirSource`] does not serve.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {reason}", path.display())]
#[non_exhaustive]
pub struct Skipped {
    /// Its path under the folder.
    pub path: PathBuf,
    /// Why it is not served.
    pub reason: SkipReason,
}

/// What lies directly in one folder of a [`DirSource`], in no order.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Listing {
    /// The files and folders that the source serves.
    pub children: Vec<Child>,
    /// The rest.
    pub skipped: Vec<Skipped>,
}

/// A file or folder of a [`Listing`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Child {
    /// From the top of the source.
    pub path: AssetPathBuf,
    /// For a link, that of its target.
    pub kind: Kind,
    /// Whether it is a symbolic link.
    pub is_link: bool,
}

impl DirSource {
    /// Finds every file, and everything that a listing would leave out: for tools that must lose
    /// nothing silently.
    pub fn scan(&self) -> Result<Scan> {
        let (mut scan, mut pending) = (Scan::default(), vec![AssetPathBuf::default()]);
        while let Some(folder) = pending.pop() {
            let listing = self.scan_folder(&folder)?;
            scan.skipped.extend(listing.skipped);
            for child in listing.children {
                match child.kind {
                    Kind::File => scan.files.push(child.path),
                    Kind::Directory => pending.push(child.path),
                }
            }
        }
        scan.files.sort_unstable();
        scan.skipped.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        Ok(scan)
    }

    /// One step of a [`scan`](Self::scan), for a walk that chooses which folders to enter. `folder`
    /// is the root or comes from an earlier listing, as the links on the way to it are not checked.
    pub fn scan_folder(&self, folder: &AssetPath) -> Result<Listing> {
        let mut listing = Listing::default();
        self.read_dir(folder, |raw_name, is_link, served| match served {
            Ok((name, kind)) => {
                listing.children.push(Child { path: folder.join_checked(name), kind, is_link });
            }
            Err(reason) => {
                let path = Path::new(folder.as_str()).join(raw_name);
                listing.skipped.push(Skipped { path, reason });
            }
        })
        .map_err(|cause| Error::on_disk(&folder.to_disk_path(self.root()), cause))?;
        Ok(listing)
    }
}
