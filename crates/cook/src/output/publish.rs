//! The next output taking the place of the previous one.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::Path;

use lysa_diagnostics::{Doing, Error};
use lysa_pack::marks::LOOSE_LIST;
use lysa_replace::replace_file;
use lysa_vfs::FileStamp;

use super::draft::{Contents, Draft, Entry};
use super::ownership::{Previous, loose_list};
use super::staging::Staging;
use crate::report::{Mode, OutputFile};
use crate::stop::Stop;

/// The next output, of which the files that differ lie in the staging folder.
#[derive(Debug)]
pub(crate) struct Written {
    pub mode: Mode,
    pub contents: Contents,
    pub(super) previous: Previous,
}

impl Written {
    pub fn files(&self) -> impl Iterator<Item = &OutputFile> {
        self.contents.entries.iter().map(|entry| &entry.file)
    }

    /// Whether it differs from the previous output.
    pub fn is_changed(&self) -> bool {
        let entries = &self.contents.entries;
        entries.len() != self.previous.cooked.len() || entries.iter().any(|it| it.same_as.is_none())
    }

    pub fn publish(&self, staging: &Staging, stop: &Stop) -> Result<(), Error> {
        stop.check()?;
        if !self.is_changed() {
            Ok(())
        } else if self.mode == Mode::Loose && self.previous.cooked.contains(LOOSE_LIST) {
            self.update_files(staging)
        } else {
            self.replace_folder(staging, stop)
        }
    }

    fn replace_folder(&self, staging: &Staging, stop: &Stop) -> Result<(), Error> {
        let draft = Draft { folder: &staging.replacement(), previous: None, stop };
        for Entry { file, same_as } in &self.contents.entries {
            let Some(same) = same_as else { continue };
            let (old, new) = (staging.target().join(&file.name), draft.place(&file.name)?);
            // Another build may have replaced it since it was looked at.
            let is_untouched = FileStamp::of(&old).is_ok_and(|stamp| stamp == same.stamp);
            take_over(&old, &new)?;
            if !is_untouched && !same.hash.is_of_file(&new, stop) {
                return Err(Error::refused(&old, "changed during the build; run it again"));
            }
        }
        for name in &self.previous.hidden {
            take_over(&staging.target().join(name), &draft.place(name)?)?;
        }
        staging.replace_target()
    }

    /// Even a link changes a file's stamp, and a running game would reload every model. So a loose
    /// build's files are replaced one by one, and those that are the same are not touched.
    fn update_files(&self, staging: &Staging) -> Result<(), Error> {
        let (target, previous) = (staging.target(), &self.previous);
        let names: BTreeSet<&str> = self.files().map(|file| file.name.as_str()).collect();
        let old_names = previous.cooked.iter().chain(&previous.empty_folders).map(String::as_str);
        let stale: Vec<&str> = old_names.filter(|name| !names.contains(name)).collect();

        // Whenever a kill comes, the list must account for every file.
        let list = target.join(LOOSE_LIST);
        replace_file(&list, loose_list(names.iter().chain(&stale).copied()))?;
        remove_stale(target, &stale, &names)?;
        let changed = self.contents.entries.iter().filter(|entry| entry.same_as.is_none());
        for name in changed.map(|entry| &entry.file.name).filter(|&name| name != LOOSE_LIST) {
            let path = target.join(name);
            fs::create_dir_all(path.parent().unwrap_or(target))
                .and_then(|()| fs::rename(staging.replacement().join(name), &path))
                .doing("replace", &path)?;
        }
        Ok(replace_file(&list, loose_list(names))?)
    }
}

/// Removes the `stale` files, and the folders above them that hold none of `names`.
fn remove_stale(target: &Path, stale: &[&str], names: &BTreeSet<&str>) -> Result<(), Error> {
    let mut removed = HashSet::new();
    for name in stale {
        let mut folders = name.match_indices('/').map(|(slash, _)| &name[..=slash]);
        let is_unused =
            |folder: &&str| !names.range(*folder..).take(1).any(|name| name.starts_with(folder));
        let (path, outcome) = match folders.find(is_unused) {
            Some(folder) if removed.insert(folder) => {
                (folder, fs::remove_dir_all(target.join(folder)))
            }
            None if !name.ends_with('/') => (*name, fs::remove_file(target.join(name))),
            _ => continue,
        };
        outcome.doing("remove", &target.join(path))?;
    }
    Ok(())
}

/// A link keeps the file's time, so that a sync to a server sees no change.
fn take_over(old: &Path, new: &Path) -> Result<(), Error> {
    fs::hard_link(old, new).or_else(|_| fs::copy(old, new).map(drop)).doing("keep", old)
}
