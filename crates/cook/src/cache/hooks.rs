//! The cache as the texture pipeline and the pack writer see it. They check their own entries.
//!
//! Neither hears of a failure to store one: a full or read-only cache is reported when the record
//! of the model or the pack cannot be written.

use std::sync::{Mutex, PoisonError};

use lysa_convert::{CacheKey, TextureCache};
use lysa_pack::FrameCache;

use super::shelf::Shelf;
use super::store::Cache;
use crate::hash::Hash;

/// Notes which textures one step asks for, so that pruning keeps them as long as its product.
pub(crate) struct Textures<'a> {
    cache: &'a Cache,
    keys: Mutex<Vec<Hash>>,
}

impl<'a> Textures<'a> {
    pub fn new(cache: &'a Cache) -> Self {
        Self { cache, keys: Mutex::default() }
    }

    pub fn into_keys(self) -> Vec<Hash> {
        self.keys.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl TextureCache for Textures<'_> {
    fn get(&self, key: &CacheKey) -> Option<Vec<u8>> {
        let key = Hash::from(*key.as_bytes());
        self.keys.lock().unwrap_or_else(PoisonError::into_inner).push(key);
        self.cache.read(Shelf::Textures, key)
    }

    fn put(&self, key: &CacheKey, entry: &[u8]) {
        let _ = self.cache.write(Shelf::Textures, Hash::from(*key.as_bytes()), entry);
    }
}

impl FrameCache for Cache {
    fn get(&self, key: &[u8; 32]) -> Option<Vec<u8>> {
        self.read(Shelf::Frames, Hash::from(*key))
    }

    fn put(&self, key: &[u8; 32], entry: &[u8]) {
        let _ = self.write(Shelf::Frames, Hash::from(*key), entry);
    }
}
