use std::io;
use std::path::PathBuf;

use crate::error::Miss;
use crate::{AssetPath, AssetPathBuf, Bytes, Error, Kind, Result, Source, Stat, Stream};

/// One directory of another source as a root of its own: `assets` in an APK, or a mod's folder in
/// its zip.
#[derive(Clone, Debug)]
pub struct SubSource<S> {
    source: S,
    root: AssetPathBuf,
}

impl<S: Source> SubSource<S> {
    /// Fails unless `root` is a directory of `source`. The name is [cleaned](AssetPath::clean).
    pub fn new(source: S, root: impl AsRef<str>) -> Result<Self> {
        let root = AssetPath::clean(root.as_ref())?;
        match source.stat(&root).map_err(|cause| Error::io(root.as_str(), cause))? {
            None => Err(Error::not_found(&root, None, Miss::Plain)),
            Some(stat) if stat.is_file() => {
                Err(Error::io(root.as_str(), io::ErrorKind::NotADirectory))
            }
            Some(_) => Ok(Self { source, root }),
        }
    }

    fn full(&self, path: &AssetPath) -> AssetPathBuf {
        self.root.join_checked(path.as_str())
    }
}

impl<S: Source> Source for SubSource<S> {
    fn stat(&self, path: &AssetPath) -> io::Result<Option<Stat>> {
        self.source.stat(&self.full(path))
    }

    fn open(&self, path: &AssetPath) -> io::Result<Option<Stream>> {
        self.source.open(&self.full(path))
    }

    fn list(&self, dir: &AssetPath, visit: &mut dyn FnMut(&str, Kind)) -> io::Result<()> {
        self.source.list(&self.full(dir), visit)
    }

    fn read(&self, path: &AssetPath) -> io::Result<Option<Bytes>> {
        self.source.read(&self.full(path))
    }

    fn disk_paths(&self, path: &AssetPath) -> Vec<PathBuf> {
        self.source.disk_paths(&self.full(path))
    }
}
