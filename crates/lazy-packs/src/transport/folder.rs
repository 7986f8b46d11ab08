//! A build in a folder on disk.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Transport, in_background};
use crate::PackInfo;

/// Reads a build from the folder that `rpack cook` wrote, deferred packs on a thread.
#[derive(Clone, Debug)]
pub struct FolderTransport {
    folder: PathBuf,
}

impl FolderTransport {
    /// Nothing is read yet.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }
}

impl Transport for FolderTransport {
    fn open(&mut self, file: &str) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(open_named(&self.folder.join(file))?))
    }

    fn start(&mut self, pack: &PackInfo) -> io::Result<Box<dyn Read>> {
        let path = self.folder.join(pack.file_name());
        in_background(move || open_named(&path))
    }
}

fn open_named(path: &Path) -> io::Result<File> {
    File::open(path)
        .map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}
