//! Writing a pack's files into a folder, and nowhere else.

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use lysa_vfs::{AssetPath, AssetPathBuf, names};

use crate::{Archive, ByteSize, Error, Fault, Replacement, Result};

const CHUNK_LEN: usize = 256 << 10;
const ALWAYS_ALLOWED_LEN: u64 = 16 << 30;
const ALLOWED_GROWTH: u64 = 100;

/// Settings for [`Archive::extract`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExtractOptions {
    /// The most bytes to write. By default, 16 GiB or 100 times the archive, whichever is more.
    pub max_len: Option<u64>,
}

/// The outcome of [`Archive::extract`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Extraction {
    /// The number of files written.
    pub files: usize,
    /// Their total length.
    pub len: u64,
    /// Duplicate entries, and names that some systems confuse.
    pub warnings: Vec<Fault>,
    /// The entries that were not written, because they are damaged or their names are unsafe.
    pub failures: Vec<Fault>,
}

impl Archive {
    /// Writes every sound entry under `folder`, which is created if need be, replacing files of
    /// the same name. One bad entry does not stop the rest: look at [`Extraction::failures`].
    ///
    /// Nothing is written outside `folder`, whatever the entries are called and whatever links
    /// already lie in it, and no file is left half written.
    pub fn extract(
        &self,
        folder: impl AsRef<Path>,
        options: &ExtractOptions,
    ) -> Result<Extraction> {
        let folder = folder.as_ref();
        self.check_total_len(options)?;
        let mut extraction = Extraction::default();
        let paths = self.distinct_paths(&mut extraction);
        fs::create_dir_all(folder).map_err(|cause| Error::write(folder, cause))?;
        let mut buffer = vec![0; CHUNK_LEN];
        for path in &paths {
            match self.extract_file(path, folder, &mut buffer) {
                Ok(len) => {
                    (extraction.files, extraction.len) =
                        (extraction.files + 1, extraction.len + len)
                }
                Err(error) if would_recur(&error) => return Err(error),
                Err(Error::Read { cause, .. } | Error::Write { cause, .. }) => {
                    extraction.failures.push(Fault::new(path, cause));
                }
                Err(error) => extraction.failures.push(Fault::new(path, error)),
            }
        }
        Ok(extraction)
    }

    fn check_total_len(&self, options: &ExtractOptions) -> Result<()> {
        let total = self.entries().iter().fold(0, |sum: u64, entry| sum.saturating_add(entry.len));
        let usual = self.file_len().saturating_mul(ALLOWED_GROWTH).max(ALWAYS_ALLOWED_LEN);
        let limit = options.max_len.unwrap_or(usual);
        if total <= limit {
            return Ok(());
        }
        let (total, limit) = (ByteSize(total), ByteSize(limit));
        let message = format!(
            "it unpacks to {total}, over the limit of {limit}; if you trust it, raise the limit (--max-gib)"
        );
        Err(Error::read(self.path(), io::Error::new(ErrorKind::FileTooLarge, message)))
    }

    fn distinct_paths(&self, extraction: &mut Extraction) -> Vec<AssetPathBuf> {
        let (mut paths, mut seen) = (Vec::new(), HashSet::new());
        for entry in self.entries() {
            match AssetPath::clean(entry.path) {
                Err(error) => extraction.failures.push(Fault::new(entry.path, error.fault)),
                Ok(path) if path.is_root() => {
                    extraction.failures.push(Fault::new(entry.path, "it names no file"))
                }
                Ok(path) if seen.insert(path.clone()) => paths.push(path),
                Ok(path) => {
                    let message = format!("duplicate entry; only one {path} is written");
                    extraction.warnings.push(Fault::new(entry.path, message));
                }
            }
        }
        for (first, second) in names::collisions(paths.iter().map(|path| path.as_str())) {
            let message = format!("on Windows and macOS this is the same name as {first}");
            extraction.warnings.push(Fault::new(second, message));
        }
        paths
    }

    fn extract_file(&self, path: &AssetPath, folder: &Path, buffer: &mut [u8]) -> Result<u64> {
        let mut stream = self.vfs().open(path)?;
        let mut file = create_within(folder, path)?;
        loop {
            match stream.read(buffer).map_err(|cause| Error::read(self.path(), cause))? {
                0 => return Ok(file.commit_unsynced().map(|()| stream.len())?),
                count => file
                    .write_all(&buffer[..count])
                    .map_err(|cause| Error::write(file.target(), cause))?,
            }
        }
    }
}

/// Whether every later entry would fail in the same way.
fn would_recur(error: &Error) -> bool {
    use ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    matches!(error, Error::Write { cause, .. } if matches!(cause.kind(), StorageFull | QuotaExceeded | ReadOnlyFilesystem))
}

/// Starts the file `path` under `folder`, for a name that came from an archive. The folders on the
/// way are created, and a symbolic link or device on the way is refused.
pub fn create_within(folder: &Path, path: &AssetPath) -> Result<Replacement> {
    let target = path.to_disk_path(folder);
    clear_the_way(folder, path).map_err(|cause| Error::write(&target, cause))?;
    Ok(Replacement::create(target)?)
}

fn clear_the_way(folder: &Path, path: &AssetPath) -> io::Result<()> {
    if cfg!(windows) && path.segments().any(is_special_on_windows) {
        return Err(io::Error::new(ErrorKind::InvalidFilename, "Windows does not allow this name"));
    }
    let mut step = folder.to_path_buf();
    let mut segments = path.segments().peekable();
    while let Some(segment) = segments.next() {
        step.push(segment);
        let needs_folder = segments.peek().is_some();
        let obstacle = match fs::symlink_metadata(&step) {
            Ok(found) if found.is_symlink() => "a symbolic link, which is not followed",
            Ok(found) if needs_folder && !found.is_dir() => "not a folder",
            Ok(found) if !needs_folder && !found.is_file() => "not a regular file",
            Err(_) if needs_folder => {
                fs::create_dir_all(&step)?;
                continue;
            }
            _ => continue,
        };
        return Err(io::Error::other(format!("{} is {obstacle}", step.display())));
    }
    Ok(())
}

/// Names that Windows takes for a drive, a data stream, a device or another name.
fn is_special_on_windows(segment: &str) -> bool {
    let stem = segment.split('.').next().unwrap_or(segment).trim_end().to_ascii_uppercase();
    let is_port = matches!(
        stem.as_bytes(),
        [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']
    );
    let is_device =
        is_port || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str());
    is_device || segment.contains(':') || segment.ends_with(['.', ' '])
}

#[cfg(test)]
mod tests {
    use super::is_special_on_windows;

    #[test]
    fn windows_devices_drives_and_aliases_are_recognised() {
        assert!(
            ["con", "NUL.txt", "com1.a.b", "C:x", "a:stream", ".. ", "a."]
                .map(is_special_on_windows)
                == [true; 7]
        );
        assert!(["console", "com0", ".hidden", "a b.txt"].map(is_special_on_windows) == [false; 4]);
    }
}
