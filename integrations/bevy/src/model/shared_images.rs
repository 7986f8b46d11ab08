//! One GPU copy of an image, however many models hold it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use bevy::asset::{RenderAssetUsages, StrongHandle};
use bevy::image::ImageSamplerDescriptor;
use bevy::prelude::*;
use lysa_assets_format::ContentHash;

use super::error::ModelError;

/// The images have no path, so reloading one model cannot change what another shows.
pub struct SharedImages {
    /// The server owns the loader that owns this.
    server: Weak<AssetServer>,
    images: Mutex<HashMap<Content, Vec<Shared>>>,
}

/// Keeps the server in reach for as long as the app lives.
#[derive(Resource)]
struct ImageServer {
    _server: Arc<AssetServer>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Content {
    Stored(ContentHash),
    MetallicAndRoughness([Option<ContentHash>; 2]),
}

/// In Bevy these are part of the image.
#[derive(Clone, PartialEq)]
pub struct Sampling {
    pub sampler: ImageSamplerDescriptor,
    pub usage: RenderAssetUsages,
}

struct Shared {
    sampling: Sampling,
    handle: Weak<StrongHandle>,
}

impl SharedImages {
    pub fn new(world: &mut World) -> Self {
        let held = Arc::new(world.resource::<AssetServer>().clone());
        let server = Arc::downgrade(&held);
        world.insert_resource(ImageServer { _server: held });
        Self { server, images: Mutex::default() }
    }

    /// The image, if any model still uses it. Otherwise `make` runs as a task of its own.
    pub fn get_or_make(
        &self,
        content: Content,
        sampling: Sampling,
        make: impl FnOnce() -> Result<Image, ModelError> + Send + 'static,
    ) -> Handle<Image> {
        let mut images = self.images.lock().unwrap_or_else(PoisonError::into_inner);
        if images.len() == images.capacity() {
            images.retain(|_, copies| copies.iter().any(|copy| copy.handle.strong_count() > 0));
        }
        let copies = images.entry(content).or_default();
        copies.retain(|copy| copy.handle.strong_count() > 0);
        let equal = copies.iter().find(|copy| copy.sampling == sampling);
        if let Some(handle) = equal.and_then(|copy| copy.handle.upgrade()) {
            return Handle::Strong(handle);
        }
        let Some(server) = self.server.upgrade() else { return Handle::default() };
        let handle = server.add_async(async { make() });
        if let Handle::Strong(handle) = &handle {
            copies.push(Shared { sampling, handle: Arc::downgrade(handle) });
        }
        handle
    }
}
