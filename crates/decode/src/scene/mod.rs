//! Scene and prefab documents: trees of entities whose components are JSON for an engine to read.
//!
//! ```
//! use lysa_decode::scene::{Prefab, PrefabLibrary, Registry, Scene};
//!
//! let registry = Registry::from_iter(["Health", "Position"]);
//! let goblin = br#"{"components": {"Health": {"now": 5, "most": 5}}}"#;
//! let mut library = PrefabLibrary::default();
//! library.insert("goblin", Prefab::decode(goblin, &registry)?);
//!
//! let camp = br#"{"entities": [{"prefab": "goblin", "components": {"Health": {"now": 2}}}]}"#;
//! let entities = Scene::decode(camp)?.instantiate(&registry, &library)?;
//! let health = &entities[0].components["Health"];
//! assert!(health["now"] == 2 && health["most"] == 5);
//! # Ok::<(), lysa_decode::Error>(())
//! ```

mod instantiate;

use std::collections::{BTreeMap, BTreeSet};

use lysa_vfs::Vfs;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::error::{bail, did_you_mean, each};
use crate::json::{self, Fields};
use crate::{Error, ErrorKind, Result};

/// A thing in a scene.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Entity {
    /// Its name.
    pub name: Option<String>,
    /// The name, in a [`PrefabLibrary`], of the prefab that it starts from.
    pub prefab: Option<String>,
    /// Its components, by the name of their type.
    pub components: Fields,
    /// The entities under it.
    pub children: Vec<Entity>,
}

impl Entity {
    /// The component `name` as a type of yours, if the entity has it.
    pub fn component<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let convert = |value| json::deserialize(value).map_err(|error| error.at_field(name));
        self.components.get(name).map(convert).transpose()
    }
}

/// The names of the component types that a game knows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Registry(BTreeSet<String>);

impl Registry {
    /// Adds a type.
    pub fn register(&mut self, name: impl Into<String>) {
        self.0.insert(name.into());
    }

    /// Whether a type has been added.
    pub fn contains(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// Fails with every unknown type of the first entity that has one.
    fn check(&self, entity: &Entity) -> Result<()> {
        let unknown = entity.components.keys().filter(|name| !self.contains(name));
        let describe =
            |name: &String| format!("\"{name}\" is not registered{}", did_you_mean(name, &self.0));
        let faults: Vec<String> = unknown.map(describe).collect();
        if !faults.is_empty() {
            return Err(Error::new(ErrorKind::NotFound, faults.join("; ")).at_field("components"));
        }
        each("children", &entity.children, |child| self.check(child))
    }
}

impl<S: Into<String>> FromIterator<S> for Registry {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        Self(names.into_iter().map(Into::into).collect())
    }
}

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
pub struct PrefabLibrary(BTreeMap<String, Prefab>);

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
fn check_version(file: &[u8]) -> Result<()> {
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
