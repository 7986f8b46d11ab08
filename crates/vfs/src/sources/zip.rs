mod directory;
mod inflate;

use std::fmt;
use std::io::{self, Read};
use std::path::Path;

use rawzip::ZipArchive;

use self::directory::{Directory, describe};
use self::inflate::Inflate;
use crate::error::invalid_data;
use crate::storage::Storage;
use crate::stream::check_crc;
use crate::{AssetPath, Bytes, Error, Kind, Result, Source, Stat, Stream};

pub use directory::ZipEntry;

const DEFAULT_MAX_INFLATED_LEN: u64 = 1 << 30;

/// A zip archive of stored and deflated entries, zip64 included. For one folder of it, wrap it in
/// a [`SubSource`](crate::SubSource).
///
/// Zips often come from strangers, so one is refused whole if it holds a name that leaves the root,
/// a duplicate, a link, or an encrypted or overlapping entry. Every read checks the entry's CRC,
/// and none inflates past the entry's declared size. Seeking back in a deflated entry starts over.
pub struct ZipSource {
    archive: ZipArchive<Storage>,
    directory: Directory,
    max_inflated_len: u64,
}

impl ZipSource {
    /// Keeps the file open and reads each entry from it on demand, from any number of threads.
    pub fn open(file: impl AsRef<Path>) -> Result<Self> {
        Storage::open(file.as_ref(), Self::from_storage)
    }

    /// Maps the file into memory, so that reads of stored entries copy nothing.
    ///
    /// # Safety
    ///
    /// As for [`PackSource::map`](crate::PackSource::map).
    #[cfg(feature = "mmap")]
    #[allow(unsafe_code)]
    pub unsafe fn map(file: impl AsRef<Path>) -> Result<Self> {
        // SAFETY: The caller makes the same promise.
        unsafe { Storage::map(file.as_ref(), Self::from_storage) }
    }

    /// Serves a zip that is embedded, downloaded or read from another source.
    pub fn from_bytes(bytes: impl Into<Bytes>) -> Result<Self> {
        Storage::in_memory(bytes.into(), Self::from_storage)
    }

    /// The largest deflated entry that may be read into memory whole: 1 GiB by default. Larger
    /// ones can still be streamed.
    #[must_use]
    pub fn max_inflated_len(self, max_inflated_len: u64) -> Self {
        Self { max_inflated_len, ..self }
    }

    /// The files, sorted by path.
    pub fn entries(&self) -> &[ZipEntry] {
        &self.directory.entries
    }

    /// Reads every entry and returns the faults, each naming its entry.
    pub fn verify(&self) -> Vec<Error> {
        let mut buffer = vec![0; rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
        let faults = self.entries().iter().filter_map(|entry| {
            self.verify_entry(entry, &mut buffer)
                .err()
                .map(|cause| Error::io(entry.path.as_str(), cause))
        });
        faults.collect()
    }

    pub(crate) fn from_storage(storage: Storage) -> io::Result<Self> {
        let (archive, directory) = Directory::read(storage)?;
        Ok(Self { archive, directory, max_inflated_len: DEFAULT_MAX_INFLATED_LEN })
    }

    fn verify_entry(&self, entry: &ZipEntry, buffer: &mut [u8]) -> io::Result<()> {
        // No checksum covers a name, but it is stored twice.
        let located = self.archive.get_entry(entry.wayfinder).map_err(describe)?;
        let local_name = located.local_header(buffer).map_err(describe)?.file_path();
        if directory::clean_name(local_name.as_ref())? != entry.path {
            return Err(invalid_data("its name differs from the one in its local header"));
        }
        let mut stream = self.stream(entry)?;
        while stream.read(buffer)? > 0 {}
        Ok(())
    }

    /// Where the entry's stored bytes start.
    fn data_offset(&self, entry: &ZipEntry) -> io::Result<u64> {
        match self.archive.get_entry(entry.wayfinder).map_err(describe)?.compressed_data_range() {
            (start, end) if end <= self.archive.get_ref().len() => Ok(start),
            _ => Err(invalid_data("the zip is corrupt: the entry ends past the end of the file")),
        }
    }

    fn stream(&self, entry: &ZipEntry) -> io::Result<Stream> {
        let (storage, offset) = (self.archive.get_ref(), self.data_offset(entry)?);
        if !entry.is_deflated {
            return Ok(storage.stream(offset, entry.len)?.with_crc(entry.crc32));
        }
        let inflate = Inflate::new(storage.stream(offset, entry.stored_len)?, entry.len);
        let stream = Stream::new(inflate, entry.len).with_crc(entry.crc32);
        Ok(stream.with_max_whole_len(self.max_inflated_len))
    }
}

impl Source for ZipSource {
    fn stat(&self, path: &AssetPath) -> io::Result<Option<Stat>> {
        let file = self.directory.find(path).map(|entry| Stat::file(entry.len));
        Ok(file.or_else(|| self.directory.tree.stat(path)))
    }

    fn open(&self, path: &AssetPath) -> io::Result<Option<Stream>> {
        self.directory.find(path).map(|entry| self.stream(entry)).transpose()
    }

    fn list(&self, dir: &AssetPath, visit: &mut dyn FnMut(&str, Kind)) -> io::Result<()> {
        self.directory.tree.list(dir, visit);
        Ok(())
    }

    fn read(&self, path: &AssetPath) -> io::Result<Option<Bytes>> {
        let Some(entry) = self.directory.find(path) else { return Ok(None) };
        if entry.is_deflated {
            return self.stream(entry)?.into_bytes().map(Some);
        }
        let bytes = self.archive.get_ref().read(self.data_offset(entry)?, entry.len)?;
        check_crc(crc32fast::hash(&bytes), entry.crc32)?;
        Ok(Some(bytes))
    }
}

impl fmt::Debug for ZipSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ZipSource").field("files", &self.entries().len()).finish()
    }
}
