//! Telling a pack from a zip.

use std::io;
use std::path::Path;

use bytes::Bytes;

use super::pack::{ArchiveEntry, PackSource};
#[cfg(feature = "zip")]
use super::zip::ZipSource;
use crate::error::Result;
use crate::path::AssetPath;
use crate::source::{Kind, Source, Stat};
use crate::storage::Storage;
use crate::stream::Stream;

/// An `.rpack` or a zip, told apart by content and not by extension.
#[derive(Debug)]
pub struct ArchiveSource(Opened);

#[derive(Debug)]
enum Opened {
    Pack(Box<PackSource>),
    #[cfg(feature = "zip")]
    Zip(Box<ZipSource>),
}

impl ArchiveSource {
    /// Keeps the file open and reads each entry from it on demand.
    pub fn open(file: impl AsRef<Path>) -> Result<Self> {
        Storage::open(file.as_ref(), Self::from_storage)
    }

    /// Serves an archive that is embedded, downloaded or read from another source.
    pub fn from_bytes(bytes: impl Into<Bytes>) -> Result<Self> {
        Storage::in_memory(bytes.into(), Self::from_storage)
    }

    /// `None` for a zip.
    pub fn as_pack(&self) -> Option<&PackSource> {
        match &self.0 {
            Opened::Pack(pack) => Some(pack),
            #[cfg(feature = "zip")]
            Opened::Zip(_) => None,
        }
    }

    /// Its files: in the directory's order for an `.rpack`, sorted for a zip.
    pub fn entries(&self) -> Vec<ArchiveEntry<'_>> {
        match &self.0 {
            Opened::Pack(pack) => pack.entries().collect(),
            #[cfg(feature = "zip")]
            Opened::Zip(zip) => Vec::from_iter(zip.entries().iter().map(|entry| ArchiveEntry {
                path: entry.path.as_str(),
                len: entry.len,
                stored_len: entry.stored_len,
                offset: None,
                crc32: Some(entry.crc32),
            })),
        }
    }

    /// The flaws that were mended or passed over when it was opened.
    pub fn warnings(&self) -> &[String] {
        match &self.0 {
            Opened::Pack(_) => &[],
            #[cfg(feature = "zip")]
            Opened::Zip(zip) => zip.warnings(),
        }
    }

    /// Reads all of it and returns a message for each fault, naming the entry that holds it.
    pub fn verify(&self) -> io::Result<Vec<String>> {
        match &self.0 {
            Opened::Pack(pack) => pack.verify(),
            #[cfg(feature = "zip")]
            Opened::Zip(zip) => Ok(zip.verify().iter().map(ToString::to_string).collect()),
        }
    }

    fn as_source(&self) -> &dyn Source {
        match &self.0 {
            Opened::Pack(pack) => &**pack,
            #[cfg(feature = "zip")]
            Opened::Zip(zip) => &**zip,
        }
    }

    fn from_storage(storage: Storage) -> io::Result<Self> {
        let head = storage.head()?;
        if head.starts_with(b"PK") {
            return open_zip(storage).map(Self);
        }
        // A zip may follow anything, such as a program. One that ends a damaged pack is an entry.
        let is_like_a_pack =
            head.iter().zip(lysa_rpack::MAGIC).filter(|(a, b)| **a == *b).count() > 1;
        if !is_like_a_pack && let Ok(zip) = open_zip(storage.clone()) {
            return Ok(Self(zip));
        }
        Ok(Self(Opened::Pack(PackSource::from_storage(storage)?.into())))
    }
}

#[cfg(feature = "zip")]
fn open_zip(storage: Storage) -> io::Result<Opened> {
    Ok(Opened::Zip(ZipSource::from_storage(storage)?.into()))
}

#[cfg(not(feature = "zip"))]
fn open_zip(_: Storage) -> io::Result<Opened> {
    Err(crate::error::invalid_data("it is a zip, and lysa-vfs was built without its zip feature"))
}

impl Source for ArchiveSource {
    fn stat(&self, path: &AssetPath) -> io::Result<Option<Stat>> {
        self.as_source().stat(path)
    }

    fn open(&self, path: &AssetPath) -> io::Result<Option<Stream>> {
        self.as_source().open(path)
    }

    fn list(&self, dir: &AssetPath, visit: &mut dyn FnMut(&str, Kind)) -> io::Result<()> {
        self.as_source().list(dir, visit)
    }

    fn read(&self, path: &AssetPath) -> io::Result<Option<Bytes>> {
        self.as_source().read(path)
    }
}
