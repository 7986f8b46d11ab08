//! Bytes that may still be on disk.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use lysa_stamp::FileStamp;

/// A file's bytes, or a part of them, either in memory or on disk. It is cheap to clone.
///
/// One on disk holds neither memory nor a file descriptor, so a scene can have thousands.
#[derive(Clone, Debug)]
pub struct Blob(Storage);

#[derive(Clone, Debug)]
enum Storage {
    Memory(Bytes),
    Disk { file: Arc<DiskFile>, offset: u64, len: u64 },
}

#[derive(Debug)]
struct DiskFile {
    path: PathBuf,
    stamp: FileStamp,
}

impl Blob {
    /// Refers to a file on disk, without reading it yet.
    ///
    /// # Errors
    ///
    /// If the path is not that of a readable, ordinary file.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        // Checked before opening, which would block on a named pipe.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            let what = if metadata.is_dir() { "a folder" } else { "a device or a pipe" };
            let cause = format!("it is {what}, not a file");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        let stamp = FileStamp::of_open(&File::open(path)?)?;
        let file = Arc::new(DiskFile { path: path.to_owned(), stamp });
        Ok(Self(Storage::Disk { file, offset: 0, len: stamp.len() }))
    }

    /// The length in bytes.
    pub fn len(&self) -> u64 {
        match &self.0 {
            Storage::Memory(bytes) => bytes.len() as u64,
            Storage::Disk { len, .. } => *len,
        }
    }

    /// Whether there are no bytes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The file that holds the bytes, if they are on disk.
    pub fn path(&self) -> Option<&Path> {
        match &self.0 {
            Storage::Memory(_) => None,
            Storage::Disk { file, .. } => Some(&file.path),
        }
    }

    /// The bytes. Those on disk are read anew by each call.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or has changed since [`Blob::open`].
    pub fn read(&self) -> io::Result<Bytes> {
        match &self.0 {
            Storage::Memory(bytes) => Ok(bytes.clone()),
            Storage::Disk { file, offset, len } => file.read(*offset, *len).map(Bytes::from),
        }
    }

    /// A part of it, or `None` if that runs past the end.
    pub(crate) fn slice(&self, start: u64, len: u64) -> Option<Self> {
        let end = start.checked_add(len).filter(|&end| end <= self.len())?;
        Some(Self(match &self.0 {
            Storage::Memory(bytes) => Storage::Memory(bytes.slice(start as usize..end as usize)),
            Storage::Disk { file, offset, .. } => {
                Storage::Disk { file: Arc::clone(file), offset: offset + start, len }
            }
        }))
    }

    /// Reads the first `len` bytes, or all if there are fewer.
    pub(crate) fn head(&self, len: u64) -> io::Result<Bytes> {
        self.slice(0, len).as_ref().unwrap_or(self).read()
    }
}

impl DiskFile {
    fn read(&self, offset: u64, len: u64) -> io::Result<Vec<u8>> {
        let mut file = File::open(&self.path)?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(usize::try_from(len).unwrap_or(usize::MAX))?;
        file.seek(SeekFrom::Start(offset))?;
        (&file).take(len).read_to_end(&mut bytes)?;
        // A backup tool may link the file meanwhile, which is no reason to fail.
        let is_unchanged = FileStamp::of_open(&file)?.has_length_and_time_of(&self.stamp);
        if bytes.len() as u64 != len || !is_unchanged {
            return Err(io::Error::other("the file changed while it was being read"));
        }
        Ok(bytes)
    }
}

impl From<Bytes> for Blob {
    fn from(bytes: Bytes) -> Self {
        Self(Storage::Memory(bytes))
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Bytes::from(bytes).into()
    }
}

impl From<&'static [u8]> for Blob {
    fn from(bytes: &'static [u8]) -> Self {
        Bytes::from(bytes).into()
    }
}
