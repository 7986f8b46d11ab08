//! Scene documents.

use lysa_vfs::Vfs;
use serde::Deserialize;

use super::prefab::check_version;
use super::{Entity, PrefabLibrary, Registry, instantiate};
use crate::Result;
use crate::error::each;
use crate::json::{self, Fields};

/// A level as written. Its component types and prefabs are checked when it is instantiated.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scene {
    /// Its top-level entities.
    pub entities: Vec<Entity>,
    /// The file's other fields.
    pub user_fields: Fields,
    path: Option<String>,
}

impl Scene {
    /// Reads a scene.
    pub fn load(vfs: &Vfs, name: &str) -> Result<Self> {
        crate::load_with(vfs, name, |file, path| {
            Ok(Self { path: Some(path.to_string()), ..Self::decode(&file)? })
        })
    }

    /// Parses a scene.
    pub fn decode(file: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Document {
            entities: Vec<Entity>,
            #[serde(flatten)]
            user_fields: Fields,
        }

        check_version(file)?;
        let Document { entities, mut user_fields } = json::decode(file)?;
        user_fields.remove("version");
        Ok(Self { entities, user_fields, path: None })
    }

    /// The entities to spawn, with every prefab filled in and every component type checked.
    pub fn instantiate(&self, registry: &Registry, library: &PrefabLibrary) -> Result<Vec<Entity>> {
        let mut expander = instantiate::Expander::new(library);
        each("entities", &self.entities, |entity| {
            let entity = expander.expand(entity, 0)?;
            registry.check(&entity).map(|()| entity)
        })
        .map_err(|error| match &self.path {
            Some(path) => error.in_asset(path),
            None => error,
        })
    }
}
