//! A pack of compressed frames.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use lysa_rpack::framed::{self, Directory, File, Reader};

use super::contents::{ArchiveEntry, Contents, PackKind, Policy};
use super::crew;
use crate::memory_limits::check_inflated_len;
use crate::storage::Storage;
use crate::stream::{Stream, seek_position};

/// Past this many whole reads at once, each further one sets up a reader of its own.
const KEPT_READERS: usize = 64;

pub(super) struct Framed {
    pack: Arc<Pack>,
    /// Made when first needed. A read takes any that is free, and never waits for one.
    readers: [Mutex<Option<Box<Reader>>>; KEPT_READERS],
}

struct Pack {
    storage: Storage,
    directory: Directory,
}

impl Framed {
    pub fn new(storage: Storage) -> io::Result<Self> {
        let directory = Directory::read(storage.stream(0, storage.len())?)?;
        directory.check_len(storage.len())?;
        let readers = [const { Mutex::new(None) }; KEPT_READERS];
        Ok(Self { pack: Arc::new(Pack { storage, directory }), readers })
    }

    fn read_whole(&self, file: File<'_>, policy: Policy) -> io::Result<Vec<u8>> {
        crew::read(file, policy.decode_threads, |offset, output| {
            let mut read = |reader: &mut Reader| {
                reader.read_at(&self.pack.storage, file, offset, output).map(drop)
            };
            match self.readers.iter().find_map(|reader| reader.try_lock().ok()) {
                Some(mut reader) => read(reader.get_or_insert_default()),
                None => read(&mut Reader::new()),
            }
        })
    }
}

impl Contents for Framed {
    fn kind(&self) -> PackKind {
        PackKind::Framed
    }

    fn has_checksums(&self) -> bool {
        true
    }

    fn entries(&self) -> Box<dyn Iterator<Item = ArchiveEntry<'_>> + '_> {
        let directory = &self.pack.directory;
        Box::new(directory.files().zip(directory.shares()).map(|(file, share)| ArchiveEntry {
            path: file.path(),
            len: file.len(),
            stored_len: share.stored_len,
            offset: None,
            crc32: None,
        }))
    }

    fn len_of(&self, path: &str) -> Option<u64> {
        self.pack.directory.find(path).map(|file| file.len())
    }

    fn read(&self, path: &str, policy: Policy) -> Option<io::Result<Bytes>> {
        let file = self.pack.directory.find(path)?;
        let allowed = check_inflated_len(file.len(), policy.max_inflated_len);
        Some(allowed.and_then(|()| self.read_whole(file, policy)).map(Bytes::from))
    }

    fn open(&self, path: &str, policy: Policy) -> Option<io::Result<Stream>> {
        let file = self.pack.directory.find(path)?;
        let (number, len) = (file.number(), file.len());
        let cursor =
            Cursor { pack: self.pack.clone(), reader: Reader::new(), number, len, position: 0 };
        Some(Ok(Stream::new(cursor, len).with_max_whole_len(policy.max_inflated_len)))
    }

    fn verify(&self) -> io::Result<Vec<String>> {
        let Pack { storage, directory } = &*self.pack;
        let damage = Reader::new().verify(storage, directory)?;
        let appended = storage.len() - directory.header().pack_len();
        let appended = (appended > 0).then(|| lysa_rpack::Damage::Appended(appended).to_string());
        Ok(damage.iter().map(ToString::to_string).chain(appended).collect())
    }
}

impl framed::Storage for Storage {
    type Error = io::Error;

    fn stored<'a>(&'a self, range: Range<u64>, buffer: &'a mut Vec<u8>) -> io::Result<&'a [u8]> {
        self.view(range, buffer)
    }
}

/// A position in one file.
struct Cursor {
    pack: Arc<Pack>,
    reader: Reader,
    number: usize,
    len: u64,
    position: u64,
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let file = self.pack.directory.file(self.number).ok_or(io::ErrorKind::NotFound)?;
        let count = self.reader.read_at(&self.pack.storage, file, self.position, buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.position = seek_position(target, self.position, self.len)?;
        Ok(self.position)
    }
}
