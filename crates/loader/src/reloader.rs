//! Keeps what a game loaded in step with its files.

use std::collections::HashSet;
use std::fmt;
use std::time::Duration;

use lysa_vfs::{Bytes, Vfs};

use crate::decode::{self, Names, canonical};
use crate::live::Updater;
use crate::{BoxError, Error, Live, Result, Watcher};

/// Names a callback of a [`Reloader`], so that it can be removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WatchId(u64);

/// What one call of [`Reloader::reload`] did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct ReloadReport {
    /// The assets that were reloaded, each once. A changed side file shows as the assets that use it.
    pub reloaded: Vec<String>,
    /// The assets that keep their old value. Each is tried again when one of its files next changes.
    pub failed: Vec<Error>,
}

/// Decodes assets again when their loose files change. Call [`reload`](Self::reload) once a frame.
///
/// Decoders and callbacks run inside that call, on its thread, so they may touch the game and the GPU. `C` is what
/// the game lends to the callbacks, which then need no shared ownership.
///
/// ```
/// # use lysa_vfs::{DirSource, Vfs};
/// # let folder = tempfile::tempdir()?;
/// # let file = folder.path().join("gravity.txt");
/// # std::fs::write(&file, "9.8")?;
/// # let vfs = Vfs::new(DirSource::new(folder.path())?);
/// fn number(vfs: &Vfs, name: &str) -> Result<f32, lysa_loader::BoxError> {
///     Ok(str::from_utf8(&vfs.read(name)?)?.trim().parse()?)
/// }
///
/// let mut reloader = lysa_loader::Reloader::manual(vfs);
/// let gravity = reloader.load("gravity.txt", number)?;
///
/// std::fs::write(&file, "1.62")?;
/// reloader.scan();
/// assert_eq!(reloader.reload(&mut ()).reloaded, ["gravity.txt"]);
/// assert_eq!(*gravity.get(), 1.62);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reloader<C = ()> {
    vfs: Vfs,
    watcher: Watcher,
    targets: Vec<Target<C>>,
    next_id: u64,
    unreported: Vec<Error>,
}

struct Target<C> {
    id: WatchId,
    name: String,
    files: Names,
    /// To be applied at the next reload, whatever has changed.
    due: bool,
    sink: Box<dyn Sink<C>>,
}

/// Where a reloaded asset goes.
trait Sink<C> {
    fn apply(&mut self, context: &mut C, vfs: &Vfs, name: &str) -> Result<(), BoxError>;

    fn is_wanted(&self) -> bool {
        true
    }
}

struct Callback<F>(F);

impl<C, E: Into<BoxError>, F: FnMut(&mut C, &Vfs, &str) -> Result<(), E>> Sink<C> for Callback<F> {
    fn apply(&mut self, context: &mut C, vfs: &Vfs, name: &str) -> Result<(), BoxError> {
        (self.0)(context, vfs, name).map_err(Into::into)
    }
}

struct Swap<T, F> {
    live: Updater<T>,
    decode: F,
}

impl<C, T, E: Into<BoxError>, F: FnMut(&Vfs, &str) -> Result<T, E>> Sink<C> for Swap<T, F> {
    fn apply(&mut self, _: &mut C, vfs: &Vfs, name: &str) -> Result<(), BoxError> {
        (self.decode)(vfs, name).map(|value| self.live.replace(value)).map_err(Into::into)
    }

    fn is_wanted(&self) -> bool {
        self.live.is_wanted()
    }
}

impl<C> Reloader<C> {
    /// Checks the files every `interval` on a thread of its own; zero means half a second.
    pub fn new(vfs: Vfs, interval: Duration) -> Self {
        Self::with_watcher(Watcher::new(vfs.clone(), interval), vfs)
    }

    /// Checks the files only in [`scan`](Self::scan).
    pub fn manual(vfs: Vfs) -> Self {
        Self::with_watcher(Watcher::manual(vfs.clone()), vfs)
    }

    fn with_watcher(watcher: Watcher, vfs: Vfs) -> Self {
        Self { vfs, watcher, targets: Vec::new(), next_id: 0, unreported: Vec::new() }
    }

    /// The file system that loads read from.
    pub fn vfs(&self) -> &Vfs {
        &self.vfs
    }

    /// Decodes an asset now, and again whenever a file that `decode` asked for changes.
    pub fn load<T: 'static, E: Into<BoxError>>(
        &mut self,
        name: &str,
        mut decode: impl FnMut(&Vfs, &str) -> Result<T, E> + 'static,
    ) -> Result<Live<T>> {
        let (result, files) = run_watched(&self.watcher, &self.vfs, canonical(name), &mut decode);
        let value = result.inspect_err(|_| self.forget_unused_files())?;
        Ok(self.add_live(name, files, value, decode))
    }

    /// Like [`load`](Self::load), but after a failure the handle holds `placeholder` until the files are mended.
    ///
    /// The failure is in the next [`ReloadReport`].
    pub fn load_or<T: 'static, E: Into<BoxError>>(
        &mut self,
        name: &str,
        placeholder: T,
        mut decode: impl FnMut(&Vfs, &str) -> Result<T, E> + 'static,
    ) -> Live<T> {
        let (result, files) = run_watched(&self.watcher, &self.vfs, canonical(name), &mut decode);
        let value = result.map_err(|error| self.unreported.push(error)).unwrap_or(placeholder);
        self.add_live(name, files, value, decode)
    }

    /// Calls `apply` with the file's new contents whenever it changes. Callbacks of one name run in the order added.
    pub fn watch<E: Into<BoxError>>(
        &mut self,
        name: &str,
        mut apply: impl FnMut(&mut C, Bytes) -> Result<(), E> + 'static,
    ) -> Result<WatchId> {
        self.watcher.add(name)?;
        let callback = move |context: &mut C, vfs: &Vfs, name: &str| {
            decode::of_bytes(|bytes| apply(context, bytes))(vfs, name)
        };
        Ok(self.add(name, Names::from([canonical(name).to_owned()]), false, Callback(callback)))
    }

    /// Calls `apply` in the next [`reload`](Self::reload), and again whenever a file that it asked for changes.
    pub fn watch_with<E: Into<BoxError>>(
        &mut self,
        name: &str,
        apply: impl FnMut(&mut C, &Vfs, &str) -> Result<(), E> + 'static,
    ) -> WatchId {
        self.add(name, Names::new(), true, Callback(apply))
    }

    /// Removes a callback.
    pub fn unwatch(&mut self, id: WatchId) {
        self.targets.retain(|target| target.id != id);
        self.forget_unused_files();
    }

    /// Checks the files now, on this thread. What it finds is applied by the next [`reload`](Self::reload).
    pub fn scan(&self) {
        self.watcher.scan();
    }

    /// Applies the changes that were noticed since the last call. A bad file stops only the assets that use it.
    pub fn reload(&mut self, context: &mut C) -> ReloadReport {
        let mut report =
            ReloadReport { reloaded: Vec::new(), failed: std::mem::take(&mut self.unreported) };
        let changed: Names = self.watcher.take_changed().into_iter().collect();
        let count = self.targets.len();
        self.targets.retain(|target| target.sink.is_wanted());
        let mut files_may_be_unused = self.targets.len() < count;

        let mut listed = HashSet::new();
        for target in self
            .targets
            .iter_mut()
            .filter(|target| target.due || !target.files.is_disjoint(&changed))
        {
            (target.due, files_may_be_unused) = (false, true);
            let apply = |vfs: &Vfs, name: &str| target.sink.apply(context, vfs, name);
            match run_watched(&self.watcher, &self.vfs, &target.name, apply) {
                (Ok(()), files) => {
                    target.files = files;
                    report
                        .reloaded
                        .extend(listed.insert(target.name.clone()).then(|| target.name.clone()));
                }
                // The decoder may have stopped before it came to some of the files that the old value used.
                (Err(error), files) => {
                    target.files.extend(files);
                    report.failed.push(error);
                }
            }
        }
        if files_may_be_unused {
            self.forget_unused_files();
        }
        report
    }

    /// Stops checking the files, as dropping the reloader does. The assets stay with the game.
    pub fn close(&self) {
        self.watcher.close();
    }

    fn add_live<T: 'static, E: Into<BoxError>>(
        &mut self,
        name: &str,
        files: Names,
        value: T,
        decode: impl FnMut(&Vfs, &str) -> Result<T, E> + 'static,
    ) -> Live<T> {
        let live = Live::new(value);
        self.add(name, files, false, Swap { live: live.updater(), decode });
        live
    }

    fn add(
        &mut self,
        name: &str,
        files: Names,
        due: bool,
        sink: impl Sink<C> + 'static,
    ) -> WatchId {
        let id = WatchId(self.next_id);
        self.next_id += 1;
        self.targets.push(Target {
            id,
            name: canonical(name).to_owned(),
            files,
            due,
            sink: Box::new(sink),
        });
        id
    }

    fn forget_unused_files(&self) {
        let used: HashSet<&str> =
            self.targets.iter().flat_map(|target| &target.files).map(String::as_str).collect();
        self.watcher.retain(|file| used.contains(file));
    }
}

/// Each file is watched before it is read, so that a save in between is not missed.
fn run_watched<T, E: Into<BoxError>>(
    watcher: &Watcher,
    vfs: &Vfs,
    name: &str,
    decode: impl FnOnce(&Vfs, &str) -> Result<T, E>,
) -> (Result<T>, Names) {
    decode::run_recorded(vfs, name, watcher.adder(), decode)
}

impl<C> fmt::Debug for Reloader<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = self.targets.iter().map(|target| target.name.as_str()).collect();
        f.debug_struct("Reloader").field("names", &names).finish_non_exhaustive()
    }
}
