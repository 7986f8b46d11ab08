//! A pack whose entries are stored as they are.

use std::io;

use bytes::Bytes;
use lysa_rpack::{Entry, Index};

use super::contents::{ArchiveEntry, Contents, PackKind, Policy};
use crate::checksum::{Checksums, Expected};
use crate::storage::Storage;
use crate::stream::Stream;

pub(super) struct Plain {
    storage: Storage,
    index: Index,
    checksums: Checksums,
}

impl Plain {
    pub fn new(storage: Storage) -> io::Result<Self> {
        let in_place = match &storage {
            Storage::Memory(bytes) => Index::parse(bytes).ok(),
            Storage::File { .. } => None,
        };
        // Reading also serves a faulty pack in memory, because its errors name the entry.
        let index = in_place.map_or_else(|| Index::read(storage.stream(0, storage.len())?), Ok)?;
        let checksums = Checksums::new(index.entries().len());
        Ok(Self { storage, index, checksums })
    }

    #[inline]
    fn find(&self, path: &str, policy: Policy) -> Option<(Entry<'_>, Option<Expected>)> {
        let (number, entry) = self.index.find_numbered(path)?;
        let crc32 = entry.crc32.filter(|_| policy.verify);
        Some((entry, crc32.is_some().then_some(Expected { number, crc32 })))
    }
}

impl Contents for Plain {
    fn kind(&self) -> PackKind {
        PackKind::Plain
    }

    fn has_checksums(&self) -> bool {
        self.index.summary().has_checksums
    }

    fn entries(&self) -> Box<dyn Iterator<Item = ArchiveEntry<'_>> + '_> {
        Box::new(self.index.entries().map(|Entry { path, offset, size, crc32, .. }| ArchiveEntry {
            path,
            len: size,
            stored_len: size,
            offset: Some(offset),
            crc32,
        }))
    }

    fn len_of(&self, path: &str) -> Option<u64> {
        self.index.find(path).map(|entry| entry.size)
    }

    fn read(&self, path: &str, policy: Policy) -> Option<io::Result<Bytes>> {
        let (entry, expected) = self.find(path, policy)?;
        Some(self.storage.read(entry.offset, entry.size).and_then(|bytes| match expected {
            Some(expected) => self.checksums.check(expected, &bytes).map(|()| bytes),
            None => Ok(bytes),
        }))
    }

    fn open(&self, path: &str, policy: Policy) -> Option<io::Result<Stream>> {
        let (entry, expected) = self.find(path, policy)?;
        Some(self.storage.stream(entry.offset, entry.size).and_then(|stream| match expected {
            Some(expected) => self.checksums.guard(expected, stream),
            None => Ok(stream),
        }))
    }

    fn verify(&self) -> io::Result<Vec<String>> {
        let damage = lysa_rpack::verify(&self.index, self.storage.stream(0, self.storage.len())?)?;
        Ok(damage.iter().map(ToString::to_string).collect())
    }
}
