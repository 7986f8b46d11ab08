//! The stack of layers.

mod listing;
mod observer;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use crate::{AssetPath, Bytes, Error, Kind, Result, Source, Stat, Stream};

pub use listing::Entry;

/// A stack of sources read as one tree. Clones are cheap and share the sources, which close when
/// the last clone, stream and mapped [`Bytes`] are gone.
///
/// Every method takes a strict [`AssetPath`], with or without `app://`. For names with backslashes
/// or dots, pass the result of [`AssetPath::clean`]. A `Vfs` is itself a [`Source`].
#[derive(Clone, Debug)]
pub struct Vfs {
    layers: Arc<[Layer]>,
    observer: observer::Observer,
}

/// Collects the layers of a [`Vfs`], from the one that wins down.
#[derive(Debug, Default)]
#[must_use]
pub struct VfsBuilder {
    layers: Vec<Layer>,
}

#[derive(Debug)]
struct Layer {
    name: String,
    source: Box<dyn Source>,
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
        Vfs { layers: self.layers.into(), observer: observer::Observer::default() }
    }
}

/// How a search through the layers ended.
enum Search<'a, T> {
    /// In the layer with this index.
    Found(usize, T),
    Missing,
    /// A higher layer has a directory of that name.
    Directory,
    /// A higher layer has a file where the path needs a directory.
    Hidden {
        layer: &'a str,
        file: &'a AssetPath,
    },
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
        stream.append_to(buffer).map_err(|cause| Error::io(name.as_ref(), cause))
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
        let lower = self.layers[index + 1..].iter();
        let shadowed = lower.filter(|layer| matches!(layer.source.stat(path), Ok(Some(_))));
        Ok(Origin {
            layer: self.layers[index].name.clone(),
            shadowed: shadowed.map(|layer| layer.name.clone()).collect(),
        })
    }

    /// The loose file that serves the name; `None` if it is packed, embedded, missing or invalid.
    pub fn disk_path(&self, name: impl AsRef<str>) -> Option<PathBuf> {
        let path = AssetPath::new(name.as_ref()).ok()?;
        match self.search(path, Source::stat).ok()? {
            Search::Found(index, _) => {
                self.layers[index].source.disk_paths(path).into_iter().find(|file| file.is_file())
            }
            _ => None,
        }
    }

    /// What to poll to notice a change to the name: its place in each loose layer down to the one
    /// that serves it, or in all of them if none does. The files need not exist.
    pub fn watch_paths(&self, name: impl AsRef<str>) -> Result<Vec<PathBuf>> {
        Ok(self.disk_paths(AssetPath::new(name.as_ref())?))
    }

    fn file<T>(&self, path: &AssetPath, ask: impl Ask<T>) -> Result<T> {
        self.require(path, ask).map(|(_, answer)| answer)
    }

    fn find<T>(&self, path: &AssetPath, ask: impl Ask<T>) -> Result<Option<T>> {
        match self.search(path, ask)? {
            Search::Found(_, answer) => Ok(Some(answer)),
            _ => Ok(None),
        }
    }

    fn require<T>(&self, path: &AssetPath, ask: impl Ask<T>) -> Result<(usize, T)> {
        match self.search(path, ask)? {
            Search::Found(index, answer) => Ok((index, answer)),
            Search::Hidden { layer, file } => Err(Error::hidden(path, layer, file)),
            Search::Missing if self.find(path, Source::stat)?.is_none_or(|stat| stat.is_file()) => {
                Err(Error::not_found(path, self.unobserved().similar_name(path)))
            }
            Search::Missing | Search::Directory => {
                Err(Error::io(path.as_str(), io::ErrorKind::IsADirectory))
            }
        }
    }

    fn search<'a, T>(&'a self, path: &'a AssetPath, ask: impl Ask<T>) -> Result<Search<'a, T>> {
        self.observer.see(path);
        for (index, layer) in self.layers.iter().enumerate() {
            let Some(answer) = ask(&*layer.source, path).transpose() else { continue };
            // Hiding is rare, so it is looked for only once there is something to hide.
            for higher in &self.layers[..index] {
                if let Some(obstacle) = higher.obstacle(path)? {
                    return Ok(obstacle);
                }
            }
            let answer = answer.map_err(|cause| Error::in_layer(path, &layer.name, cause))?;
            return Ok(Search::Found(index, answer));
        }
        Ok(Search::Missing)
    }
}

/// One of the methods of [`Source`] that may find nothing.
trait Ask<T>: Fn(&(dyn Source + 'static), &AssetPath) -> io::Result<Option<T>> {}

impl<T, F: Fn(&(dyn Source + 'static), &AssetPath) -> io::Result<Option<T>>> Ask<T> for F {}

impl Layer {
    /// What in this layer, if anything, keeps lower layers from serving `path`.
    fn obstacle<'a, T>(&'a self, path: &'a AssetPath) -> Result<Option<Search<'a, T>>> {
        for folder in path.folders() {
            match self.kind(folder)? {
                Some(Kind::Directory) => {}
                Some(Kind::File) => {
                    return Ok(Some(Search::Hidden { layer: &self.name, file: folder }));
                }
                None => return Ok(None),
            }
        }
        Ok((self.kind(path)? == Some(Kind::Directory)).then_some(Search::Directory))
    }

    fn kind(&self, path: &AssetPath) -> Result<Option<Kind>> {
        let stat =
            self.source.stat(path).map_err(|cause| Error::in_layer(path, &self.name, cause))?;
        Ok(stat.map(|stat| stat.kind))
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
        self.children(dir, &mut Err)?.iter().for_each(|(name, &kind)| visit(name, kind));
        Ok(())
    }

    fn read(&self, path: &AssetPath) -> io::Result<Option<Bytes>> {
        Ok(self.find(path, Source::read)?)
    }

    fn disk_paths(&self, path: &AssetPath) -> Vec<PathBuf> {
        let relevant = match self.search(path, Source::stat) {
            Ok(Search::Found(index, _)) => &self.layers[..=index],
            _ => &self.layers[..],
        };
        relevant.iter().flat_map(|layer| layer.source.disk_paths(path)).collect()
    }
}
