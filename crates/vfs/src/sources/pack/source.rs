use std::path::Path;
use std::sync::OnceLock;
use std::{fmt, io};

use lysa_rpack::ParseError;

use super::contents::{ArchiveEntry, Contents, PackKind, Policy};
use super::outline::Outline;
use super::plain::Plain;
use crate::memory_limits::DEFAULT_MAX_INFLATED_LEN;
use crate::storage::Storage;
use crate::{AssetPath, Bytes, Kind, Result, Source, Stat, Stream};

/// An `.rpack` of any [kind](PackKind), whose whole directory is checked when it is opened.
///
/// If the pack has checksums, no damaged byte is served. Of several entries with one path, the first
/// is served. An entry stored as `./a` or `a\b` is served under its clean name, unless another entry
/// has that name.
pub struct PackSource {
    contents: Box<dyn Contents>,
    policy: Policy,
    /// Made at the first miss or listing, so that opening and plain reads do not pay for it.
    outline: OnceLock<Outline>,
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

    /// Whether an entry's CRC-32 is checked before its first byte is served, which is the default.
    /// That takes one pass over the entry, even for a stream, once while the pack is open.
    /// Compressed data is checked whatever this says.
    #[must_use]
    pub fn verify_reads(mut self, verify_reads: bool) -> Self {
        self.policy.verify = verify_reads;
        self
    }

    /// The largest compressed file that may be read into memory whole: 1 GiB by default. Larger
    /// ones can still be streamed.
    #[must_use]
    pub fn max_inflated_len(mut self, max_inflated_len: u64) -> Self {
        self.policy.max_inflated_len = max_inflated_len;
        self
    }

    /// The most threads that decode one whole read of a large file in a framed pack. The default is
    /// 8, beyond which the memory's speed decides; 1 keeps the work on the calling thread.
    #[must_use]
    pub fn decode_threads(mut self, most: usize) -> Self {
        self.policy.decode_threads = most;
        self
    }

    /// Whether the pack serves a file of this name.
    pub fn contains(&self, name: &str) -> bool {
        AssetPath::new(name).is_ok_and(|path| self.len_of(path).is_some())
    }

    /// Whether the name of some file starts with the text `prefix`, such as `res/models/`.
    pub fn contains_prefix(&self, prefix: &str) -> bool {
        let prefix = crate::path::without_scheme(prefix);
        self.entries().any(|entry| entry.path.starts_with(prefix))
            || self.outline().aliases.keys().any(|path| path.as_str().starts_with(prefix))
    }

    /// The stored paths that are not served because they are absolute or leave the root.
    pub fn unreachable_paths(&self) -> &[String] {
        &self.outline().unreachable
    }

    /// Told by its content.
    pub fn kind(&self) -> PackKind {
        self.contents.kind()
    }

    /// Without checksums, which only `rpack_builder` and Lysa leave out, damaged data goes unseen.
    pub fn has_checksums(&self) -> bool {
        self.contents.has_checksums()
    }

    /// The directory as it is stored.
    pub fn entries(&self) -> impl Iterator<Item = ArchiveEntry<'_>> {
        self.contents.entries()
    }

    /// Reads the whole pack and returns a message for each fault, naming the entry that holds it.
    pub fn verify(&self) -> io::Result<Vec<String>> {
        self.contents.verify()
    }

    pub(crate) fn from_storage(storage: Storage) -> io::Result<Self> {
        let policy =
            Policy { verify: true, max_inflated_len: DEFAULT_MAX_INFLATED_LEN, decode_threads: 8 };
        Ok(Self { contents: read_directory(storage)?, policy, outline: OnceLock::new() })
    }

    /// Asks under the name itself, and then under the stored name that it is the clean form of.
    #[inline]
    fn find<T>(&self, path: &AssetPath, ask: impl Fn(&str) -> Option<T>) -> Option<T> {
        ask(path.as_str()).or_else(|| ask(self.outline().aliases.get(path)?))
    }

    fn len_of(&self, path: &AssetPath) -> Option<u64> {
        self.find(path, |stored| self.contents.len_of(stored))
    }

    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| self.entries().map(|entry| entry.path).collect())
    }
}

/// The plain reader knows the other kinds well enough to name them in its error.
fn read_directory(storage: Storage) -> io::Result<Box<dyn Contents>> {
    let error = match Plain::new(storage.clone()) {
        Ok(plain) => return Ok(Box::new(plain)),
        Err(error) => error,
    };
    match error.get_ref().and_then(|cause| cause.downcast_ref::<ParseError>()) {
        #[cfg(feature = "zstd")]
        Some(ParseError::Framed) => Ok(Box::new(super::framed::Framed::new(storage)?)),
        #[cfg(feature = "zstd")]
        Some(ParseError::LaterEntryFormat) => Ok(Box::new(super::later::Later::new(storage)?)),
        #[cfg(not(feature = "zstd"))]
        Some(ParseError::Framed | ParseError::LaterEntryFormat) => Err(crate::error::invalid_data(
            "it is a compressed pack, and lysa-vfs was built without its zstd feature",
        )),
        _ => Err(error),
    }
}

impl Source for PackSource {
    fn stat(&self, path: &AssetPath) -> io::Result<Option<Stat>> {
        Ok(self.len_of(path).map(Stat::file).or_else(|| self.outline().tree.stat(path)))
    }

    fn open(&self, path: &AssetPath) -> io::Result<Option<Stream>> {
        self.find(path, |stored| self.contents.open(stored, self.policy)).transpose()
    }

    fn list(&self, dir: &AssetPath, visit: &mut dyn FnMut(&str, Kind)) -> io::Result<()> {
        self.outline().tree.list(dir, visit);
        Ok(())
    }

    fn read(&self, path: &AssetPath) -> io::Result<Option<Bytes>> {
        self.find(path, |stored| self.contents.read(stored, self.policy)).transpose()
    }
}

impl fmt::Debug for PackSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PackSource").field(&self.kind()).finish()
    }
}
