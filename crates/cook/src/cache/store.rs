//! Reading and writing the cache's entries.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use lysa_diagnostics::{Doing, Error};
use lysa_pack::marks::CACHE_LOCK;
use lysa_replace::Replacement;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::recipe::Recipe;
use super::shelf::Shelf;
use crate::hash::Hash;

/// Why something is built again although its recipe is as before.
pub(crate) const DAMAGED: &str = "its entry in the cache is missing or damaged";

#[derive(Debug)]
pub(crate) struct Cache {
    folder: PathBuf,
    _lock: File,
}

impl Cache {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        // The lock comes first, as it marks the folder as a cache.
        fs::create_dir_all(folder).doing("create the cache", folder)?;
        let lock = open_lock(folder, true).doing("write in the cache", folder)?;
        for shelf in Shelf::ALL {
            fs::create_dir_all(folder.join(shelf.name())).doing("create the cache", folder)?;
        }
        // A file system without locks still makes a good cache, as long as nobody prunes it now.
        let _ = lock.lock_shared();
        Ok(Self { folder: folder.to_owned(), _lock: lock })
    }

    /// Whether `folder` holds files although no build has used it as a cache.
    pub fn is_foreign(folder: &Path) -> bool {
        fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some())
            && !folder.join(CACHE_LOCK).exists()
    }

    /// What came of `recipe` when it was last built.
    pub fn recall<T: DeserializeOwned>(&self, recipe: &Recipe) -> Option<T> {
        self.read_record(recipe.key())
    }

    pub fn remember(&self, recipe: &Recipe, outcome: &impl Serialize) -> Result<(), Error> {
        self.write_record(recipe.key(), outcome)
    }

    /// Notes that `recipe` is its product's latest, and says how it differs from the one before.
    pub fn advance_to(&self, recipe: &Recipe) -> Result<Option<String>, Error> {
        let key = Hash::of(recipe.product.as_bytes());
        let change = match self.read_record::<Recipe>(key) {
            Some(earlier) if earlier == *recipe => return Ok(None),
            Some(earlier) => recipe.changes_since(&earlier),
            None => "it is not in the cache".to_owned(),
        };
        self.write_record(key, recipe)?;
        Ok(Some(change))
    }

    pub fn path(&self, shelf: Shelf, key: Hash) -> PathBuf {
        self.folder.join(shelf.name()).join(key.to_string())
    }

    /// Pruning goes by this time. An entry that keeps an old one is only pruned sooner.
    pub fn mark_used(&self, shelf: Shelf, key: Hash) {
        let entry = File::options().write(true).open(self.path(shelf, key));
        let _ = entry.and_then(|entry| entry.set_modified(SystemTime::now()));
    }

    pub(super) fn read(&self, shelf: Shelf, key: Hash) -> Option<Vec<u8>> {
        fs::read(self.path(shelf, key)).ok().inspect(|_| self.mark_used(shelf, key))
    }

    pub(super) fn write(&self, shelf: Shelf, key: Hash, entry: &[u8]) -> Result<(), Error> {
        let path = self.path(shelf, key);
        let mut file = Replacement::create(&path)?;
        file.write_all(entry).doing("write", &path)?;
        Ok(file.commit_unsynced()?)
    }

    fn read_record<T: DeserializeOwned>(&self, key: Hash) -> Option<T> {
        let entry = self.read(Shelf::Records, key)?;
        let (checksum, json) = entry.split_first_chunk()?;
        (record_checksum(key, json).as_bytes() == checksum).then_some(())?;
        serde_json::from_slice(json).ok()
    }

    fn write_record(&self, key: Hash, value: &impl Serialize) -> Result<(), Error> {
        let json = serde_json::to_vec(value).expect("records have only text keys");
        let entry = [record_checksum(key, &json).as_bytes().as_slice(), &json].concat();
        self.write(Shelf::Records, key, &entry)
    }
}

pub(super) fn open_lock(folder: &Path, create: bool) -> io::Result<File> {
    File::options().read(true).append(true).create(create).open(folder.join(CACHE_LOCK))
}

/// Covers the key too, so that a record cannot pass for another.
fn record_checksum(key: Hash, json: &[u8]) -> Hash {
    Hash::of(&[key.as_bytes().as_slice(), json].concat())
}
