//! Polls loose files for changes.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use lysa_vfs::{AssetPath, AssetPathBuf, Vfs};

use crate::decode::canonical;
use crate::sync::lock;
use crate::tracked::Tracked;
use crate::{Error, ErrorKind, Result};

/// Reports the names whose loose files have changed, however an editor saves them.
///
/// It follows names rather than files, so it also notices a file that appears, vanishes, or is overridden by a
/// higher layer. Names that only a pack or embedded data can serve cost nothing.
pub struct Watcher {
    shared: Arc<Shared>,
    poller: Mutex<Poller>,
}

enum Poller {
    None,
    Thread(JoinHandle<()>),
    /// The system has no thread to give, so asking for the changes looks for them.
    Caller,
}

struct Shared {
    vfs: Vfs,
    /// Like `changed`, never held while the disk is used.
    watched: Mutex<Watched>,
    changed: Mutex<Changed>,
    closed: Mutex<bool>,
    closing: Condvar,
}

#[derive(Default)]
struct Watched {
    items: HashMap<AssetPathBuf, Arc<Item>>,
    added: u64,
}

struct Item {
    name: AssetPathBuf,
    order: u64,
    tracked: Mutex<Tracked>,
}

#[derive(Default)]
struct Changed {
    in_order: Vec<String>,
    seen: HashSet<String>,
}

impl Watcher {
    /// How often [`new`](Self::new) polls when it is given an interval of zero.
    pub const DEFAULT_INTERVAL: Duration = Duration::from_millis(500);

    /// Polls every `interval` on a thread of its own.
    pub fn new(vfs: Vfs, interval: Duration) -> Self {
        let watcher = Self::manual(vfs);
        let (shared, interval) = (watcher.shared.clone(), interval_or_default(interval));
        let thread = thread::Builder::new()
            .name("asset watcher".into())
            .spawn(move || shared.poll_every(interval));
        *lock(&watcher.poller) = thread.map_or(Poller::Caller, Poller::Thread);
        watcher
    }

    /// Polls only in [`scan`](Self::scan), for tests and for games with a schedule of their own.
    pub fn manual(vfs: Vfs) -> Self {
        let shared = Shared {
            vfs,
            watched: Mutex::default(),
            changed: Mutex::default(),
            closed: Mutex::new(false),
            closing: Condvar::new(),
        };
        Self { shared: Arc::new(shared), poller: Mutex::new(Poller::None) }
    }

    /// Starts watching a name, which need not exist yet. Add it before reading it, so that no save falls in between.
    ///
    /// This fails only if the name is not a valid path.
    pub fn add(&self, name: &str) -> Result<()> {
        let path =
            AssetPath::new(name).map_err(|cause| Error::new(name, ErrorKind::Read, cause))?;
        self.shared.add(path);
        Ok(())
    }

    /// Stops watching a name.
    pub fn remove(&self, name: &str) {
        self.retain(|watched| watched != canonical(name));
    }

    /// Polls once, now, on this thread. After [`close`](Self::close) it does nothing.
    pub fn scan(&self) {
        self.shared.scan();
    }

    /// The names that changed since the last call, each once, in the order first noticed. It never waits for a poll.
    pub fn take_changed(&self) -> Vec<String> {
        if matches!(self.poller.try_lock().as_deref(), Ok(Poller::Caller)) {
            self.scan();
        }
        std::mem::take(&mut *lock(&self.shared.changed)).in_order
    }

    /// Stops polling, as dropping the watcher does.
    pub fn close(&self) {
        *lock(&self.shared.closed) = true;
        self.shared.closing.notify_all();
        if let Poller::Thread(thread) = std::mem::replace(&mut *lock(&self.poller), Poller::None) {
            // It dies only of a panic in a source, which the panic hook has reported.
            let _ = thread.join();
        }
    }

    pub(crate) fn adder(&self) -> impl Fn(&AssetPath) + Send + Sync + use<> {
        let shared = self.shared.clone();
        move |path| shared.add(path)
    }

    pub(crate) fn retain(&self, wanted: impl Fn(&str) -> bool) {
        lock(&self.shared.watched).items.retain(|name, _| wanted(name.as_str()));
    }
}

fn interval_or_default(interval: Duration) -> Duration {
    if interval.is_zero() { Watcher::DEFAULT_INTERVAL } else { interval }
}

impl Shared {
    fn add(&self, name: &AssetPath) {
        if lock(&self.watched).items.contains_key(name) {
            return;
        }
        let tracked = Tracked::new(&self.vfs, name);
        if !tracked.is_constant() {
            let mut watched = lock(&self.watched);
            watched.added += 1;
            let item =
                Item { name: name.to_owned(), order: watched.added, tracked: Mutex::new(tracked) };
            watched.items.entry(name.to_owned()).or_insert(Arc::new(item));
        }
    }

    fn scan(&self) {
        if *lock(&self.closed) {
            return;
        }
        let mut items: Vec<Arc<Item>> = lock(&self.watched).items.values().cloned().collect();
        items.sort_unstable_by_key(|item| item.order);
        items.retain(|item| lock(&item.tracked).poll(&self.vfs, &item.name));
        // Published together, so that an asset whose files were saved together reloads once.
        let mut changed = lock(&self.changed);
        for item in items {
            if changed.seen.insert(item.name.to_string()) {
                changed.in_order.push(item.name.to_string());
            }
        }
    }

    fn poll_every(&self, interval: Duration) {
        let closed_after_a_pause = || {
            let woken =
                self.closing.wait_timeout_while(lock(&self.closed), interval, |closed| !*closed);
            *woken.unwrap_or_else(PoisonError::into_inner).0
        };
        while !closed_after_a_pause() {
            self.scan();
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.close();
    }
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher")
            .field("names", &lock(&self.shared.watched).items.keys())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_of_zero_means_half_a_second() {
        assert_eq!(interval_or_default(Duration::ZERO), Duration::from_millis(500));
        assert_eq!(interval_or_default(Duration::from_millis(1)), Duration::from_millis(1));
    }
}
