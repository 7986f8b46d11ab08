//! A folder that keeps downloaded packs between runs.
//!
//! Whatever is read from it is checked like a download. So its files are written in place, and one
//! that a crash or a full disk left short costs only another download.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use lysa_vfs::Bytes;

use crate::{Catalog, PackInfo, in_background};

pub(crate) struct Store {
    folder: PathBuf,
    writers: Vec<JoinHandle<()>>,
}

impl Store {
    pub fn open(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        Ok(Self { folder: folder.to_owned(), writers: Vec::new() })
    }

    /// The catalog of the last run.
    pub fn catalog(&self) -> Option<Catalog> {
        Catalog::parse(&fs::read(self.folder.join(Catalog::FILE_NAME)).ok()?).ok()
    }

    /// Also removes the packs that the last catalog had and this one has not.
    pub fn keep_catalog(&self, catalog: &Catalog) {
        let last = self.catalog();
        if last.as_ref() == Some(catalog) {
            return;
        }
        for pack in last.iter().flat_map(Catalog::packs) {
            if catalog.pack(&pack.name).is_none() {
                _ = fs::remove_file(self.folder.join(pack.file_name()));
            }
        }
        _ = fs::write(self.folder.join(Catalog::FILE_NAME), catalog.to_json());
    }

    /// The copy of a pack, if there is one of the right size.
    pub fn file(&self, pack: &PackInfo) -> Option<File> {
        let file = File::open(self.folder.join(pack.file_name())).ok()?;
        (file.metadata().ok()?.len() == pack.size).then_some(file)
    }

    /// That copy as a stream that does not block.
    pub fn start(&self, pack: &PackInfo) -> Option<Box<dyn Read>> {
        let file = self.file(pack)?;
        in_background(|| Ok(file)).ok()
    }

    /// Writes on a thread, so that no frame waits for the disk.
    pub fn keep(&mut self, pack: &PackInfo, bytes: Bytes) {
        let path = self.folder.join(pack.file_name());
        let write = move || {
            if fs::write(&path, bytes).is_err() {
                _ = fs::remove_file(&path);
            }
        };
        self.writers.retain(|writer| !writer.is_finished());
        self.writers.extend(thread::Builder::new().name("pack store".into()).spawn(write));
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.writers.drain(..).for_each(|writer| _ = writer.join());
    }
}
