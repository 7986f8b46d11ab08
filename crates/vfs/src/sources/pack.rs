use std::collections::HashMap;
use std::path::Path;
use std::sync::OnceLock;
use std::{fmt, io};

use lysa_rpack::{Damage, Entry, Index};

use crate::storage::Storage;
use crate::stream::check_crc;
use crate::{AssetPath, AssetPathBuf, Bytes, DirectoryTree, Kind, Result, Source, Stat, Stream};

/// An `.rpack`, whose whole directory is checked when it is opened.
///
/// Of several entries with one path, the first is served. An entry stored as `./a` or `a\b` is
/// served under its clean name, unless another entry has that name.
pub struct PackSource {
    storage: Storage,
    index: Index,
    verify_reads: bool,
    /// Made at the first miss or listing, so that opening and plain reads do not pay for it.
    outline: OnceLock<Outline>,
}

#[derive(Default)]
struct Outline {
    tree: DirectoryTree,
    /// The stored paths of entries that are served under a cleaned one.
    aliases: HashMap<AssetPathBuf, String>,
    unreachable: Vec<String>,
}

impl PackSource {
    /// Keeps the file open and reads each entry from it on demand, from any number of threads.
    pub fn open(file: impl AsRef<Path>) -> Result<Self> {
        Storage::open(file.as_ref(), Self::from_storage)
    }

    /// Maps the file into memory, so that reads copy nothing.
    ///
    /// # Safety
    ///
    /// The file must not be written to or truncated while the source or any bytes read from it
    /// live. Renaming a new pack over it, as our tools do, is safe.
    #[cfg(feature = "mmap")]
    #[allow(unsafe_code)]
    pub unsafe fn map(file: impl AsRef<Path>) -> Result<Self> {
        // SAFETY: The caller makes the same promise.
        unsafe { Storage::map(file.as_ref(), Self::from_storage) }
    }

    /// Serves slices of a pack that is embedded, downloaded or read from another source.
    pub fn from_bytes(bytes: impl Into<Bytes>) -> Result<Self> {
        Storage::in_memory(bytes.into(), Self::from_storage)
    }

    /// Whether reads check the entry's checksum, if the pack has checksums. Off by default, as it
    /// touches every byte. A stream is checked once it has been read from start to end.
    #[must_use]
    pub fn verify_reads(self, verify_reads: bool) -> Self {
        Self { verify_reads, ..self }
    }

    /// Whether the pack serves a file of this name.
    pub fn contains(&self, name: &str) -> bool {
        AssetPath::new(name).is_ok_and(|path| self.find(path).is_some())
    }

    /// Whether the name of some file starts with the text `prefix`, such as `res/models/`.
    pub fn contains_prefix(&self, prefix: &str) -> bool {
        let prefix = crate::path::without_scheme(prefix);
        self.index.entries().any(|entry| entry.path.starts_with(prefix))
            || self.outline().aliases.keys().any(|path| path.as_str().starts_with(prefix))
    }

    /// The stored paths that are not served because they are absolute or leave the root.
    pub fn unreachable_paths(&self) -> &[String] {
        &self.outline().unreachable
    }

    /// The directory as it is stored.
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// Reads the whole pack and returns every fault. Without checksums, damaged data cannot be seen.
    pub fn verify(&self) -> io::Result<Vec<Damage>> {
        lysa_rpack::verify(&self.index, self.storage.stream(0, self.storage.len())?)
    }

    pub(crate) fn from_storage(storage: Storage) -> io::Result<Self> {
        let in_place = match &storage {
            Storage::Memory(bytes) => Index::parse(bytes).ok(),
            Storage::File { .. } => None,
        };
        // Reading also serves a faulty pack in memory, because its errors name the entry.
        let index = in_place.map_or_else(|| Index::read(storage.stream(0, storage.len())?), Ok)?;
        Ok(Self { storage, index, verify_reads: false, outline: OnceLock::new() })
    }

    #[inline]
    fn find(&self, path: &AssetPath) -> Option<Entry<'_>> {
        self.index
            .find(path.as_str())
            .or_else(|| self.index.find(self.outline().aliases.get(path)?))
    }

    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| {
            let mut outline = Outline::default();
            self.index.entries().for_each(|entry| outline.add(entry.path));
            outline
        })
    }

    fn expected_crc(&self, entry: &Entry<'_>) -> Option<u32> {
        entry.crc32.filter(|_| self.verify_reads)
    }
}

impl Outline {
    fn add(&mut self, stored: &str) {
        match AssetPath::new(stored) {
            Ok(path) if path == stored => self.tree.insert(path, Kind::File),
            _ => match AssetPath::clean(stored) {
                Ok(path) if !path.is_root() => {
                    self.tree.insert(&path, Kind::File);
                    self.aliases.entry(path).or_insert_with(|| stored.into());
                }
                _ => self.unreachable.push(stored.into()),
            },
        }
    }
}

impl Source for PackSource {
    fn stat(&self, path: &AssetPath) -> io::Result<Option<Stat>> {
        Ok(self
            .find(path)
            .map(|entry| Stat::file(entry.size))
            .or_else(|| self.outline().tree.stat(path)))
    }

    fn open(&self, path: &AssetPath) -> io::Result<Option<Stream>> {
        let Some(entry) = self.find(path) else { return Ok(None) };
        let stream = self.storage.stream(entry.offset, entry.size)?;
        Ok(Some(match self.expected_crc(&entry) {
            Some(expected) => stream.with_crc(expected),
            None => stream,
        }))
    }

    fn list(&self, dir: &AssetPath, visit: &mut dyn FnMut(&str, Kind)) -> io::Result<()> {
        self.outline().tree.list(dir, visit);
        Ok(())
    }

    fn read(&self, path: &AssetPath) -> io::Result<Option<Bytes>> {
        let Some(entry) = self.find(path) else { return Ok(None) };
        let bytes = self.storage.read(entry.offset, entry.size)?;
        if let Some(expected) = self.expected_crc(&entry) {
            check_crc(crc32fast::hash(&bytes), expected)?;
        }
        Ok(Some(bytes))
    }
}

impl fmt::Debug for PackSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PackSource").field(&self.index.summary()).finish()
    }
}
