//! The files of an asset folder, as they were at one moment.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use lysa_vfs::{DirSource, Skipped};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cache::Hash;
use crate::error::{Doing, Error};

#[derive(Debug, PartialEq)]
pub(crate) struct Sources {
    root: PathBuf,
    files: BTreeMap<String, Stamp>,
    /// What lies in the folder but cannot be an asset.
    pub skipped: Vec<Skipped>,
}

/// Enough to notice that a file was saved again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        let stamp = |file: fs::Metadata| Self { size: file.len(), modified: file.modified().ok() };
        fs::metadata(path).map(stamp).unwrap_or_default()
    }

    /// Whether any later save is sure to give another stamp: the file system keeps fractions of a
    /// second, and its clock has ticked since.
    pub fn is_settled(&self) -> bool {
        const TICK: Duration = Duration::from_millis(20);
        self.modified.is_some_and(|time| {
            time.duration_since(UNIX_EPOCH).is_ok_and(|since| since.subsec_nanos() != 0)
                && time.elapsed().is_ok_and(|age| age > TICK)
        })
    }
}

impl Sources {
    /// Lists `folder`, less whatever lies in or at `excluded`: the build's own outputs.
    pub fn scan(folder: &Path, follow_links: bool, excluded: &[PathBuf]) -> Result<Self, Error> {
        let root = folder.canonicalize().doing("open the asset folder", folder)?;
        let source = DirSource::new(&root).map(|source| source.follow_links(follow_links));
        let scan = source.and_then(|source| source.scan());
        let scan = scan.map_err(Into::into).doing("list the asset folder", folder)?;
        let files = scan.files.into_par_iter().filter_map(|path| {
            let disk_path = path.to_disk_path(&root);
            let is_output = excluded.iter().any(|output| disk_path.starts_with(output));
            let is_workshop = path.segments().any(crate::output::is_workshop_name);
            (!is_output && !is_workshop).then(|| (path.into(), Stamp::of(&disk_path)))
        });
        Ok(Self { files: files.collect(), root, skipped: scan.skipped })
    }

    /// In sorted order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn contains(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    pub fn size(&self, path: &str) -> u64 {
        self.files.get(path).map_or(0, |stamp| stamp.size)
    }

    pub fn disk_path(&self, path: &str) -> PathBuf {
        self.root.join(path.replace('/', std::path::MAIN_SEPARATOR_STR))
    }

    pub fn hash(&self, path: &str) -> Result<Hash, Error> {
        let disk_path = self.disk_path(path);
        Hash::of_file(&disk_path).doing("read", &disk_path)
    }

    /// Keeps what was built from a newer file out of the cache entry of the older one.
    pub fn ensure_unchanged(&self, path: &str) -> Result<(), Error> {
        let disk_path = self.disk_path(path);
        match self.files.get(path) {
            Some(stamp) if *stamp == Stamp::of(&disk_path) => Ok(()),
            _ => Err(Error::refused(&disk_path, "changed during the build; run it again")),
        }
    }
}
