//! Opening what the plug-in was told to mount.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use lysa_lazy_packs::Packs;
use lysa_vfs::{Bytes, DirSource, Source, Vfs, open_source, source_from_bytes};

/// The mounted layers, for files that are not Bevy assets and for asking which layer serves a name.
#[derive(Resource, Clone, Debug, Deref)]
pub struct GameFiles(pub(crate) Vfs);

/// `Packs` cannot leave its thread, and a plug-in must be able to.
pub type OpenPacks = Box<dyn FnOnce() -> Result<Packs, lysa_lazy_packs::Error> + Send>;

pub enum Layer {
    Required(PathBuf),
    Optional(PathBuf),
    Embedded(Bytes),
    Custom(String, Box<dyn Source>),
    Packs(OpenPacks),
}

#[derive(Default)]
pub struct Mounted {
    /// From the one that wins down.
    pub layers: Vec<(String, Box<dyn Source>)>,
    pub packs: Option<Packs>,
    pub faults: Vec<String>,
}

impl Mounted {
    pub fn of(layers: Vec<Layer>) -> Self {
        let mut mounted = Self::default();
        for layer in layers {
            match mounted.open(layer) {
                Ok(layer) => mounted.layers.push(layer),
                Err(fault) => mounted.faults.push(fault.to_string()),
            }
        }
        mounted
    }

    fn open(&mut self, layer: Layer) -> Result<(String, Box<dyn Source>), Fault> {
        Ok(match layer {
            Layer::Optional(path) if !in_game_folder(&path).exists() => {
                (path.display().to_string(), Box::new(DirSource::optional(in_game_folder(&path))))
            }
            Layer::Required(path) | Layer::Optional(path) => {
                (path.display().to_string(), open_source(in_game_folder(&path))?)
            }
            Layer::Embedded(bytes) => ("embedded".into(), source_from_bytes(bytes)?),
            Layer::Custom(name, source) => (name, source),
            Layer::Packs(_) if self.packs.is_some() => {
                return Err("a game has one build's packs, and two were given".into());
            }
            Layer::Packs(open) => ("packs".into(), Box::new(self.packs.insert(open()?).source())),
        })
    }
}

type Fault = Box<dyn std::error::Error>;

/// A relative path starts where Bevy looks for its `assets` folder.
pub fn in_game_folder(path: &Path) -> PathBuf {
    #[cfg(not(target_arch = "wasm32"))]
    return bevy::asset::io::file::FileAssetReader::get_base_path().join(path);
    #[cfg(target_arch = "wasm32")]
    return path.to_owned();
}
