//! Looking into a pack of any kind.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lysa_vfs::{ArchiveEntry, ArchiveSource, Bytes, PackKind, PackSource, Source, Vfs};

use crate::error::{Error, Result};

/// An `.rpack` or a zip, opened to be listed, read, verified or extracted.
#[derive(Debug)]
pub struct Archive {
    path: PathBuf,
    len: u64,
    source: Arc<ArchiveSource>,
    vfs: Vfs,
}

/// What an [`Archive`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ArchiveKind {
    /// A plain `.rpack`.
    Rpack,
    /// A framed `.rpack`.
    Framed,
    /// An `.rpack` with the Zstandard record of later Lysa releases.
    LysaZstd,
    /// A zip.
    Zip,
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
        let source = ArchiveSource::open(path)?;
        let len = path.metadata().map_err(|cause| Error::read(path, cause))?.len();
        Ok(Self::new(path, len, source))
    }

    /// Opens a pack in memory, such as one read from another. Errors call it `name`.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: impl Into<Bytes>) -> Result<Self> {
        let (name, bytes) = (name.as_ref(), bytes.into());
        let len = bytes.len() as u64;
        let source = ArchiveSource::from_bytes(bytes).map_err(|cause| Error::read(name, cause))?;
        Ok(Self::new(name, len, source))
    }

    fn new(path: &Path, len: u64, source: ArchiveSource) -> Self {
        let source = Arc::new(source);
        Self { path: path.into(), len, vfs: Vfs::new(source.clone()), source }
    }

    /// The path that it was opened with.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Told by its content.
    pub fn kind(&self) -> ArchiveKind {
        match self.source.as_pack().map(PackSource::kind) {
            None => ArchiveKind::Zip,
            Some(PackKind::Framed) => ArchiveKind::Framed,
            Some(PackKind::LysaZstd) => ArchiveKind::LysaZstd,
            Some(_) => ArchiveKind::Rpack,
        }
    }

    /// The length of the file.
    pub fn file_len(&self) -> u64 {
        self.len
    }

    /// Whether its entries have checksums, as all but those of Lysa's own builder do.
    pub fn has_checksums(&self) -> bool {
        self.source.as_pack().is_none_or(PackSource::has_checksums)
    }

    /// Its files as a file system, whose reads check the checksums.
    pub fn vfs(&self) -> &Vfs {
        &self.vfs
    }

    /// Its files: in the directory's order for an `.rpack`, sorted for a zip.
    pub fn entries(&self) -> Vec<ArchiveEntry<'_>> {
        self.source.entries()
    }

    /// The flaws that were mended or passed over when it was opened.
    pub fn warnings(&self) -> &[String] {
        self.source.warnings()
    }

    /// Reads all of it, in constant memory, and finds every damaged entry.
    pub fn verify(&self) -> Result<Verification> {
        let faults = self.source.verify().map_err(|cause| Error::read(&self.path, cause))?;
        Ok(Verification { has_checksums: self.has_checksums(), faults })
    }

    /// Unlike [`vfs`](Self::vfs), it gives each cause without the entry's name.
    pub(crate) fn source(&self) -> &dyn Source {
        &*self.source
    }
}
