//! One shared value for each name, type and set of options.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, ThreadId};

use lysa_vfs::Vfs;

use crate::decode::{self, Names, canonical};
use crate::sync::{lock, wait_while};
use crate::{BoxError, Error, ErrorKind, Result};

type Shared = Arc<dyn Any + Send + Sync>;

/// Keeps decoded assets, keyed by name, type and options. Clones share one cache, which any thread may use.
///
/// ```
/// # use lysa_vfs::{MemorySource, Vfs};
/// # use std::sync::Arc;
/// # let vfs = Vfs::new(MemorySource::from_files([("data.bin", "0123456789")])?);
/// let cache = lysa_loader::Cache::new(vfs);
/// let head = |length: usize| cache.load("data.bin", length, |vfs, name| vfs.read(name).map(|all| all.slice(..length)));
/// assert!(Arc::ptr_eq(&head(4)?, &head(4)?));
/// assert_eq!(*head(2)?, "01");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Cache(Arc<Inner>);

struct Inner {
    vfs: Vfs,
    state: Mutex<State>,
    decode_ended: Condvar,
}

#[derive(Default)]
struct State {
    entries: BTreeMap<String, Vec<Entry>>,
    /// In the order started, so that a thread's last is its innermost.
    decoding: Vec<Decoding>,
}

/// The part of a key that is not the name.
#[derive(Clone)]
struct Variant {
    value_type: TypeId,
    options: Shared,
}

impl Variant {
    fn is<T: 'static, O: PartialEq + 'static>(&self, options: &O) -> bool {
        self.value_type == TypeId::of::<T>() && self.options.downcast_ref() == Some(options)
    }
}

struct Entry {
    variant: Variant,
    value: Shared,
    files: Names,
}

struct Decoding {
    thread: ThreadId,
    name: String,
    variant: Variant,
    /// The files behind the assets that this decoder took from the cache.
    inherited: Names,
    /// Set if the cache was told of a change meanwhile, which this decoder may have missed.
    stale: bool,
}

impl State {
    fn find<T: Send + Sync + 'static, O: PartialEq + 'static>(
        &self,
        name: &str,
        options: &O,
    ) -> Option<&Entry> {
        self.entries.get(name)?.iter().find(|entry| entry.variant.is::<T, O>(options))
    }

    fn innermost(&self) -> Option<usize> {
        self.decoding.iter().rposition(|decoding| decoding.thread == thread::current().id())
    }

    /// Notes that the decoder running on this thread, if any, depends on `files`.
    fn pass_up(&mut self, files: Names) {
        if let Some(outer) = self.innermost() {
            self.decoding[outer].inherited.extend(files);
        }
    }
}

impl Cache {
    /// An empty cache of assets from `vfs`.
    pub fn new(vfs: Vfs) -> Self {
        Self(Arc::new(Inner { vfs, state: Mutex::default(), decode_ended: Condvar::new() }))
    }

    /// The file system that loads read from.
    pub fn vfs(&self) -> &Vfs {
        &self.0.vfs
    }

    /// The cached `T` for this name and these options (`()` for none), decoded on this thread if there is none.
    ///
    /// Threads that ask at the same time share one decoding. A failure is not cached. A decoder may load other
    /// assets from the cache, and then depends on their files too.
    pub fn load<T, O, E>(
        &self,
        name: &str,
        options: O,
        decode: impl FnOnce(&Vfs, &str) -> Result<T, E>,
    ) -> Result<Arc<T>>
    where
        T: Send + Sync + 'static,
        O: PartialEq + Send + Sync + 'static,
        E: Into<BoxError>,
    {
        let (name, options) = (canonical(name), Arc::new(options));
        if let Some(cached) = self.find_or_start(name, &options)? {
            return Ok(cached);
        }
        let (result, files) = decode::run_recorded(&self.0.vfs, name, |_| (), decode);
        self.finish(&*options, result.map(Arc::new), files)
    }

    /// The cached `T` for this name and these options, if there is one.
    pub fn get<T: Send + Sync + 'static, O: PartialEq + 'static>(
        &self,
        name: &str,
        options: &O,
    ) -> Option<Arc<T>> {
        lock(&self.0.state).find::<T, O>(canonical(name), options)?.value.clone().downcast().ok()
    }

    /// The names that are cached as a `T`, sorted.
    pub fn names<T: 'static>(&self) -> Vec<String> {
        let holds_a_t = |entries: &[Entry]| {
            entries.iter().any(|entry| entry.variant.value_type == TypeId::of::<T>())
        };
        let state = lock(&self.0.state);
        state
            .entries
            .iter()
            .filter(|(_, entries)| holds_a_t(entries))
            .map(|(name, _)| name.clone())
            .collect()
    }

    /// Forgets every asset of this name or whose decoder asked for this file, and says how many there were.
    pub fn invalidate(&self, file: &str) -> usize {
        let file = canonical(file);
        self.distrust_running_decoders();
        self.remove(|name, entry| name == file || entry.files.contains(file))
    }

    /// Forgets the assets that only the cache holds, and says how many there were.
    pub fn evict_unused(&self) -> usize {
        // An evicted asset may have been the last user of another.
        std::iter::repeat_with(|| self.remove(|_, entry| Arc::strong_count(&entry.value) == 1))
            .take_while(|&evicted| evicted > 0)
            .sum()
    }

    /// Forgets everything. The values that the game holds stay valid.
    pub fn clear(&self) {
        self.distrust_running_decoders();
        self.remove(|_, _| true);
    }

    /// `None` means that the caller is to decode, and then to call `finish`.
    fn find_or_start<T, O>(&self, name: &str, options: &Arc<O>) -> Result<Option<Arc<T>>>
    where
        T: Send + Sync + 'static,
        O: PartialEq + Send + Sync + 'static,
    {
        let is_this =
            |decoding: &Decoding| decoding.name == name && decoding.variant.is::<T, O>(options);
        let thread = thread::current().id();
        let mut state = lock(&self.0.state);
        // A decoder does not wait for another thread's, which might be waiting for it. It decodes a second copy.
        if state.innermost().is_none() {
            state =
                wait_while(&self.0.decode_ended, state, |state| state.decoding.iter().any(is_this));
        } else if state
            .decoding
            .iter()
            .any(|decoding| decoding.thread == thread && is_this(decoding))
        {
            return Err(Error::new(
                name,
                ErrorKind::Cycle,
                "the asset needs itself in order to load",
            ));
        }
        if let Some(entry) = state.find::<T, O>(name, options) {
            let (value, files) =
                (entry.value.clone(), state.innermost().map(|_| entry.files.clone()));
            state.pass_up(files.unwrap_or_default());
            return Ok(value.downcast().ok());
        }
        let variant = Variant { value_type: TypeId::of::<T>(), options: options.clone() };
        state.decoding.push(Decoding {
            thread,
            name: name.to_owned(),
            variant,
            inherited: Names::new(),
            stale: false,
        });
        Ok(None)
    }

    fn finish<T, O>(&self, options: &O, result: Result<Arc<T>>, mut files: Names) -> Result<Arc<T>>
    where
        T: Send + Sync + 'static,
        O: PartialEq + 'static,
    {
        let mut state = lock(&self.0.state);
        let Some(this) = state.innermost() else { return result };
        let Decoding { name, variant, inherited, stale, .. } = state.decoding.remove(this);
        self.0.decode_ended.notify_all();
        files.extend(inherited);
        state.pass_up(files.clone());
        let value = result?;
        if let Some(first) =
            state.find::<T, O>(&name, options).and_then(|entry| entry.value.clone().downcast().ok())
        {
            drop(state);
            return Ok(first);
        }
        if !stale {
            state.entries.entry(name).or_default().push(Entry {
                variant,
                value: value.clone(),
                files,
            });
        }
        Ok(value)
    }

    fn distrust_running_decoders(&self) {
        lock(&self.0.state).decoding.iter_mut().for_each(|decoding| decoding.stale = true);
    }

    fn remove(&self, unwanted: impl Fn(&str, &Entry) -> bool) -> usize {
        // Dropped after the lock is released, since a value's `drop` may use the cache.
        let mut removed = Vec::new();
        lock(&self.0.state).entries.retain(|name, entries| {
            removed.extend(entries.extract_if(.., |entry| unwanted(name, entry)));
            !entries.is_empty()
        });
        removed.len()
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache")
            .field("names", &lock(&self.0.state).entries.keys())
            .finish_non_exhaustive()
    }
}
