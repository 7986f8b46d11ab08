//! The calls that a game makes.

use std::io;
use std::path::PathBuf;

use bytes::Bytes;

use crate::error::{Error, Result};
use crate::layers::{Ask, Layer, Search, Stack, explain_miss};
use crate::observer::Observer;
use crate::path::{AssetPath, AssetPathBuf};
use crate::source::{Kind, Source, Stat};
use crate::stream::Stream;

/// A stack of sources read as one tree. Clones are cheap and share the sources, which close when
/// the last clone, stream and mapped [`Bytes`] are gone.
///
/// Every method takes a strict [`AssetPath`], with or without `app://`. For names with backslashes
/// or dots, pass the result of [`AssetPath::clean`]. A `Vfs` is itself a [`Source`].
#[derive(Clone, Debug)]
pub struct Vfs {
    stack: Stack,
    observer: Observer,
}

/// Collects the layers of a [`Vfs`], from the one that wins down.
#[derive(Debug, Default)]
#[must_use]
pub struct VfsBuilder {
    layers: Vec<Layer>,
}

/// A child of a directory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// Its full path.
    pub path: AssetPathBuf,
    /// File or directory.
    pub kind: Kind,
}

/// Which layers hold a name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin {
    /// The name of the layer that serves it.
    pub layer: String,
    /// The names of the lower layers that also hold it.
    pub shadowed: Vec<String>,
}

impl VfsBuilder {
    /// Adds a layer beneath those added so far. Its name appears in errors and in [`Origin`].
    pub fn layer(mut self, name: impl Into<String>, source: impl Source) -> Self {
        self.layers.push(Layer { name: name.into(), source: Box::new(source) });
        self
    }

    /// Finishes the stack.
    pub fn build(self) -> Vfs {
        Vfs { stack: Stack { layers: self.layers.into() }, observer: Observer::default() }
    }
}

impl Vfs {
    /// A file system of one layer, whose name is empty.
    pub fn new(source: impl Source) -> Self {
        Self::builder().layer("", source).build()
    }

    /// Starts a stack of layers.
    pub fn builder() -> VfsBuilder {
        VfsBuilder::default()
    }

    /// The whole file. From a mapped or embedded pack, nothing is copied.
    pub fn read(&self, name: impl AsRef<str>) -> Result<Bytes> {
        self.file(AssetPath::new(name.as_ref())?, Source::read)
    }

    /// The whole file, or `None` if no layer has it. Unlike a failed [`read`](Self::read), a miss
    /// spends no time on looking for a similar name.
    pub fn read_if_exists(&self, name: impl AsRef<str>) -> Result<Option<Bytes>> {
        self.find(AssetPath::new(name.as_ref())?, Source::read)
    }

    /// The whole file; a missing one reads as empty. Other failures are still errors.
    pub fn read_or_empty(&self, name: impl AsRef<str>) -> Result<Bytes> {
        self.read_if_exists(name).map(Option::unwrap_or_default)
    }

    /// The whole file as text, decoded by [`text::decode`](crate::text::decode).
    pub fn read_to_string(&self, name: impl AsRef<str>) -> Result<String> {
        let not_text =
            |cause| Error::io(name.as_ref(), io::Error::new(io::ErrorKind::InvalidData, cause));
        Ok(crate::text::decode(&self.read(&name)?).map_err(not_text)?.into_owned())
    }

    /// Replaces the contents of `buffer` with the whole file, reusing its memory.
    pub fn read_into(&self, name: impl AsRef<str>, buffer: &mut Vec<u8>) -> Result<()> {
        let stream = self.open(&name)?;
        buffer.clear();
        stream.read_whole_into(buffer).map_err(|cause| Error::io(name.as_ref(), cause))
    }

    /// Opens a file without reading it.
    pub fn open(&self, name: impl AsRef<str>) -> Result<Stream> {
        self.file(AssetPath::new(name.as_ref())?, Source::open)
    }

    /// Whether the name is a file or a directory, and its length.
    pub fn stat(&self, name: impl AsRef<str>) -> Result<Stat> {
        self.require(AssetPath::new(name.as_ref())?, Source::stat).map(|(_, stat)| stat)
    }

    /// Whether the name is a visible file or directory.
    pub fn exists(&self, name: impl AsRef<str>) -> Result<bool> {
        Ok(self.find(AssetPath::new(name.as_ref())?, Source::stat)?.is_some())
    }

    /// Which layer serves the name, and which lower ones also hold it.
    pub fn origin(&self, name: impl AsRef<str>) -> Result<Origin> {
        let path = AssetPath::new(name.as_ref())?;
        let (index, _) = self.require(path, Source::stat)?;
        let lower = self.stack.layers[index + 1..].iter();
        let shadowed = lower.filter(|layer| matches!(layer.source.stat(path), Ok(Some(_))));
        Ok(Origin {
            layer: self.stack.layers[index].name.clone(),
            shadowed: shadowed.map(|layer| layer.name.clone()).collect(),
        })
    }

    /// The loose file that serves the name; `None` if it is packed, embedded, missing or invalid.
    pub fn disk_path(&self, name: impl AsRef<str>) -> Option<PathBuf> {
        let path = AssetPath::new(name.as_ref()).ok()?;
        let (index, _) = self.search(path, Source::stat).ok()?.found()?;
        self.stack.layers[index].source.disk_paths(path).into_iter().find(|file| file.is_file())
    }

    /// What to poll to notice a change to the name: its place in each loose layer down to the one
    /// that serves it, or in all of them if none does. The files need not exist.
    pub fn watch_paths(&self, name: impl AsRef<str>) -> Result<Vec<PathBuf>> {
        Ok(self.disk_paths(AssetPath::new(name.as_ref())?))
    }

    /// What to poll besides, to notice that the name is deleted or comes back: where a
    /// [marker](AssetPath::deletion_marker) for it, or for a directory above it, lies or could appear.
    pub fn deletion_paths(&self, name: impl AsRef<str>) -> Result<Vec<PathBuf>> {
        let path = AssetPath::new(name.as_ref())?;
        let markers = path.folders().chain([path]).map(AssetPath::deletion_marker);
        let layers = self.layers_down_to(path);
        let places = markers.flat_map(|marker| {
            layers.iter().flat_map(move |layer| layer.source.disk_paths(&marker))
        });
        Ok(places.collect())
    }

    /// The children of a directory, merged over all layers and sorted. `""` is the root, and a
    /// trailing `/` is allowed.
    pub fn list(&self, dir: impl AsRef<str>) -> Result<Vec<Entry>> {
        let dir = self.directory(dir.as_ref())?;
        let children = self.stack.children(dir, &mut Err)?;
        Ok(children.map(|(name, kind)| Entry { path: dir.join_checked(&name), kind }).collect())
    }

    /// The full paths of all visible files under a directory, sorted. Any failure is an error.
    pub fn walk(&self, dir: impl AsRef<str>) -> Result<Vec<AssetPathBuf>> {
        self.stack.files_under(self.directory(dir.as_ref())?, &mut Err)
    }

    /// The lenient form of [`walk`](Self::walk): the name is cleaned first, and a directory that
    /// is missing or cannot be read contributes nothing.
    pub fn files(&self, dir: impl AsRef<str>) -> Vec<AssetPathBuf> {
        let Ok(dir) = AssetPath::clean(dir.as_ref()) else { return Vec::new() };
        self.stack.files_under(&dir, &mut |_| Ok(())).unwrap_or_default()
    }

    /// The same layers, with `observe` called before each lookup of a name, whether or not the name
    /// is then found. Hand it to a decoder to learn which side files that uses.
    ///
    /// ```
    /// # use lysa_vfs::{MemorySource, Vfs};
    /// let vfs = Vfs::new(MemorySource::from_files([("map.json", "{}")])?);
    /// let (record, names) = std::sync::mpsc::channel();
    /// let observed = vfs.observed(move |path| drop(record.send(path.to_string())));
    /// observed.read("app://map.json")?;
    /// assert!(observed.read("Map.json").is_err());
    ///
    /// let mut names: Vec<String> = names.try_iter().collect();
    /// names.dedup();
    /// assert_eq!(names, ["map.json", "Map.json"]);
    /// # Ok::<(), lysa_vfs::Error>(())
    /// ```
    #[must_use]
    pub fn observed(&self, observe: impl Fn(&AssetPath) + Send + Sync + 'static) -> Self {
        Self { stack: self.stack.clone(), observer: self.observer.and(observe) }
    }

    fn directory<'a>(&self, name: &'a str) -> Result<&'a AssetPath> {
        let trimmed =
            name.strip_suffix('/').filter(|rest| !rest.is_empty() && !rest.ends_with('/'));
        let dir = AssetPath::new(trimmed.unwrap_or(name))?;
        if !dir.is_root() && self.stat(dir)?.is_file() {
            return Err(Error::io(dir.as_str(), io::ErrorKind::NotADirectory));
        }
        Ok(dir)
    }

    /// Down to the one that serves `path`, or all if none does.
    fn layers_down_to(&self, path: &AssetPath) -> &[Layer] {
        match self.search(path, Source::stat) {
            Ok(Search::Found(index, _)) => &self.stack.layers[..=index],
            _ => &self.stack.layers,
        }
    }

    fn file<T>(&self, path: &AssetPath, ask: impl Ask<T>) -> Result<T> {
        self.require(path, ask).map(|(_, answer)| answer)
    }

    fn find<T>(&self, path: &AssetPath, ask: impl Ask<T>) -> Result<Option<T>> {
        Ok(self.search(path, ask)?.found().map(|(_, answer)| answer))
    }

    fn require<T>(&self, path: &AssetPath, ask: impl Ask<T>) -> Result<(usize, T)> {
        match self.search(path, ask)? {
            Search::Found(index, answer) => Ok((index, answer)),
            miss => Err(explain_miss(&self.stack, path, miss)),
        }
    }

    fn search<'a, T>(&'a self, path: &'a AssetPath, ask: impl Ask<T>) -> Result<Search<'a, T>> {
        self.observer.see(path);
        self.stack.search(path, ask)
    }
}

impl Source for Vfs {
    fn stat(&self, path: &AssetPath) -> io::Result<Option<Stat>> {
        Ok(self.find(path, Source::stat)?)
    }

    fn open(&self, path: &AssetPath) -> io::Result<Option<Stream>> {
        Ok(self.find(path, Source::open)?)
    }

    fn list(&self, dir: &AssetPath, visit: &mut dyn FnMut(&str, Kind)) -> io::Result<()> {
        self.stack.children_and_markers(dir, &mut Err)?.for_each(|(name, kind)| visit(&name, kind));
        Ok(())
    }

    fn read(&self, path: &AssetPath) -> io::Result<Option<Bytes>> {
        Ok(self.find(path, Source::read)?)
    }

    fn disk_paths(&self, path: &AssetPath) -> Vec<PathBuf> {
        self.layers_down_to(path).iter().flat_map(|layer| layer.source.disk_paths(path)).collect()
    }
}
