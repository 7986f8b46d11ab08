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

use lysa_diagnostics::{Doing, Error};
use tempfile::TempDir;

const INFIX: &str = ".cooking-";
const LOCK: &str = "lock";
const NEW: &str = "new";
const OLD: &str = "old";
/// A staging folder gets its lock moments after it is made; one that still has none was abandoned.
const TIME_TO_LOCK: Duration = Duration::from_secs(60);

/// A private folder beside the output, which goes when this is dropped.
#[derive(Debug)]
pub(crate) struct Staging {
    // Declared first: Windows cannot remove a folder that holds an open file.
    _lock: File,
    folder: TempDir,
    target: PathBuf,
}

impl Staging {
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

    pub fn target(&self) -> &Path {
        &self.target
    }

    /// The folder that [`Self::replace_target`] will put in the target's place.
    pub fn replacement(&self) -> PathBuf {
        self.path().join(NEW)
    }

    /// Makes the [`replacement`](Self::replacement), empty.
    pub fn start_replacement(&self) -> Result<PathBuf, Error> {
        let new = self.replacement();
        self.discard_leftovers();
        fs::create_dir(&new).doing("create", &new)?;
        Ok(new)
    }

    pub fn replace_target(&self) -> Result<(), Error> {
        let new = self.replacement();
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
            // What cannot be removed now goes with the staging folder, or in a later sweep.
            let _ = fs::remove_dir_all(self.path().join(name));
        }
    }
}

/// The lock gets its name only once it is held, so that no sweep can find it free.
fn take_lock(folder: &Path) -> io::Result<File> {
    let unnamed = folder.join("locking");
    let lock = File::create(&unnamed)?;
    // Without locks on this file system, a sweep cannot take this one either.
    let _ = lock.try_lock();
    lysa_replace::rename(unnamed, folder.join(LOCK))?;
    Ok(lock)
}

/// Removes the staging folders of dead builds. Failing to is no reason to stop a build.
fn sweep(parent: &Path, prefix: &OsString, target: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_staging =
            entry.file_name().as_encoded_bytes().starts_with(prefix.as_encoded_bytes());
        let folder = entry.path();
        if is_staging && is_abandoned(&folder) {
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

        drop(Staging::beside(&target).unwrap());
        assert!(target.join("game.rpack").is_file());
        assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_living_builds_staging_folder_is_left_alone() {
        let parent = tempfile::tempdir().unwrap();
        let first = Staging::beside(&parent.path().join("out")).unwrap();
        let _second = Staging::beside(&parent.path().join("out")).unwrap();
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
