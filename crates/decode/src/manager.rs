//! One object that loads, caches and finds assets, in the manner of Snowpulse's `AssetManager`.
//!
//! ```
//! use std::sync::Arc;
//! use lysa_decode::manager::AssetManager;
//! use lysa_vfs::MemorySource;
//!
//! let assets = AssetManager::default();
//! let files = MemorySource::from_files([("config/settings.json", r#"{"volume": 0.5}"#)])?;
//! assets.set_source(Some(Arc::new(files)));
//!
//! let settings = assets.json("config/settings.json")?;
//! assert_eq!(settings["volume"], 0.5);
//! assert!(Arc::ptr_eq(&settings, &assets.json("config/settings.json")?));
//! # Ok::<(), lysa_decode::Error>(())
//! ```

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lysa_loader::Cache;
use lysa_vfs::{ActiveSource, DirSource, Source, Stream, Vfs};

use crate::atlas::{Atlas, Sprite};
use crate::error::{bail, did_you_mean};
use crate::font::Font;
use crate::model::ModelFile;
use crate::texture::{Texture, TextureOptions};
use crate::{Bytes, Error, ErrorKind, Result, fbx, json, text};

/// Where an asset is. A `&str` converts to [`Location::Asset`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Location<'a> {
    /// A name under the asset root, or in the installed source.
    Asset(&'a str),
    /// A file on disk, absolute or from the working directory, whatever the root and the source.
    /// Its side files come from disk too. This is for tools: a packaged game has no such files.
    Rooted(&'a Path),
}

impl<'a, S: AsRef<str> + ?Sized> From<&'a S> for Location<'a> {
    fn from(name: &'a S) -> Self {
        Self::Asset(name.as_ref())
    }
}

/// Loads assets from a root folder or an installed source, and keeps one copy of each.
///
/// Any thread may use it. What it returns stays valid after [`clear`](Self::clear).
#[derive(Debug)]
pub struct AssetManager {
    source: ActiveSource,
    cache: Cache,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    /// For rooted loads, a cache for the root of each drive.
    drives: BTreeMap<PathBuf, Cache>,
    /// In the order in which they were first loaded.
    atlases: Vec<Arc<Atlas>>,
}

/// Reads from the folder `assets`.
impl Default for AssetManager {
    fn default() -> Self {
        Self::new("assets")
    }
}

impl AssetManager {
    /// What textures, atlases and sprites are loaded with: linear, premultiplied and flipped.
    pub const TEXTURE_OPTIONS: TextureOptions =
        TextureOptions { srgb: false, premultiply_alpha: true, flip_vertically: true };

    /// Reads from the folder `root`, which need not exist yet.
    pub fn new(root: impl AsRef<Path>) -> Self {
        let source = ActiveSource::new(root);
        Self { cache: Cache::new(Vfs::new(source.clone())), source, state: Mutex::default() }
    }

    /// The folder that is read while no source is installed.
    pub fn root(&self) -> PathBuf {
        self.source.root()
    }

    /// Changes that folder, and clears the caches.
    pub fn set_root(&self, root: impl AsRef<Path>) {
        self.source.set_root(root);
        self.clear();
    }

    /// The source that serves reads now.
    pub fn source(&self) -> Arc<dyn Source> {
        self.source.current()
    }

    /// Installs a source, such as a pack or a layered [`Vfs`], and clears the caches. `None` goes
    /// back to the root folder.
    pub fn set_source(&self, source: Option<Arc<dyn Source>>) {
        self.source.install(source);
        self.clear();
    }

    /// The manager's files. A clone, given to a loader or an audio system, follows every change of
    /// root and source.
    pub fn vfs(&self) -> &Vfs {
        self.cache.vfs()
    }

    /// Loads any kind through the cache, whose key is the location, the type and `options`.
    ///
    /// ```no_run
    /// # use lysa_decode::{manager::AssetManager, shader::Shader};
    /// # let assets = AssetManager::default();
    /// let shader = assets.load("sprite.frag.spv", (), |vfs, name, ()| Shader::load(vfs, name))?;
    /// # Ok::<(), lysa_decode::Error>(())
    /// ```
    pub fn load<'a, T, O>(
        &self,
        location: impl Into<Location<'a>>,
        options: O,
        load: impl FnOnce(&Vfs, &str, &O) -> Result<T>,
    ) -> Result<Arc<T>>
    where
        T: Send + Sync + 'static,
        O: Clone + PartialEq + Send + Sync + 'static,
    {
        self.at(location.into(), |cache, name| {
            let loaded = cache.load(name, options.clone(), |vfs, name| load(vfs, name, &options));
            loaded.map_err(|error| error.downcast().unwrap_or_else(Error::invalid))
        })
    }

    /// A texture with [`TEXTURE_OPTIONS`](Self::TEXTURE_OPTIONS).
    pub fn texture<'a>(&self, location: impl Into<Location<'a>>) -> Result<Arc<Texture>> {
        self.texture_with(location, Self::TEXTURE_OPTIONS)
    }

    /// A texture with other options, cached apart for each set of them.
    pub fn texture_with<'a>(
        &self,
        location: impl Into<Location<'a>>,
        options: TextureOptions,
    ) -> Result<Arc<Texture>> {
        self.load(location, options, Texture::load)
    }

    /// An atlas, whose sprites [`sprite`](Self::sprite) then finds by name alone.
    pub fn atlas<'a>(&self, location: impl Into<Location<'a>>) -> Result<Arc<Atlas>> {
        let atlas = self.load(location, Self::TEXTURE_OPTIONS, Atlas::load)?;
        let mut state = self.state();
        if !state.atlases.iter().any(|known| Arc::ptr_eq(known, &atlas)) {
            state.atlases.push(atlas.clone());
        }
        Ok(atlas)
    }

    /// The sprite of this name in the earliest loaded atlas that has one, or else the whole of the
    /// texture at this location.
    pub fn sprite<'a>(&self, location: impl Into<Location<'a>>) -> Result<Sprite> {
        let location = location.into();
        let name = match location {
            Location::Asset(name) => name,
            Location::Rooted(path) => {
                return Ok(Sprite::whole(path.to_string_lossy(), self.texture(location)?));
            }
        };
        if let Some(atlas) = self.state().atlases.iter().find(|atlas| atlas.frame(name).is_some()) {
            return atlas.sprite(name);
        }
        match self.texture(location) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let hint = did_you_mean(name, self.sprite_names());
                let message =
                    format!("{}, and no loaded atlas has such a sprite{hint}", error.message());
                Err(Error::new(ErrorKind::NotFound, message).in_asset(name))
            }
            texture => Ok(Sprite::whole(name, texture?)),
        }
    }

    /// A sprite of one atlas, for names that several atlases have.
    pub fn sprite_in<'a>(&self, atlas: impl Into<Location<'a>>, name: &str) -> Result<Sprite> {
        let location = atlas.into();
        let atlas = self.atlas(location)?;
        self.at(location, |_, file| atlas.sprite(name).map_err(|error| error.in_asset(file)))
    }

    /// The names of the sprites in all loaded atlases, sorted, each once.
    pub fn sprite_names(&self) -> Vec<String> {
        let state = self.state();
        let frames = state.atlases.iter().flat_map(|atlas| atlas.frames());
        let names: std::collections::BTreeSet<&String> = frames.map(|frame| &frame.name).collect();
        names.into_iter().cloned().collect()
    }

    /// An MSDF font. Its image is data, and is neither premultiplied nor flipped.
    pub fn font<'a>(&self, location: impl Into<Location<'a>>) -> Result<Arc<Font>> {
        self.load(location, (), |vfs, name, ()| Font::load_msdf(vfs, name))
    }

    /// A converted model: an `.assets` file of any version.
    pub fn model<'a>(&self, location: impl Into<Location<'a>>) -> Result<Arc<ModelFile>> {
        self.load(location, (), |vfs, name, ()| ModelFile::load(vfs, name))
    }

    /// An FBX model, or [`ErrorKind::FeatureOff`] without the `fbx` feature.
    pub fn fbx<'a>(&self, location: impl Into<Location<'a>>) -> Result<Arc<fbx::Model>> {
        self.load(location, fbx::FbxOptions::default(), fbx::Model::load)
    }

    /// Parsed JSON.
    pub fn json<'a>(&self, location: impl Into<Location<'a>>) -> Result<Arc<json::Value>> {
        self.load(location, (), |vfs, name, ()| json::load(vfs, name))
    }

    /// Any text, as [`text::decode`] gives it.
    pub fn text<'a>(&self, location: impl Into<Location<'a>>) -> Result<Arc<String>> {
        self.load(location, (), |vfs, name, ()| text::load(vfs, name))
    }

    /// Another name for [`text`](Self::text), for JSON that is wanted unparsed.
    pub fn json_text<'a>(&self, location: impl Into<Location<'a>>) -> Result<Arc<String>> {
        self.text(location)
    }

    /// As [`text`](Self::text), but a missing file reads as empty.
    pub fn text_or_empty<'a>(&self, location: impl Into<Location<'a>>) -> Result<Arc<String>> {
        or_empty(self.text(location))
    }

    /// A whole file. It is not cached.
    pub fn bytes<'a>(&self, location: impl Into<Location<'a>>) -> Result<Bytes> {
        self.at(location.into(), |cache, name| Ok(cache.vfs().read(name)?))
    }

    /// As [`bytes`](Self::bytes), but a missing file reads as empty.
    pub fn bytes_or_empty<'a>(&self, location: impl Into<Location<'a>>) -> Result<Bytes> {
        or_empty(self.bytes(location))
    }

    /// A seekable stream of a file.
    pub fn open<'a>(&self, location: impl Into<Location<'a>>) -> Result<Stream> {
        self.at(location.into(), |cache, name| Ok(cache.vfs().open(name)?))
    }

    /// Forgets every cached asset and sprite name.
    pub fn clear(&self) {
        self.cache.clear();
        let forgotten = std::mem::take(&mut *self.state());
        // A cached value's `drop` may use the manager, so it must run after the lock is released.
        drop(forgotten);
    }

    /// Calls `act` with the cache that serves a location, and the name that it has there.
    fn at<T>(
        &self,
        location: Location<'_>,
        act: impl FnOnce(&Cache, &str) -> Result<T>,
    ) -> Result<T> {
        let path = match location {
            Location::Asset(name) => return act(&self.cache, name),
            Location::Rooted(path) => path,
        };
        let (drive, name) =
            split_at_drive(path).map_err(|error| error.in_asset(&path.to_string_lossy()))?;
        let open = || Cache::new(Vfs::new(DirSource::optional(&drive).follow_links(true)));
        let cache = self.state().drives.entry(drive.clone()).or_insert_with(open).clone();
        act(&cache, &name).map_err(|error| error.under(&drive.to_string_lossy()))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The root of the drive that holds `path`, and the file's name from there.
fn split_at_drive(path: &Path) -> Result<(PathBuf, String)> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new(".")).canonicalize().map_err(|cause| {
        let is_absent = cause.kind() == std::io::ErrorKind::NotFound;
        Error::new(if is_absent { ErrorKind::NotFound } else { ErrorKind::Read }, cause)
    })?;
    let drive = folder.ancestors().last().unwrap_or(&folder);
    let segments = folder.iter().skip(drive.iter().count()).chain(path.file_name());
    match segments.map(|segment| segment.to_str()).collect::<Option<Vec<_>>>() {
        Some(segments) => Ok((drive.to_owned(), segments.join("/"))),
        None => bail!(Read, "the path is not valid Unicode"),
    }
}

fn or_empty<T: Default>(result: Result<T>) -> Result<T> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(T::default()),
        other => other,
    }
}
