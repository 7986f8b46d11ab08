//! From the path that Bevy asks for to the file that serves it.

use std::io;
use std::path::Path;
use std::sync::OnceLock;

use async_channel::{Receiver, Sender};
use bevy::asset::io::AssetReaderError;
use lysa_vfs::{AssetPath, AssetPathBuf, Source, Vfs};

use super::watch::Watch;
use crate::lazy::PackRequests;
use crate::model::{COOKED_EXTENSION, SOURCE_EXTENSIONS};

pub struct Files {
    pub vfs: Vfs,
    layer_names: Vec<String>,
    packs: PackRequests,
    /// Set if Bevy watches for changes.
    pub(super) watch: OnceLock<Watch>,
    /// Carries nothing, and is closed when the loaders are there.
    loaders: (Sender<()>, Receiver<()>),
}

impl Files {
    pub fn new(layers: Vec<(String, Box<dyn Source>)>, packs: PackRequests) -> Self {
        let layer_names = layers.iter().map(|(name, _)| name.clone()).collect();
        let vfs = layers.into_iter().fold(Vfs::builder(), |vfs, (name, s)| vfs.layer(name, s));
        let (watch, loaders) = (OnceLock::new(), async_channel::bounded(1));
        Self { vfs: vfs.build(), layer_names, packs, watch, loaders }
    }

    pub fn loaders_are_registered(&self) {
        self.loaders.0.close();
    }

    /// A plug-in may start a load while it is being built, which is before ours have a loader.
    pub(super) async fn wait_for_loaders(&self) {
        _ = self.loaders.1.recv().await;
    }

    /// The name that serves `path`: itself or, for a glTF, its cooked model. `None` if neither exists.
    pub(super) async fn find(&self, path: &Path) -> io::Result<Option<AssetPathBuf>> {
        let name = name_of(path)?;
        let is_gltf = SOURCE_EXTENSIONS.iter().any(|extension| name.has_extension(extension));
        let cooked =
            is_gltf.then(|| name_of(&path.with_extension(COOKED_EXTENSION))).transpose()?;
        let mut found = Vec::new();
        for name in [name].into_iter().chain(cooked) {
            if self.exists(&name).await? {
                found.push(name);
            }
        }
        // A mod wins in either form.
        found.sort_by_cached_key(|name| self.layer_of(name));
        Ok(found.into_iter().next())
    }

    /// Like `find`, with the error that Bevy expects unless there is more to say.
    pub(super) async fn require(&self, path: &Path) -> Result<AssetPathBuf, AssetReaderError> {
        if let Some(name) = self.find(path).await? {
            return Ok(name);
        }
        match self.vfs.stat(name_of(path)?) {
            Err(miss) if miss.suggestion().is_some() => Err(io::Error::from(miss).into()),
            _ => Err(AssetReaderError::NotFound(path.into())),
        }
    }

    /// Fetches the file's pack first, if it is not there yet.
    async fn exists(&self, name: &AssetPath) -> io::Result<bool> {
        if let Some(watch) = self.watch.get() {
            watch.add_file(name);
        }
        let answer = self.vfs.exists(name);
        let Some(pack) = answer.as_ref().err().and_then(|error| error.pending_pack()) else {
            return Ok(answer?);
        };
        self.packs.fetch(pack).await.map_err(io::Error::other)?;
        Ok(self.vfs.exists(name)?)
    }

    fn layer_of(&self, name: &AssetPath) -> Option<usize> {
        let origin = self.vfs.origin(name).ok()?;
        self.layer_names.iter().position(|layer| *layer == origin.layer)
    }
}

/// Bevy's paths have the system's separator, and may have dots in them.
pub fn name_of(path: &Path) -> io::Result<AssetPathBuf> {
    AssetPath::clean(&path.to_string_lossy()).map_err(|fault| lysa_vfs::Error::from(fault).into())
}
