//! Prefabs and their library.

use std::collections::BTreeMap;

use lysa_vfs::Vfs;
use serde::Deserialize;

use super::{Entity, Registry};
use crate::Result;
use crate::error::bail;
use crate::json::{self, Fields};

/// An entity to stamp into scenes, whose component types are all registered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prefab(Entity);

impl Prefab {
    /// Reads a prefab.
    pub fn load(vfs: &Vfs, name: &str, registry: &Registry) -> Result<Self> {
        crate::load_with(vfs, name, |file, _| Self::decode(&file, registry))
    }

    /// Parses a prefab.
    pub fn decode(file: &[u8], registry: &Registry) -> Result<Self> {
        check_version(file)?;
        let mut fields: Fields = json::decode(file)?;
        fields.remove("version");
        let entity = json::deserialize(json::Value::Object(fields))?;
        registry.check(&entity).map(|()| Self(entity))
    }

    /// The entity as written.
    pub fn entity(&self) -> &Entity {
        &self.0
    }
}

/// The prefabs that scenes and other prefabs refer to by name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PrefabLibrary(pub(super) BTreeMap<String, Prefab>);

impl PrefabLibrary {
    /// Adds a prefab, replacing any of that name.
    pub fn insert(&mut self, name: impl Into<String>, prefab: Prefab) {
        self.0.insert(name.into(), prefab);
    }

    /// The prefab of this name.
    pub fn get(&self, name: &str) -> Option<&Prefab> {
        self.0.get(name)
    }
}

/// Runs first, since a later version may differ in any other way.
pub(super) fn check_version(file: &[u8]) -> Result<()> {
    #[derive(Deserialize)]
    #[serde(expecting = "an object")]
    struct Versioned {
        version: Option<u32>,
    }

    match json::decode::<Versioned>(file)?.version {
        None | Some(1) => Ok(()),
        Some(other) => bail!(Unsupported, "the document is version {other}, and only 1 is read"),
    }
}
