//! The next output while it is being written.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use lysa_diagnostics::{Doing, Error};
use lysa_replace::replace_file;
use lysa_vfs::{AssetPath, DirSource, FileStamp, Source, names};

use super::shares::Share;
use crate::hash::Hash;
use crate::report::{OutputFile, Rebuilt};
use crate::stop::Stop;

/// A folder to write in.
pub(super) struct Draft<'a> {
    pub folder: &'a Path,
    /// Files that are the same there need not be written.
    pub previous: Option<&'a Path>,
    pub stop: &'a Stop,
}

/// One file of the next output.
#[derive(Debug)]
pub(super) struct Entry {
    pub file: OutputFile,
    /// `None` if it was written.
    pub same_as: Option<PreviousFile>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PreviousFile {
    pub hash: Hash,
    pub stamp: FileStamp,
}

/// What one form of output has written.
#[derive(Debug, Default)]
pub(crate) struct Contents {
    pub(super) entries: Vec<Entry>,
    /// The files inside the page, if there is one.
    pub blocks: Vec<OutputFile>,
    pub rebuilt: Vec<Rebuilt>,
    pub shares: HashMap<String, Share>,
}

impl Draft<'_> {
    /// Where to write the file `name`, whose folder is made.
    pub fn place(&self, name: &str) -> Result<PathBuf, Error> {
        self.stop.check()?;
        // Only a pack can have such a name here, as Windows has no source file by one.
        if cfg!(windows)
            && let Some(fault) = name.split('/').find_map(names::windows_fault)
        {
            return Err(Error::refused(name.as_ref(), format!("{fault}; rename it")));
        }
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&path)).doing("create a folder for", &path)?;
        Ok(path)
    }

    /// The previous output's file `name`, if it has `hash` or a stamp that is known to go with it.
    pub fn find_same(
        &self,
        name: &str,
        hash: Hash,
        is_known: impl Fn(FileStamp) -> bool,
    ) -> Option<PreviousFile> {
        // A file whose name differs by letter case is not it, whatever the disk says.
        DirSource::optional(self.previous?).stat(AssetPath::new(name).ok()?).ok()??;
        let path = self.previous?.join(name);
        let stamp = FileStamp::of(&path).ok()?;
        (is_known(stamp) || hash.is_of_file(&path, self.stop))
            .then_some(PreviousFile { hash, stamp })
    }

    pub fn put(&self, name: &str, content: &[u8]) -> Result<Entry, Error> {
        let same_as = self.find_same(name, Hash::of(content), |_| false);
        if same_as.is_none() {
            let path = self.place(name)?;
            match content {
                // There may be thousands of these, and there is nothing in them to wait for.
                [] => fs::write(&path, content).doing("write", &path)?,
                _ => replace_file(&path, content)?,
            }
        }
        Ok(Entry::new(name, content.len() as u64, same_as))
    }
}

impl Entry {
    pub fn new(name: &str, bytes: u64, same_as: Option<PreviousFile>) -> Self {
        Self { file: OutputFile { name: name.to_owned(), bytes }, same_as }
    }
}
