//! Shrinking a cache folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use lysa_diagnostics::{Doing, Error};
use lysa_replace::TEMPORARY_PREFIX;
use serde::Serialize;

use super::shelf::Shelf;
use super::store::open_lock;
use crate::hash::Hash;

/// Removes the entries of a cache folder that were used longest ago.
///
/// It waits for the builds that are using the folder, and touches no file that they did not write.
#[derive(Clone, Debug)]
#[must_use]
pub struct Prune {
    folder: PathBuf,
    max_size: u64,
    max_age: Duration,
}

/// What a [`Prune`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Pruned {
    /// How many entries went.
    pub removed_entries: usize,
    /// Their size.
    pub removed_bytes: u64,
    /// The size of those that stay.
    pub kept_bytes: u64,
}

struct Entry {
    path: PathBuf,
    size: u64,
    age: Duration,
    /// A killed build left it half written.
    unfinished: bool,
}

impl Prune {
    /// Without a limit, only what killed builds left half written is removed.
    pub fn new(cache: impl Into<PathBuf>) -> Self {
        Self { folder: cache.into(), max_size: u64::MAX, max_age: Duration::MAX }
    }

    /// Keeps at most this many bytes.
    pub fn max_size(self, bytes: u64) -> Self {
        Self { max_size: bytes, ..self }
    }

    /// Keeps only what a build has used within this time.
    pub fn max_age(self, max_age: Duration) -> Self {
        Self { max_age, ..self }
    }

    /// Removes entries until the limits hold.
    pub fn run(&self) -> Result<Pruned, Error> {
        let lock = match open_lock(&self.folder, false) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Err(Error::refused(&self.folder, "is not a cache that cook has written"));
            }
            lock => lock.doing("write in the cache", &self.folder)?,
        };
        lock.lock().doing("lock the cache", &self.folder)?;

        let mut entries = list(&self.folder).doing("list the cache", &self.folder)?;
        entries.sort_by_key(|entry| entry.age);
        let mut pruned = Pruned::default();
        for entry in entries {
            let fits = entry.size <= self.max_size - pruned.kept_bytes;
            if fits && entry.age <= self.max_age && !entry.unfinished {
                pruned.kept_bytes += entry.size;
            } else {
                fs::remove_file(&entry.path).doing("remove", &entry.path)?;
                pruned.removed_entries += 1;
                pruned.removed_bytes += entry.size;
            }
        }
        Ok(pruned)
    }
}

fn list(folder: &Path) -> io::Result<Vec<Entry>> {
    let now = SystemTime::now();
    let mut entries = Vec::new();
    for shelf in Shelf::ALL.map(|shelf| folder.join(shelf.name())) {
        if !shelf.is_dir() {
            continue;
        }
        for file in fs::read_dir(shelf)? {
            let file = file?;
            let (name, metadata) =
                (file.file_name().to_string_lossy().into_owned(), file.metadata()?);
            let unfinished = name.starts_with(TEMPORARY_PREFIX);
            if metadata.is_file() && (unfinished || Hash::try_from(name).is_ok()) {
                let age = now.duration_since(metadata.modified()?).unwrap_or_default();
                entries.push(Entry { path: file.path(), size: metadata.len(), age, unfinished });
            }
        }
    }
    Ok(entries)
}
