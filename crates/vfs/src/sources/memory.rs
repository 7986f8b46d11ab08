use std::collections::HashMap;
use std::{fmt, io};

use crate::{
    AssetPath, AssetPathBuf, Bytes, DirectoryTree, Error, Kind, Result, Source, Stat, Stream,
};

/// Files held in memory: generated, downloaded, embedded one by one, or made up for a test.
#[derive(Clone, Default)]
pub struct MemorySource {
    files: HashMap<AssetPathBuf, Bytes>,
    tree: DirectoryTree,
}

impl MemorySource {
    /// A source without files.
    pub fn new() -> Self {
        Self::default()
    }

    /// A source with these names and contents, as if each were [inserted](Self::insert).
    pub fn from_files(
        files: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Bytes>)>,
    ) -> Result<Self> {
        let mut source = Self::new();
        files.into_iter().try_for_each(|(name, data)| source.insert(name, data))?;
        Ok(source)
    }

    /// Adds or replaces a file. It cannot take the name of a directory, nor lie beneath a file.
    pub fn insert(&mut self, name: impl AsRef<str>, data: impl Into<Bytes>) -> Result<()> {
        let path = AssetPath::new(name.as_ref())?;
        if self.tree.stat(path).is_some() {
            return Err(Error::io(path.as_str(), io::ErrorKind::IsADirectory));
        }
        if let Some(file) = path.folders().find(|&folder| self.files.contains_key(folder)) {
            return Err(Error::io(file.as_str(), io::ErrorKind::NotADirectory));
        }
        self.tree.insert(path, Kind::File);
        self.files.insert(path.to_owned(), data.into());
        Ok(())
    }
}

impl Source for MemorySource {
    fn stat(&self, path: &AssetPath) -> io::Result<Option<Stat>> {
        let file = self.files.get(path).map(|data| Stat::file(data.len() as u64));
        Ok(file.or_else(|| self.tree.stat(path)))
    }

    fn open(&self, path: &AssetPath) -> io::Result<Option<Stream>> {
        Ok(self.files.get(path).cloned().map(Stream::from))
    }

    fn list(&self, dir: &AssetPath, visit: &mut dyn FnMut(&str, Kind)) -> io::Result<()> {
        self.tree.list(dir, visit);
        Ok(())
    }
}

impl fmt::Debug for MemorySource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MemorySource").field("files", &self.files.len()).finish()
    }
}
