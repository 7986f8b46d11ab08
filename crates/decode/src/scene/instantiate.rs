//! Filling in prefabs.

use super::{Entity, PrefabLibrary};
use crate::Result;
use crate::error::{bail, did_you_mean, each};
use crate::json::{Fields, Value, bytes_of_fields};

/// Prefabs within prefabs multiply, so a few small files could otherwise fill memory.
const MAX_ENTITIES: usize = 1_000_000;
const MAX_COPIED_BYTES: usize = 1 << 30;
const MAX_DEPTH: usize = 64;

pub(super) struct Expander<'a> {
    library: &'a PrefabLibrary,
    /// The prefabs being filled in, outermost first.
    open: Vec<&'a str>,
    entities: usize,
    copied_bytes: usize,
}

impl<'a> Expander<'a> {
    pub(super) fn new(library: &'a PrefabLibrary) -> Self {
        Self { library, open: Vec::new(), entities: 0, copied_bytes: 0 }
    }

    pub(super) fn expand(&mut self, entity: &Entity, depth: usize) -> Result<Entity> {
        if depth > MAX_DEPTH {
            bail!(Limit, "entities and prefabs are nested deeper than the limit of {MAX_DEPTH}");
        }
        self.count_copy(entity)?;
        let mut whole = match &entity.prefab {
            Some(name) => self.stamp(name, depth)?,
            None => self.blank()?,
        };
        whole.name = entity.name.clone().or(whole.name);
        whole.prefab.clone_from(&entity.prefab);
        merge(&mut whole.components, &entity.components);
        let children: Vec<_> =
            each("children", &entity.children, |child| self.expand(child, depth + 1))?;
        whole.children.extend(children);
        Ok(whole)
    }

    fn count_copy(&mut self, entity: &Entity) -> Result<()> {
        let names: usize = entity.name.iter().chain(&entity.prefab).map(String::len).sum();
        self.copied_bytes += names + bytes_of_fields(&entity.components);
        if self.copied_bytes > MAX_COPIED_BYTES {
            bail!(Limit, "with its prefabs filled in, the scene is over the limit of 1 GiB");
        }
        Ok(())
    }

    fn blank(&mut self) -> Result<Entity> {
        self.entities += 1;
        if self.entities > MAX_ENTITIES {
            bail!(Limit, "the scene has more than the limit of {MAX_ENTITIES} entities");
        }
        Ok(Entity::default())
    }

    fn stamp(&mut self, name: &str, depth: usize) -> Result<Entity> {
        let Some((name, prefab)) = self.library.0.get_key_value(name) else {
            let hint = did_you_mean(name, self.library.0.keys());
            bail!(NotFound, "the library has no prefab \"{name}\"{hint}");
        };
        if self.open.contains(&name.as_str()) {
            bail!(Invalid, "a prefab contains itself: {} > {name}", self.open.join(" > "));
        }
        self.open.push(name);
        let entity = self.expand(prefab.entity(), depth + 1);
        self.open.pop();
        entity.map_err(|error| error.at_field(format_args!("prefab({name})")))
    }
}

/// Objects merge field by field, `null` removes a field that is there, and all else replaces.
fn merge(base: &mut Fields, changes: &Fields) {
    for (name, change) in changes {
        match (base.get_mut(name), change) {
            (Some(Value::Object(inner)), Value::Object(change)) => merge(inner, change),
            (Some(_), Value::Null) => _ = base.remove(name),
            _ => _ = base.insert(name.clone(), change.clone()),
        }
    }
}
