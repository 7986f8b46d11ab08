use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::{AssetPath, Bytes, DirSource, Kind, Source, Stat, Stream};

/// A source that can be swapped while the game runs: an asset root on disk, unless another source
/// is installed. Clones share the choice, so every system that holds one sees a swap at once.
///
/// Reads under way, open streams and loaded bytes keep the old source alive. A lock is held only
/// to fetch the current source, never while reading.
///
/// ```
/// use std::sync::Arc;
/// use lysa_vfs::{ActiveSource, MemorySource, Vfs};
///
/// let active = ActiveSource::default();
/// let vfs = Vfs::new(active.clone());
/// active.install(Some(Arc::new(MemorySource::from_files([("dlc.txt", "new")])?)));
/// assert!(vfs.exists("dlc.txt")?);
/// active.install(None);
/// assert!(!vfs.exists("dlc.txt")?);
/// # Ok::<(), lysa_vfs::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ActiveSource(Arc<RwLock<Choice>>);

#[derive(Debug)]
struct Choice {
    root: Arc<DirSource>,
    installed: Option<Arc<dyn Source>>,
}

impl ActiveSource {
    /// Reads from the folder `root`, which need not exist.
    pub fn new(root: impl AsRef<Path>) -> Self {
        let root = Arc::new(DirSource::optional(root));
        Self(Arc::new(RwLock::new(Choice { root, installed: None })))
    }

    /// The folder that is read while no source is installed.
    pub fn root(&self) -> PathBuf {
        self.choice().root.root().into()
    }

    /// Changes the folder that is read while no source is installed.
    pub fn set_root(&self, root: impl AsRef<Path>) {
        self.choice_mut().root = Arc::new(DirSource::optional(root));
    }

    /// Installs a source. `None` goes back to the folder at the current root.
    pub fn install(&self, source: Option<Arc<dyn Source>>) {
        self.choice_mut().installed = source;
    }

    /// The source that serves reads now.
    pub fn current(&self) -> Arc<dyn Source> {
        let choice = self.choice();
        choice.installed.clone().unwrap_or_else(|| choice.root.clone())
    }

    fn choice(&self) -> RwLockReadGuard<'_, Choice> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn choice_mut(&self) -> RwLockWriteGuard<'_, Choice> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Reads from the folder `assets`.
impl Default for ActiveSource {
    fn default() -> Self {
        Self::new("assets")
    }
}

impl Source for ActiveSource {
    fn stat(&self, path: &AssetPath) -> io::Result<Option<Stat>> {
        self.current().stat(path)
    }

    fn open(&self, path: &AssetPath) -> io::Result<Option<Stream>> {
        self.current().open(path)
    }

    fn list(&self, dir: &AssetPath, visit: &mut dyn FnMut(&str, Kind)) -> io::Result<()> {
        self.current().list(dir, visit)
    }

    fn read(&self, path: &AssetPath) -> io::Result<Option<Bytes>> {
        self.current().read(path)
    }

    fn disk_paths(&self, path: &AssetPath) -> Vec<PathBuf> {
        self.current().disk_paths(path)
    }
}
