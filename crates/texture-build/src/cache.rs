//! Finished textures, kept under a hash of all that decides their bytes.

use std::fmt;

/// A hash of what every encoder, quality and filter makes of a set of probe images.
///
/// A test works it out again, so the output cannot change while this stays the same. Every
/// [`CacheKey`] covers it, and so must the key of any cache of files that hold textures.
pub const OUTPUT_DIGEST: &str = "0df5828e04bf4330";

/// Keeps finished textures between conversions. Its methods are called from worker threads.
///
/// A cache cannot fail a conversion: it answers `None` for what it cannot read, and drops what it
/// cannot store. An entry carries its own checksum, so a damaged one is only a miss.
pub trait TextureCache: Sync {
    /// The bytes last stored under `key`.
    fn get(&self, key: &CacheKey) -> Option<Vec<u8>>;

    /// Stores `entry` under `key`.
    fn put(&self, key: &CacheKey, entry: &[u8]);
}

/// A hash of all that decides a texture's bytes: source content, recipe, settings and encoder.
///
/// It displays as 64 hexadecimal digits, which suit a file name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CacheKey([u8; 32]);

impl CacheKey {
    /// The `Debug` text of `options` has every field, also one that is added later.
    pub(crate) fn new(options: impl fmt::Debug, sources: &[Option<blake3::Hash>]) -> Self {
        let version = env!("CARGO_PKG_VERSION");
        let text = format!("{:?}", (version, OUTPUT_DIGEST, options, sources));
        Self(blake3::hash(text.as_bytes()).into())
    }

    /// The hash itself.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl fmt::Display for CacheKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

/// The `length` bytes of blocks under `key`, if the cache has them undamaged.
pub(crate) fn fetch(cache: &dyn TextureCache, key: &CacheKey, length: usize) -> Option<Vec<u8>> {
    let mut entry = cache.get(key)?;
    let (blocks, checksum) = entry.split_at_checked(length)?;
    if blake3::keyed_hash(&key.0, blocks) != *checksum {
        return None;
    }
    entry.truncate(length);
    Some(entry)
}

pub(crate) fn store(cache: &dyn TextureCache, key: &CacheKey, blocks: &mut Vec<u8>) {
    let (length, checksum) = (blocks.len(), blake3::keyed_hash(&key.0, blocks));
    blocks.reserve_exact(blake3::OUT_LEN);
    blocks.extend(checksum.as_bytes());
    cache.put(key, blocks);
    blocks.truncate(length);
}
