//! A pack with the record of later Lysa releases.

use std::io;

use bytes::Bytes;
use lysa_rpack::later::{Directory, Entry};

use super::contents::{ArchiveEntry, Contents, PackKind, Policy};
use crate::checksum::{Checksums, Expected};
use crate::memory_limits::check_inflated_len;
use crate::sequential::{Decoder, Sequential};
use crate::storage::Storage;
use crate::stream::Stream;

pub(super) struct Later {
    storage: Storage,
    directory: Directory,
    checksums: Checksums,
}

impl Later {
    pub fn new(storage: Storage) -> io::Result<Self> {
        let directory = Directory::read(storage.stream(0, storage.len())?)?;
        let checksums = Checksums::new(directory.entries().len());
        Ok(Self { storage, directory, checksums })
    }

    fn read_whole(&self, number: usize, entry: Entry<'_>, policy: Policy) -> io::Result<Bytes> {
        if entry.is_compressed {
            check_inflated_len(entry.size, policy.max_inflated_len)?;
        }
        let stored = self.storage.read(entry.offset, entry.stored_size)?;
        if entry.is_compressed {
            return Ok(entry.decode(&stored)?.into());
        }
        if policy.verify && entry.crc32.is_some() {
            self.checksums.check(Expected { number, crc32: entry.crc32 }, &stored)?;
        }
        Ok(stored)
    }

    fn stream(&self, number: usize, entry: Entry<'_>, policy: Policy) -> io::Result<Stream> {
        let (expected, stream) = (Expected { number, crc32: entry.crc32 }, self.unchecked(entry)?);
        if entry.is_compressed {
            // A Zstandard frame's own checksum is at its end, so it needs the first pass too.
            Ok(self.checksums.guard(expected, stream)?.with_max_whole_len(policy.max_inflated_len))
        } else if policy.verify && entry.crc32.is_some() {
            self.checksums.guard(expected, stream)
        } else {
            Ok(stream)
        }
    }

    fn unchecked(&self, mut entry: Entry<'_>) -> io::Result<Stream> {
        if !entry.is_compressed {
            return self.storage.stream(entry.offset, entry.size);
        }
        entry.crc32 = None;
        let (entry, storage) = (entry.without_path(), self.storage.clone());
        let start = move || -> io::Result<Decoder> {
            Ok(Box::new(entry.stream(storage.stream(entry.offset, entry.stored_size)?)))
        };
        Ok(Stream::new(Sequential::new(entry.size, start), entry.size))
    }
}

impl Contents for Later {
    fn kind(&self) -> PackKind {
        PackKind::LysaZstd
    }

    fn has_checksums(&self) -> bool {
        self.directory.entries().all(|entry| entry.crc32.is_some())
    }

    fn entries(&self) -> Box<dyn Iterator<Item = ArchiveEntry<'_>> + '_> {
        Box::new(self.directory.entries().map(|entry| ArchiveEntry {
            path: entry.path,
            len: entry.size,
            stored_len: entry.stored_size,
            offset: Some(entry.offset),
            crc32: entry.crc32,
        }))
    }

    fn len_of(&self, path: &str) -> Option<u64> {
        self.directory.find(path).map(|entry| entry.size)
    }

    fn read(&self, path: &str, policy: Policy) -> Option<io::Result<Bytes>> {
        let (number, entry) = self.directory.find_numbered(path)?;
        Some(self.read_whole(number, entry, policy))
    }

    fn open(&self, path: &str, policy: Policy) -> Option<io::Result<Stream>> {
        let (number, entry) = self.directory.find_numbered(path)?;
        Some(self.stream(number, entry, policy))
    }

    fn verify(&self) -> io::Result<Vec<String>> {
        let faults = self.directory.entries().enumerate().filter_map(|(number, entry)| {
            let expected = Expected { number, crc32: entry.crc32 };
            let check = |mut stream| self.checksums.check_stream(expected, &mut stream);
            let cause = self.unchecked(entry).and_then(check).err()?;
            Some(format!("{}: {cause}", entry.path))
        });
        Ok(faults.collect())
    }
}
