//! Replacing a folder in one step.
//!
//! The new folder is made inside a hidden one beside the old, then the two are exchanged. Each
//! hidden folder is locked by the build that owns it, so a later build can tell what a killed one
//! left behind, and sweep it away.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

use crate::error::{Doing, Error};

const INFIX: &str = ".cooking-";
const LOCK: &str = "lock";
const NEW: &str = "new";
const OLD: &str = "old";
/// A workshop gets its lock moments after it is made; one that still has none was abandoned.
const TIME_TO_LOCK: Duration = Duration::from_secs(60);

/// A private folder beside the output, which goes when this is dropped.
#[derive(Debug)]
pub(crate) struct Workshop {
    // Declared first: Windows cannot remove a folder that holds an open file.
    _lock: File,
    folder: TempDir,
    target: PathBuf,
}

impl Workshop {
    /// `target` is absolute and free of links.
    pub fn beside(target: &Path) -> Result<Self, Error> {
        let (Some(parent), Some(name)) = (target.parent(), target.file_name()) else {
            return Err(Error::refused(target, "cannot be replaced; name a folder inside it"));
        };
        let mut prefix = OsString::from(".");
        prefix.extend([name, INFIX.as_ref()]);
        fs::create_dir_all(parent).doing("create", parent)?;
        sweep(parent, &prefix, target);

        let folder = tempfile::Builder::new().prefix(&prefix).tempdir_in(parent);
        let folder = folder.doing("create a folder in", parent)?;
        let lock = take_lock(folder.path()).doing("write in", folder.path())?;
        Ok(Self { _lock: lock, folder, target: target.to_owned() })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// An empty folder, which [`Self::replace_target`] will put in the target's place.
    pub fn start_replacement(&self) -> Result<PathBuf, Error> {
        let new = self.path().join(NEW);
        self.discard_leftovers();
        fs::create_dir(&new).doing("create", &new)?;
        Ok(new)
    }

    pub fn replace_target(&self) -> Result<(), Error> {
        let new = self.path().join(NEW);
        if let Ok(metadata) = fs::metadata(&self.target) {
            fs::set_permissions(&new, metadata.permissions()).doing("set the access to", &new)?;
        }
        // A rename succeeds, and is one step, while the target is absent or empty.
        fs::rename(&new, &self.target)
            .or_else(|_| exchange(&new, &self.target))
            .or_else(|_| replace_in_two_steps(&new, &self.target, &self.path().join(OLD)))
            .doing("replace", &self.target)?;
        self.discard_leftovers();
        Ok(())
    }

    fn discard_leftovers(&self) {
        for name in [NEW, OLD] {
            // What cannot be removed now goes with the workshop, or in a later sweep.
            let _ = fs::remove_dir_all(self.path().join(name));
        }
    }
}

/// Workshops lie among the assets if the output does.
pub(crate) fn is_workshop_name(name: &str) -> bool {
    name.starts_with('.') && name.contains(INFIX)
}

/// The lock gets its name only once it is held, so that no sweep can find it free.
fn take_lock(folder: &Path) -> io::Result<File> {
    let unnamed = folder.join("locking");
    let lock = File::create(&unnamed)?;
    // Without locks on this file system, a sweep cannot take this one either.
    let _ = lock.try_lock();
    fs::rename(unnamed, folder.join(LOCK))?;
    Ok(lock)
}

/// Removes the workshops of dead builds. Failing to is no reason to stop a build.
fn sweep(parent: &Path, prefix: &OsString, target: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_workshop =
            entry.file_name().as_encoded_bytes().starts_with(prefix.as_encoded_bytes());
        let folder = entry.path();
        if is_workshop && is_abandoned(&folder) {
            if !target.exists() {
                // The build died between the two steps of a replacement.
                let _ = fs::rename(folder.join(OLD), target);
            }
            let _ = fs::remove_dir_all(folder);
        }
    }
}

fn is_abandoned(folder: &Path) -> bool {
    match File::open(folder.join(LOCK)) {
        Ok(lock) => lock.try_lock().is_ok(),
        Err(_) => fs::metadata(folder)
            .and_then(|metadata| metadata.modified())
            .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > TIME_TO_LOCK)),
    }
}

#[cfg(any(target_os = "linux", target_vendor = "apple"))]
fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// For systems that cannot exchange folders. If it is cut short, [`sweep`] puts `aside` back.
fn replace_in_two_steps(new: &Path, target: &Path, aside: &Path) -> io::Result<()> {
    fs::rename(target, aside)?;
    fs::rename(new, target).inspect_err(|_| drop(fs::rename(aside, target)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with(path: &Path, file: &str) {
        fs::create_dir_all(path).unwrap();
        fs::write(path.join(file), file).unwrap();
    }

    #[test]
    fn a_build_killed_between_two_steps_gets_its_old_output_back() {
        let parent = tempfile::tempdir().unwrap();
        let (target, dead) = (parent.path().join("out"), parent.path().join(".out.cooking-dead"));
        folder_with(&dead, LOCK);
        folder_with(&dead.join(OLD), "game.rpack");

        drop(Workshop::beside(&target).unwrap());
        assert!(target.join("game.rpack").is_file());
        assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_living_builds_workshop_is_left_alone() {
        let parent = tempfile::tempdir().unwrap();
        let first = Workshop::beside(&parent.path().join("out")).unwrap();
        let _second = Workshop::beside(&parent.path().join("out")).unwrap();
        assert!(first.path().is_dir());
    }

    #[test]
    fn two_steps_replace_the_target_or_leave_it() {
        let parent = tempfile::tempdir().unwrap();
        let [new, target, aside] = [NEW, "out", OLD].map(|name| parent.path().join(name));
        folder_with(&target, "first");
        replace_in_two_steps(&new, &target, &aside).unwrap_err();
        assert!(target.join("first").is_file());

        folder_with(&new, "second");
        replace_in_two_steps(&new, &target, &aside).unwrap();
        assert!(target.join("second").is_file() && !target.join("first").exists());
    }
}
