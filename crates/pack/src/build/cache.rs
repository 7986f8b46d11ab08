//! Keeping compressed data from one build to the next.

use std::fmt;
use std::sync::Arc;

/// Changes whenever the same files give other bytes in a compressed pack.
pub const COMPRESSION_VERSION: u32 = lysa_frames::ENCODER_VERSION << 16 | LAYOUT_VERSION;

/// Changes with the way that files are cut, and gathered into frames.
const LAYOUT_VERSION: u32 = 1;

/// Compressing less than this is as quick as looking it up.
const MIN_CACHED_LEN: u64 = 4 << 10;

/// Somewhere to keep compressed data between builds. It is called from several threads.
///
/// It may lose or damage entries at any time: they carry a checksum, and keys cover
/// [`COMPRESSION_VERSION`].
pub trait FrameCache: Send + Sync {
    /// The entry that was put under `key`, if there is one.
    fn get(&self, key: &[u8; 32]) -> Option<Vec<u8>>;

    /// Keeps `entry`, in place of any other under `key`.
    fn put(&self, key: &[u8; 32], entry: &[u8]);
}

/// The caller's cache, if there is one, behind checks of what it returns.
#[derive(Clone, Default)]
pub(super) struct Cache(Option<Arc<dyn FrameCache>>);

impl Cache {
    pub fn new(cache: Arc<dyn FrameCache>) -> Self {
        Self(Some(cache))
    }

    /// What `make` gives for `len` bytes of content. `purpose` and `identity` settle that result.
    pub fn get_or_make<E>(
        &self,
        purpose: &str,
        identity: &[u8],
        len: u64,
        make: impl FnOnce() -> Result<Vec<u8>, E>,
    ) -> Result<Vec<u8>, E> {
        let Some(cache) = self.0.as_ref().filter(|_| len >= MIN_CACHED_LEN) else { return make() };
        let mut key = blake3::Hasher::new_derive_key(purpose);
        key.update(&COMPRESSION_VERSION.to_le_bytes()).update(&len.to_le_bytes()).update(identity);
        let key: [u8; 32] = key.finalize().into();
        // It covers the key, so that an entry under the wrong one fails too.
        let checksum =
            |value: &[u8]| (lysa_frames::hash(value) ^ lysa_frames::hash(&key)).to_le_bytes();

        let mut entry = cache.get(&key).unwrap_or_default();
        if entry.split_last_chunk().is_none_or(|(value, found)| *found != checksum(value)) {
            entry = make()?;
            entry.extend(checksum(&entry));
            cache.put(&key, &entry);
        }
        entry.truncate(entry.len() - size_of::<u64>());
        Ok(entry)
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Cache").field(&self.0.is_some()).finish()
    }
}
