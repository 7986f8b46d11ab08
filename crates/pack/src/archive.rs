//! Looking into a pack of either kind.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[cfg(feature = "zip")]
use lysa_vfs::ZipSource;
use lysa_vfs::{Bytes, PackSource, Source, Stream, Vfs};

use crate::error::{Error, Result};

const ZIP_MAGIC: &[u8; 2] = b"PK";

/// An `.rpack` or a zip, opened to be listed, read, verified or extracted.
#[derive(Debug)]
pub struct Archive {
    path: PathBuf,
    len: u64,
    container: Container,
    vfs: Vfs,
}

#[derive(Debug)]
enum Container {
    Rpack(Arc<PackSource>),
    #[cfg(feature = "zip")]
    Zip(Arc<ZipSource>),
}

/// What an [`Archive`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ArchiveKind {
    /// An `.rpack`.
    Rpack,
    /// A zip.
    Zip,
}

/// A file in an [`Archive`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArchiveEntry<'a> {
    /// Its name. In an `.rpack` this is as stored, and need not be clean or unique.
    pub path: &'a str,
    /// Its length.
    pub len: u64,
    /// Its length in the archive, which differs if it is deflated.
    pub stored_len: u64,
    /// In an `.rpack`, where its data starts. Equal files can share one offset.
    pub offset: Option<u64>,
    /// The CRC-32 of its content, if the archive has checksums.
    pub crc32: Option<u32>,
}

/// The outcome of [`Archive::verify`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verification {
    /// Without checksums only the directory was checked, and damaged data goes unseen.
    pub has_checksums: bool,
    /// One message for each fault, naming the entry that holds it.
    pub faults: Vec<String>,
}

impl Archive {
    /// Opens a pack, told by its content, and checks its whole directory.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let container = match starts_like_a_zip(path) {
            #[cfg(feature = "zip")]
            true => Container::Zip(ZipSource::open(path)?.into()),
            _ => Container::Rpack(PackSource::open(path)?.verify_reads(true).into()),
        };
        let len = path.metadata().map_err(|cause| Error::read(path, cause))?.len();
        Ok(Self::new(path, len, container))
    }

    /// Opens a pack in memory, such as one read from another. Errors call it `name`.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: impl Into<Bytes>) -> Result<Self> {
        let (name, bytes) = (name.as_ref(), bytes.into());
        let len = bytes.len() as u64;
        let container = match bytes.starts_with(ZIP_MAGIC) {
            #[cfg(feature = "zip")]
            true => ZipSource::from_bytes(bytes).map(|zip| Container::Zip(zip.into())),
            _ => PackSource::from_bytes(bytes)
                .map(|pack| Container::Rpack(pack.verify_reads(true).into())),
        };
        Ok(Self::new(name, len, container.map_err(|cause| Error::read(name, cause))?))
    }

    fn new(path: &Path, len: u64, container: Container) -> Self {
        let vfs = match &container {
            Container::Rpack(pack) => Vfs::new(pack.clone()),
            #[cfg(feature = "zip")]
            Container::Zip(zip) => Vfs::new(zip.clone()),
        };
        Self { path: path.into(), len, container, vfs }
    }

    /// The path that it was opened with.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What it is.
    pub fn kind(&self) -> ArchiveKind {
        match self.container {
            Container::Rpack(_) => ArchiveKind::Rpack,
            #[cfg(feature = "zip")]
            Container::Zip(_) => ArchiveKind::Zip,
        }
    }

    /// The length of the file.
    pub fn file_len(&self) -> u64 {
        self.len
    }

    /// Whether its entries have checksums, as all but the reference builder's packs do.
    pub fn has_checksums(&self) -> bool {
        match &self.container {
            Container::Rpack(pack) => pack.index().summary().has_checksums,
            #[cfg(feature = "zip")]
            Container::Zip(_) => true,
        }
    }

    /// Its files as a file system, whose reads check the checksums.
    pub fn vfs(&self) -> &Vfs {
        &self.vfs
    }

    /// Unlike [`vfs`](Self::vfs), it gives each cause without the entry's name.
    pub(crate) fn source(&self) -> &dyn Source {
        match &self.container {
            Container::Rpack(pack) => pack,
            #[cfg(feature = "zip")]
            Container::Zip(zip) => zip,
        }
    }

    /// Its files: in the directory's order for an `.rpack`, sorted for a zip.
    pub fn entries(&self) -> Vec<ArchiveEntry<'_>> {
        match &self.container {
            Container::Rpack(pack) => pack.index().entries().map(rpack_entry).collect(),
            #[cfg(feature = "zip")]
            Container::Zip(zip) => zip.entries().iter().map(zip_entry).collect(),
        }
    }

    /// Reads all of it, in constant memory, and finds every damaged entry.
    pub fn verify(&self) -> Result<Verification> {
        let faults = match &self.container {
            Container::Rpack(pack) => {
                let damage = pack.verify().map_err(|cause| Error::read(&self.path, cause))?;
                damage.iter().map(ToString::to_string).collect()
            }
            #[cfg(feature = "zip")]
            Container::Zip(zip) => zip.verify().iter().map(ToString::to_string).collect(),
        };
        Ok(Verification { has_checksums: self.has_checksums(), faults })
    }
}

/// A file that cannot be read is left to the source, which explains why.
fn starts_like_a_zip(path: &Path) -> bool {
    let mut head = [0; 2];
    Stream::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok() && &head == ZIP_MAGIC
}

fn rpack_entry(entry: lysa_rpack::Entry<'_>) -> ArchiveEntry<'_> {
    ArchiveEntry {
        path: entry.path,
        len: entry.size,
        stored_len: entry.size,
        offset: Some(entry.offset),
        crc32: entry.crc32,
    }
}

#[cfg(feature = "zip")]
fn zip_entry(entry: &lysa_vfs::ZipEntry) -> ArchiveEntry<'_> {
    ArchiveEntry {
        path: entry.path.as_str(),
        len: entry.len,
        stored_len: entry.stored_len,
        offset: None,
        crc32: Some(entry.crc32),
    }
}
