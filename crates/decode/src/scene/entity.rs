//! Entities, and the component types that they may have.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::error::{did_you_mean, each};
use crate::json::{self, Fields};
use crate::{Error, ErrorKind, Result};

/// A thing in a scene.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Entity {
    /// Its name.
    pub name: Option<String>,
    /// The name, in a [`PrefabLibrary`](super::PrefabLibrary), of the prefab that it starts from.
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
    pub(super) fn check(&self, entity: &Entity) -> Result<()> {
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
