//! The folder in which new packs wait, and the renames that install them.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use lysa_replace::rename;

use super::error::{Result, UpdateError};
use crate::EAGER_FILE_NAME;
use crate::catalog::{Catalog, PackInfo};

const FOLDER: &str = ".update";
const LOCK: &str = "lock";

pub(super) struct Staging {
    installed: PathBuf,
    folder: PathBuf,
    _lock: File,
}

impl Staging {
    /// Locks the folder, and finishes the renames of a run that was killed among them.
    pub fn open(installed: &Path) -> Result<Self> {
        let folder = installed.join(FOLDER);
        let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join(LOCK)));
        let lock = lock.map_err(UpdateError::on_disk(installed))?;
        // A file system without locks is no reason not to update.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(UpdateError::Busy(installed.into()));
        }
        let staging = Self { installed: installed.into(), folder, _lock: lock };
        if let Some(catalog) = read_catalog(&staging.folder) {
            staging.rename_lazy(&catalog)?;
        }
        Ok(staging)
    }

    pub fn installed_path(&self, file: &str) -> PathBuf {
        self.installed.join(file)
    }

    pub fn staged_path(&self, file: &str, listed: Option<&PackInfo>) -> PathBuf {
        let version = listed.map_or("next", |pack| &pack.sha256);
        self.folder.join(format!("{file}.{version:.16}"))
    }

    pub fn discard(&self, path: &Path) -> Result<()> {
        unless_absent(fs::remove_file(path)).map_err(UpdateError::on_disk(path))
    }

    pub fn install_pack(&self, file: &str, listed: Option<&PackInfo>) -> Result<()> {
        let target = self.installed_path(file);
        unless_absent(rename(self.staged_path(file, listed), &target))
            .map_err(UpdateError::on_disk(&target))
    }

    /// Installs a catalog whose packs are all either installed or staged whole. Once its staged copy
    /// is on disk, the rest is only renames, which any later run can finish without the host.
    pub fn install_lazy(&self, catalog: &Catalog, json: &[u8]) -> Result<()> {
        let path = self.folder.join(Catalog::FILE_NAME);
        File::create(&path)
            .and_then(|mut file| file.write_all(json).and_then(|()| file.sync_all()))
            .map_err(UpdateError::on_disk(&path))?;
        self.rename_lazy(catalog)
    }

    /// Removes an installed lazy build, whose catalog would hide the eager pack.
    pub fn remove_lazy(&self) -> Result<()> {
        let Some(old) = read_catalog(&self.installed) else { return Ok(()) };
        self.discard(&self.installed_path(Catalog::FILE_NAME))?;
        old.packs()
            .iter()
            .try_for_each(|pack| self.discard(&self.installed_path(&pack.file_name())))
    }

    /// Removes the folder, with whatever other versions left in it.
    pub fn close(self) {
        // The update is done, and the next one tries again.
        _ = fs::remove_dir_all(&self.folder);
    }

    fn rename_lazy(&self, catalog: &Catalog) -> Result<()> {
        for pack in catalog.packs() {
            self.install_pack(&pack.file_name(), Some(pack))?;
        }
        let old = read_catalog(&self.installed);
        let old_packs = old.iter().flat_map(Catalog::packs);
        for dropped in old_packs.filter(|pack| catalog.pack(&pack.name).is_none()) {
            self.discard(&self.installed_path(&dropped.file_name()))?;
        }
        let target = self.installed_path(Catalog::FILE_NAME);
        rename(self.folder.join(Catalog::FILE_NAME), &target)
            .map_err(UpdateError::on_disk(&target))?;
        // Beside an earlier catalog, a file of this name was no part of the build.
        if old.is_none() { self.discard(&self.installed_path(EAGER_FILE_NAME)) } else { Ok(()) }
    }
}

fn read_catalog(folder: &Path) -> Option<Catalog> {
    Catalog::parse(&fs::read(folder.join(Catalog::FILE_NAME)).ok()?).ok()
}

fn unless_absent(outcome: io::Result<()>) -> io::Result<()> {
    outcome.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
