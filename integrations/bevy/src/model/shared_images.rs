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
        if let Some(known) = self.share(content, &sampling, None) {
            return known;
        }
        let Some(server) = self.server.upgrade() else { return Handle::default() };
        // Not under the lock: without threads, starting a task runs the others that are waiting.
        let new = server.add_async(async { make().map(without_spare_blocks) });
        self.share(content, &sampling, Some(&new)).unwrap_or(new)
    }

    /// The equal image that is in use. If there is none, `offered` becomes it.
    fn share(
        &self,
        content: Content,
        sampling: &Sampling,
        offered: Option<&Handle<Image>>,
    ) -> Option<Handle<Image>> {
        let mut images = self.images.lock().unwrap_or_else(PoisonError::into_inner);
        if images.len() == images.capacity() {
            images.retain(|_, copies| copies.iter().any(Shared::is_in_use));
        }
        let copies = images.entry(content).or_default();
        copies.retain(Shared::is_in_use);
        let mut equal = copies.iter().filter(|copy| copy.sampling == *sampling);
        let known = equal.find_map(|copy| copy.handle.upgrade());
        if let (None, Some(Handle::Strong(offered))) = (&known, offered) {
            copies.push(Shared { sampling: sampling.clone(), handle: Arc::downgrade(offered) });
        }
        known.map(Handle::Strong)
    }
}

/// A game cannot read pixels from blocks, so a copy beside the GPU's would only cost time and memory.
fn without_spare_blocks(mut image: Image) -> Image {
    if image.is_compressed() && image.asset_usage.contains(RenderAssetUsages::RENDER_WORLD) {
        image.asset_usage = RenderAssetUsages::RENDER_WORLD;
    }
    image
}

impl Shared {
    fn is_in_use(&self) -> bool {
        self.handle.strong_count() > 0
    }
}
