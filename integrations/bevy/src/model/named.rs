//! Names and custom properties, which a file leaves empty where glTF has none.

use bevy::gltf::GltfExtras;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

/// One of the lists of a `Gltf`, with its map by name.
pub struct Named<A: Asset> {
    pub all: Vec<Handle<A>>,
    pub by_name: HashMap<Box<str>, Handle<A>>,
}

impl<A: Asset> Default for Named<A> {
    fn default() -> Self {
        Self { all: Vec::new(), by_name: HashMap::new() }
    }
}

impl<A: Asset> Named<A> {
    pub fn push(&mut self, name: &str, handle: Handle<A>) {
        if !name.is_empty() {
            self.by_name.insert(name.into(), handle.clone());
        }
        self.all.push(handle);
    }
}

pub fn text(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}

pub fn extras(json: &str) -> Option<GltfExtras> {
    text(json).map(|value| GltfExtras { value })
}

pub fn insert_some(entity: &mut EntityWorldMut<'_>, component: Option<impl Component>) {
    if let Some(component) = component {
        entity.insert(component);
    }
}
