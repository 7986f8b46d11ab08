//! The temporary files that have a name, listed so that an interrupted program can remove them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

/// What the name of an unfinished file starts with. Only a kill leaves one behind.
pub const TEMPORARY_PREFIX: &str = ".lysa-partial-";

static PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Removes the temporary file of every [`Replacement`](crate::Replacement) in the process, and lets
/// no thread start another until `exit` has ended the program. Not for use in a signal handler.
pub fn remove_unfinished_then(exit: impl FnOnce()) {
    let paths = delay_exit();
    for path in paths.iter() {
        _ = fs::remove_file(path);
    }
    exit();
}

/// While this lives, [`remove_unfinished_then`] waits.
pub(crate) fn delay_exit() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A temporary file, which goes when this is dropped.
#[derive(Debug)]
pub(crate) struct Unfinished {
    path: PathBuf,
    is_moved: bool,
}

impl Unfinished {
    /// Calls `create` with fresh names in `folder` until one is free.
    pub fn create<T>(
        folder: &Path,
        create: impl FnMut(&Path) -> io::Result<T>,
    ) -> io::Result<(T, Self)> {
        let mut paths = delay_exit();
        let mut names = tempfile::Builder::new();
        names.prefix(TEMPORARY_PREFIX).disable_cleanup(true);
        let (created, path) = names.make_in(folder, create)?.into_parts();
        paths.insert(path.to_path_buf());
        Ok((created, Self { path: path.to_path_buf(), is_moved: false }))
    }

    pub fn move_with(mut self, rename: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
        rename(&self.path).inspect(|()| self.is_moved = true)
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        if !self.is_moved {
            _ = fs::remove_file(&self.path);
        }
        delay_exit().remove(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interrupted_program_leaves_only_finished_files() {
        let folder = tempfile::tempdir().unwrap();
        let start = || Unfinished::create(folder.path(), |path| fs::File::create_new(path));
        let (file, _still_open) = start().unwrap();
        let (_, finished) = start().unwrap();
        finished.move_with(|path| fs::rename(path, folder.path().join("out"))).unwrap();

        remove_unfinished_then(|| ());
        // On some file systems of Windows the name lasts until the process lets go of the file.
        drop(file);
        let names = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name());
        assert_eq!(Vec::from_iter(names), ["out"]);
    }
}
