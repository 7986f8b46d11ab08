//! The cache folder, which any number of builds can share.
//!
//! An entry is written under a temporary name and renamed, so none is ever seen half written. Each
//! is checked against a hash when it is used, so a damaged one is only a miss. That is also why
//! nothing here waits for the disk. Builds share a lock that pruning takes for itself.

mod hash;
mod prune;
mod recipe;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use lysa_convert::{CacheKey, TextureCache};
use lysa_pack::Replacement;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use hash::Hash;
pub use prune::{Prune, Pruned};
pub(crate) use recipe::Recipe;

use crate::error::{Doing, Error};

/// Why something is built again although its recipe is as before.
pub(crate) const DAMAGED: &str = "its entry in the cache is missing or damaged";

const LOCK: &str = "lysa-cook.lock";

/// Finished mip chains, by the converter's key.
const TEXTURES: &str = "textures";
/// Whole `.assets` files, by their recipe's key.
const MODELS: &str = "models";
/// What came of a recipe, by its key; and each product's last recipe.
const RECORDS: &str = "records";
const SHELVES: [&str; 3] = [TEXTURES, MODELS, RECORDS];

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
        for shelf in SHELVES {
            fs::create_dir_all(folder.join(shelf)).doing("create the cache", folder)?;
        }
        // A file system without locks still makes a good cache, as long as nobody prunes it now.
        let _ = lock.lock_shared();
        Ok(Self { folder: folder.to_owned(), _lock: lock })
    }

    /// Whether `folder` holds files although no build has used it as a cache.
    pub fn is_foreign(folder: &Path) -> bool {
        fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some())
            && !folder.join(LOCK).exists()
    }

    /// What came of `recipe` when it was last built.
    pub fn recall<T: DeserializeOwned>(&self, recipe: &Recipe) -> Option<T> {
        self.read_record(recipe.key())
    }

    pub fn remember(&self, recipe: &Recipe, outcome: &impl Serialize) -> Result<(), Error> {
        self.write_record(recipe.key(), outcome)
    }

    /// Notes that `recipe` is now its product's latest, and says how it differs from the one before.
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

    /// Where the `.assets` file of `recipe` belongs.
    pub fn model_path(&self, recipe: &Recipe) -> PathBuf {
        self.entry(MODELS, recipe.key())
    }

    /// Whether the model of `recipe` is here, at this size. If so, it and its textures count as
    /// used. Its hash is left for whoever reads it to check, as most builds never do.
    pub fn has_model(&self, recipe: &Recipe, bytes: u64, textures: &BTreeSet<String>) -> bool {
        let path = self.model_path(recipe);
        let is_here = fs::metadata(&path).is_ok_and(|file| file.len() == bytes);
        if is_here {
            mark_used(&path);
            textures.iter().for_each(|key| mark_used(&self.entry(TEXTURES, key)));
        }
        is_here
    }

    /// The cache for one conversion's textures.
    pub fn textures(&self) -> Textures<'_> {
        Textures { cache: self, keys: Mutex::default() }
    }

    fn read_record<T: DeserializeOwned>(&self, key: Hash) -> Option<T> {
        let entry = self.read(RECORDS, key)?;
        let (checksum, json) = entry.split_first_chunk()?;
        (record_checksum(key, json).as_bytes() == checksum).then_some(())?;
        serde_json::from_slice(json).ok()
    }

    fn write_record(&self, key: Hash, value: &impl Serialize) -> Result<(), Error> {
        let json = to_json(value);
        let entry = [record_checksum(key, &json).as_bytes().as_slice(), &json].concat();
        self.write(RECORDS, key, &entry)
    }

    fn entry(&self, shelf: &str, key: impl Display) -> PathBuf {
        self.folder.join(shelf).join(key.to_string())
    }

    fn read(&self, shelf: &str, key: impl Display) -> Option<Vec<u8>> {
        let path = self.entry(shelf, key);
        fs::read(&path).ok().inspect(|_| mark_used(&path))
    }

    fn write(&self, shelf: &str, key: impl Display, entry: &[u8]) -> Result<(), Error> {
        let path = self.entry(shelf, key);
        let mut file = Replacement::create(&path)?;
        file.write_all(entry).doing("write", &path)?;
        Ok(file.commit_unsynced()?)
    }
}

/// Notes which textures a conversion asks for, so that pruning keeps them as long as their model.
pub(crate) struct Textures<'a> {
    cache: &'a Cache,
    keys: Mutex<BTreeSet<String>>,
}

impl Textures<'_> {
    pub fn into_keys(self) -> BTreeSet<String> {
        self.keys.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl TextureCache for Textures<'_> {
    fn get(&self, key: &CacheKey) -> Option<Vec<u8>> {
        self.keys.lock().unwrap_or_else(PoisonError::into_inner).insert(key.to_string());
        self.cache.read(TEXTURES, key)
    }

    fn put(&self, key: &CacheKey, entry: &[u8]) {
        // A full or read-only cache is reported when the model itself cannot be stored.
        let _ = self.cache.write(TEXTURES, key, entry);
    }
}

fn open_lock(folder: &Path, create: bool) -> io::Result<File> {
    File::options().read(true).append(true).create(create).open(folder.join(LOCK))
}

/// Covers the key too, so that a record cannot pass for another.
fn record_checksum(key: Hash, json: &[u8]) -> Hash {
    Hash::of(&[key.as_bytes().as_slice(), json].concat())
}

/// Pruning goes by this time. An entry that keeps an old one is only pruned sooner.
fn mark_used(path: &Path) {
    let _ = File::options().write(true).open(path).and_then(|f| f.set_modified(SystemTime::now()));
}

fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("records have only text keys, which JSON can hold")
}
