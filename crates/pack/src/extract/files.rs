//! The rules of extraction, for any kind of pack.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::Path;

use bytesize::ByteSize;
use lysa_replace::Replacement;
use lysa_vfs::{AssetPath, AssetPathBuf, names};

use super::namesakes::Namesakes;
use super::way::{clear_the_way, holds_file};
use crate::error::{Error, Fault, Result};

const ALWAYS_ALLOWED_LEN: u64 = 16 << 30;
const ALLOWED_GROWTH: u64 = 100;
const COMPARED_CHUNK_LEN: usize = 64 << 10;

/// Settings for [`Archive::extract`](crate::Archive::extract) and [`extract_files`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExtractOptions {
    /// The most bytes to write. By default, 16 GiB or 100 times the archive, whichever is more.
    pub max_len: Option<u64>,
    /// Whether to replace files that have other content.
    pub force: bool,
}

/// What an extraction did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Extraction {
    /// The number of files that were written, or were already there with the same content.
    pub files: usize,
    /// Their total length.
    pub len: u64,
    /// Duplicate entries, and names that some systems confuse.
    pub warnings: Vec<Fault>,
    /// The entries that were not written: they are damaged, or their names are unsafe, or this system
    /// refuses their names or takes them for another entry's.
    pub failures: Vec<Fault>,
}

impl ExtractOptions {
    /// Refuses a pack of `pack_len` bytes whose files, of lengths `lens`, are over
    /// [`max_len`](Self::max_len). Entries can share their data, so a small pack could fill a disk.
    pub fn check_len(
        &self,
        pack: &Path,
        pack_len: u64,
        lens: impl IntoIterator<Item = u64>,
    ) -> Result<()> {
        let total = lens.into_iter().fold(0, u64::saturating_add);
        let usual = pack_len.saturating_mul(ALLOWED_GROWTH).max(ALWAYS_ALLOWED_LEN);
        let limit = self.max_len.unwrap_or(usual);
        if total <= limit {
            return Ok(());
        }
        let (total, limit) = (ByteSize(total), ByteSize(limit));
        let message = format!(
            "it unpacks to {total}, over the limit of {limit}; if you trust it, raise the limit (--max-gib)"
        );
        Err(Error::read(pack, io::Error::new(ErrorKind::FileTooLarge, message)))
    }
}

/// Writes the files `paths` under `folder`, which is created if need be. `content` writes the file
/// with the given index, and may be asked for it twice.
///
/// Unless [`force`](ExtractOptions::force) is on, existing files with other content are an
/// [`Error::Faults`], and nothing is written. One bad entry does not stop the rest: look at
/// [`Extraction::failures`]. Nothing is written outside `folder`, whatever links lie in it, and no
/// file is left half written.
pub fn extract_files(
    folder: impl AsRef<Path>,
    paths: &[AssetPathBuf],
    options: &ExtractOptions,
    mut content: impl FnMut(usize, &mut dyn Write) -> io::Result<()>,
) -> Result<Extraction> {
    let folder = folder.as_ref();
    let mut extraction = Extraction::default();
    let (mut missing, mut conflicts) = (Vec::new(), Vec::new());
    for (number, path) in paths.iter().enumerate() {
        if cfg!(windows)
            && let Some(fault) = path.segments().find_map(names::windows_fault)
        {
            extraction.failures.push(Fault::new(path, fault));
            continue;
        }
        let exists = holds_file(folder, path);
        if options.force || !exists {
            missing.push((number, path, exists));
            continue;
        }
        let existing = path.to_disk_path(folder);
        match len_if_equal(&existing, |output| content(number, output)).transpose() {
            Some(outcome) => extraction.record(path, outcome),
            None => {
                let message = "it exists with other content; name another folder, or use --force";
                conflicts.push(Fault::new(existing.display(), message));
            }
        }
    }
    if !conflicts.is_empty() {
        return Err(Error::Faults(conflicts));
    }

    fs::create_dir_all(folder).map_err(|cause| Error::write(folder, cause))?;
    let mut namesakes = Namesakes::new(folder);
    for (number, path, existed) in missing {
        let written = clear_the_way(folder, path)
            .and_then(|()| namesakes.check(path, existed))
            .and_then(|()| write_file(folder, path, |output| content(number, output)));
        match written.inspect(|_| namesakes.add(path)) {
            Err(cause) if would_recur(&cause) => {
                return Err(Error::write(&path.to_disk_path(folder), cause));
            }
            outcome => extraction.record(path, outcome),
        }
    }
    Ok(extraction)
}

impl Extraction {
    fn record(&mut self, path: &AssetPath, len: io::Result<u64>) {
        match len {
            Ok(len) => (self.files, self.len) = (self.files + 1, self.len + len),
            Err(cause) => self.failures.push(Fault::new(path, cause)),
        }
    }
}

fn write_file(
    folder: &Path,
    path: &AssetPath,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<u64> {
    let target = path.to_disk_path(folder);
    let mut file = Replacement::create(&target).map_err(|error| error.cause)?;
    content(&mut file)?;
    file.commit_unsynced().map_err(|error| error.cause)?;
    Ok(fs::metadata(target)?.len())
}

/// Whether every later entry would fail in the same way.
fn would_recur(cause: &io::Error) -> bool {
    use ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    matches!(cause.kind(), StorageFull | QuotaExceeded | ReadOnlyFilesystem)
}

fn len_if_equal(
    existing: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<Option<u64>> {
    let existing = BufReader::with_capacity(COMPARED_CHUNK_LEN, File::open(existing)?);
    let mut comparison = Comparison { existing, len: 0, differs: false };
    match content(&mut comparison) {
        _ if comparison.differs => Ok(None),
        Ok(()) => Ok(comparison.existing.fill_buf()?.is_empty().then_some(comparison.len)),
        Err(cause) => Err(cause),
    }
}

/// Takes bytes for as long as they are those of an existing file.
struct Comparison {
    existing: BufReader<File>,
    len: u64,
    differs: bool,
}

impl Write for Comparison {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let existing = self.existing.fill_buf()?;
        let count = existing.len().min(bytes.len());
        self.differs |= existing[..count] != bytes[..count] || count == 0 && !bytes.is_empty();
        if self.differs {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.existing.consume(count);
        self.len += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
