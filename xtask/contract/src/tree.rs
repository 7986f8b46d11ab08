//! Generated files, and how they differ from those on disk.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

pub struct Tree {
    /// Folders that may hold nothing else.
    folders: &'static [&'static str],
    files: BTreeMap<String, Vec<u8>>,
}

impl Tree {
    pub fn owning(folders: &'static [&'static str]) -> Self {
        Self { folders, files: BTreeMap::new() }
    }

    pub fn add(&mut self, path: String, bytes: Vec<u8>) {
        assert!(!self.files.contains_key(&path), "{path} is generated twice");
        self.files.insert(path, bytes);
    }

    /// The paths under `root` that are missing, different or left over.
    pub fn drift(&self, root: &Path) -> Result<Vec<String>> {
        let differs =
            |path: &&String| fs::read(root.join(path)).ok().as_ref() != self.files.get(*path);
        let mut drift: Vec<_> = self.files.keys().filter(differs).cloned().collect();
        for folder in self.folders.iter().filter(|folder| root.join(folder).exists()) {
            let paths =
                names_in(&root.join(folder))?.into_iter().map(|name| format!("{folder}/{name}"));
            drift.extend(paths.filter(|path| !self.files.contains_key(path)));
        }
        Ok(drift)
    }

    /// Returns how many files it wrote or removed.
    pub fn write(&self, root: &Path) -> Result<usize> {
        let drift = self.drift(root)?;
        for name in &drift {
            let path = root.join(name);
            match self.files.get(name) {
                Some(bytes) => fs::create_dir_all(path.with_file_name(""))
                    .and_then(|()| fs::write(&path, bytes)),
                None => fs::remove_file(&path),
            }
            .with_context(|| format!("cannot update {name}"))?;
        }
        Ok(drift.len())
    }
}

/// Sorted.
pub fn names_in(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?
    {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.sort();
    Ok(names)
}
