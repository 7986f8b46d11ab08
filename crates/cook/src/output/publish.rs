//! The next output taking the place of the previous one.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::Path;

use lysa_diagnostics::{Doing, Error};
use lysa_pack::marks::{CATALOG, LOOSE_LIST};
use lysa_replace::{replace_file, retry_while_in_use};
use lysa_vfs::FileStamp;

use super::draft::{Contents, Draft, Entry};
use super::moves::{Moves, move_file};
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
        match staging.replace_target() {
            Err(_) if cfg!(windows) => self.swap_files(staging),
            outcome => outcome,
        }
    }

    /// Windows renames no folder in which a game has a pack open, or a terminal stands. It does
    /// rename the files, unless a program forbids that, and then the previous ones are put back.
    fn swap_files(&self, staging: &Staging) -> Result<(), Error> {
        let (target, (names, stale)) = (staging.target(), self.names_and_stale());
        let aside = tempfile::tempdir_in(staging.path()).doing("write in", staging.path())?;
        let is_missing = |name: &str| !target.join(name).exists();
        let entries = self.contents.entries.iter();
        let changed = entries.filter(|it| it.same_as.is_none() || is_missing(&it.file.name));
        let hidden = self.previous.hidden.iter().filter(|name| is_missing(name));
        let mut incoming = Vec::from_iter(changed.map(|entry| &entry.file.name).chain(hidden));
        // A game that sees the new catalog must find its packs.
        incoming.sort_by_key(|name| *name == CATALOG);

        let mut moves = Moves::default();
        for name in stale.iter().filter(|name| !name.ends_with('/') && !is_missing(name)) {
            moves.rename(&target.join(name), &aside.path().join(name))?;
        }
        for name in incoming {
            if !is_missing(name) {
                moves.rename(&target.join(name), &aside.path().join(name))?;
            }
            moves.rename(&staging.replacement().join(name), &target.join(name))?;
        }
        moves.keep();
        let in_folders = stale.into_iter().filter(|name| name.contains('/'));
        remove_stale(target, &Vec::from_iter(in_folders), &names)
    }

    /// The next output's files, and the files and empty folders that only the previous one has.
    fn names_and_stale(&self) -> (BTreeSet<&str>, Vec<&str>) {
        let names: BTreeSet<&str> = self.files().map(|file| file.name.as_str()).collect();
        let old_names = self.previous.cooked.iter().chain(&self.previous.empty_folders);
        let stale = old_names.map(String::as_str).filter(|name| !names.contains(name)).collect();
        (names, stale)
    }

    /// Even a link changes a file's stamp, and a running game would reload every model. So a loose
    /// build's files are replaced one by one, and those that are the same are not touched.
    fn update_files(&self, staging: &Staging) -> Result<(), Error> {
        let (target, (names, stale)) = (staging.target(), self.names_and_stale());

        // Whenever a kill comes, the list must account for every file.
        let list = target.join(LOOSE_LIST);
        replace_file(&list, loose_list(names.iter().chain(&stale).copied()))?;
        remove_stale(target, &stale, &names)?;
        let changed = self.contents.entries.iter().filter(|entry| entry.same_as.is_none());
        for name in changed.map(|entry| &entry.file.name).filter(|&name| name != LOOSE_LIST) {
            let path = target.join(name);
            move_file(&staging.replacement().join(name), &path).doing("replace", &path)?;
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
                (folder, retry_while_in_use(|| fs::remove_dir_all(target.join(folder))))
            }
            None if !name.ends_with('/') => {
                (*name, retry_while_in_use(|| fs::remove_file(target.join(name))))
            }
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
