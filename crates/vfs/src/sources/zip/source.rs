use std::fmt;
use std::io::{self, BufReader};
use std::path::Path;

use rawzip::ZipArchive;

use super::directory::{Directory, describe};
use super::entry::{ZipEntry, name_hash};
use super::method::Method;
use crate::checksum::{Checksums, Expected};
use crate::error::invalid_data;
use crate::memory_limits::DEFAULT_MAX_INFLATED_LEN;
use crate::sequential::{Decoder, Sequential};
use crate::storage::Storage;
use crate::{AssetPath, Bytes, Error, Kind, Result, Source, Stat, Stream};

const INPUT_BUFFER_LEN: u64 = 32 << 10;

/// A zip archive of stored and deflated entries, zip64 included; features add Zstandard, bzip2,
/// LZMA, XZ and PPMd. For one folder of it, wrap it in a [`SubSource`](crate::SubSource).
///
/// Zips often come from strangers, so one is refused whole if a name leaves the root or entries
/// overlap. An entry that is encrypted, a link, or stored twice with different content is an error
/// when it is read. No byte of an entry is served before its CRC has matched, and none inflates past
/// its declared size. Seeking back in a compressed entry starts over.
pub struct ZipSource {
    archive: ZipArchive<Storage>,
    directory: Directory,
    checksums: Checksums,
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

    /// The largest compressed entry that may be read into memory whole: 1 GiB by default. Larger
    /// ones can still be streamed.
    #[must_use]
    pub fn max_inflated_len(self, max_inflated_len: u64) -> Self {
        Self { max_inflated_len, ..self }
    }

    /// The files, sorted by path.
    pub fn entries(&self) -> &[ZipEntry] {
        &self.directory.entries
    }

    /// The flaws that were mended or passed over when the zip was opened.
    pub fn warnings(&self) -> &[String] {
        &self.directory.warnings
    }

    /// Reads every entry and returns the faults, each naming its entry.
    pub fn verify(&self) -> Vec<Error> {
        let mut buffer = vec![0; rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
        let faults = self.entries().iter().enumerate().filter_map(|(number, entry)| {
            let cause = self.verify_entry(number, entry, &mut buffer).err()?;
            Some(Error::io(entry.path.as_str(), cause))
        });
        let shortfall = self.directory.shortfall.iter();
        faults.chain(shortfall.map(|fault| Error::io("directory", invalid_data(fault)))).collect()
    }

    pub(crate) fn from_storage(storage: Storage) -> io::Result<Self> {
        let (archive, directory) = Directory::read(storage)?;
        let checksums = Checksums::new(directory.entries.len());
        Ok(Self { archive, directory, checksums, max_inflated_len: DEFAULT_MAX_INFLATED_LEN })
    }

    fn verify_entry(&self, number: usize, entry: &ZipEntry, buffer: &mut [u8]) -> io::Result<()> {
        // No checksum covers a name, but it is stored twice.
        let located = self.archive.get_entry(entry.wayfinder).map_err(describe)?;
        let local_name = located.local_header(buffer).map_err(describe)?.file_path();
        if name_hash(local_name.as_ref()) != entry.name_hash {
            return Err(invalid_data("its name differs from the one in its local header"));
        }
        let expected = Expected { number, crc32: Some(entry.crc32) };
        self.checksums.check_stream(expected, &mut self.unchecked_stream(entry)?)
    }

    /// Where the entry's stored bytes start.
    fn data_offset(&self, entry: &ZipEntry) -> io::Result<u64> {
        match self.archive.get_entry(entry.wayfinder).map_err(describe)?.compressed_data_range() {
            (start, end) if end <= self.archive.get_ref().len() => Ok(start),
            _ => Err(invalid_data("the zip is corrupt: the entry ends past the end of the file")),
        }
    }

    fn unchecked_stream(&self, entry: &ZipEntry) -> io::Result<Stream> {
        let method = entry.method.clone().map_err(invalid_data)?;
        let (offset, stored_len) = (self.data_offset(entry)?, entry.stored_len);
        if method == Method::Store {
            return self.archive.get_ref().stream(offset, stored_len);
        }
        let (storage, len) = (self.archive.get_ref().clone(), entry.len);
        let start = move || -> io::Result<Decoder> {
            let capacity = stored_len.clamp(1, INPUT_BUFFER_LEN) as usize;
            let input = BufReader::with_capacity(capacity, storage.stream(offset, stored_len)?);
            method.decoder(input, len)
        };
        Ok(Stream::new(Sequential::new(len, start), len))
    }
}

impl Source for ZipSource {
    fn stat(&self, path: &AssetPath) -> io::Result<Option<Stat>> {
        let file = self.directory.find(path).map(|(_, entry)| Stat::file(entry.len));
        Ok(file.or_else(|| self.directory.tree.stat(path)))
    }

    fn open(&self, path: &AssetPath) -> io::Result<Option<Stream>> {
        let Some((number, entry)) = self.directory.find(path) else { return Ok(None) };
        let expected = Expected { number, crc32: Some(entry.crc32) };
        let stream = self.checksums.guard(expected, self.unchecked_stream(entry)?)?;
        Ok(Some(match entry.method {
            Ok(Method::Store) => stream,
            _ => stream.with_max_whole_len(self.max_inflated_len),
        }))
    }

    fn list(&self, dir: &AssetPath, visit: &mut dyn FnMut(&str, Kind)) -> io::Result<()> {
        self.directory.tree.list(dir, visit);
        Ok(())
    }

    fn read(&self, path: &AssetPath) -> io::Result<Option<Bytes>> {
        let Some((number, entry)) = self.directory.find(path) else { return Ok(None) };
        let bytes = match entry.method {
            Ok(Method::Store) => self.archive.get_ref().read(self.data_offset(entry)?, entry.len),
            _ => {
                self.unchecked_stream(entry)?.with_max_whole_len(self.max_inflated_len).into_bytes()
            }
        }?;
        self.checksums.check(Expected { number, crc32: Some(entry.crc32) }, &bytes)?;
        Ok(Some(bytes))
    }
}

impl fmt::Debug for ZipSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ZipSource").field("files", &self.entries().len()).finish()
    }
}
