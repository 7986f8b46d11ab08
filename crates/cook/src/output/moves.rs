//! Moving several files, all of them or none.

use std::fs;
use std::path::{Path, PathBuf};

use lysa_diagnostics::{Doing, Error};
use lysa_replace::rename;

/// The renames so far. They are undone when this is dropped before [`keep`](Self::keep).
#[derive(Default)]
pub(super) struct Moves(Vec<(PathBuf, PathBuf)>);

impl Moves {
    /// `to` must be free, and its folder is made.
    pub fn rename(&mut self, from: &Path, to: &Path) -> Result<(), Error> {
        move_file(from, to).doing("move", from)?;
        self.0.push((from.into(), to.into()));
        Ok(())
    }

    pub fn keep(mut self) {
        self.0.clear();
    }
}

impl Drop for Moves {
    fn drop(&mut self) {
        for (from, to) in self.0.iter().rev() {
            // The error that made the caller give up is the one to report.
            _ = rename(to, from);
        }
    }
}

pub(super) fn move_file(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    rename(from, to)
}
