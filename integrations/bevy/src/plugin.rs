use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::asset::AssetMetaCheck;
use bevy::asset::io::AssetSourceId;
use bevy::prelude::*;
use lysa_lazy_packs::Packs;
use lysa_vfs::{Bytes, MemorySource, Source};

use crate::images::{self, CookedImageLoader};
use crate::layers::{GameFiles, Layer, Mounted, in_game_folder};
use crate::lazy;
use crate::model::ModelLoader;
use crate::source::{self, Files};

/// Makes a stack of layers Bevy's default asset source, and loads the cooked models and images in it.
///
/// Add it **before** `DefaultPlugins`. Of two layers that hold a name, the one given first wins.
/// Relative paths start where Bevy looks for `assets`: beside `Cargo.toml` under `cargo run`, and
/// otherwise beside the program. If a layer cannot be opened, the app logs why and exits with an error.
#[derive(Default)]
#[must_use]
pub struct LysaPlugin {
    /// Taken by `build`, which has only `&self`.
    layers: Mutex<Vec<Layer>>,
}

/// What `build` leaves for the time when all other plug-ins are set up.
#[derive(Resource)]
struct Unfinished {
    files: Arc<Files>,
    faults: Vec<String>,
}

impl LysaPlugin {
    /// Without any layer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a folder, a plain or framed `.rpack`, or a zip.
    pub fn mount(self, path: impl Into<PathBuf>) -> Self {
        self.with(Layer::Required(path.into()))
    }

    /// Like [`mount`](Self::mount) for a path that need not exist, such as a folder for mods.
    pub fn optional(self, path: impl Into<PathBuf>) -> Self {
        self.with(Layer::Optional(path.into()))
    }

    /// Adds a pack or zip in memory, such as `include_bytes!("game.rpack").as_slice()`.
    pub fn embedded(self, archive: impl Into<Bytes>) -> Self {
        self.with(Layer::Embedded(archive.into()))
    }

    /// Adds the output folder of `rpack cook`, with or without `--lazy`.
    pub fn packs(self, folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        self.packs_from(move || Packs::open_folder(in_game_folder(&folder)))
    }

    /// Adds a build that `open` reaches in another way, such as over HTTP.
    pub fn packs_from(
        self,
        open: impl FnOnce() -> Result<Packs, lysa_lazy_packs::Error> + Send + 'static,
    ) -> Self {
        self.with(Layer::Packs(Box::new(open)))
    }

    /// Adds any other source, such as a mapped pack. `name` appears in errors.
    pub fn source(self, name: impl Into<String>, source: impl Source) -> Self {
        self.with(Layer::Custom(name.into(), Box::new(source)))
    }

    fn with(self, layer: Layer) -> Self {
        self.layers().push(layer);
        self
    }

    fn layers(&self) -> MutexGuard<'_, Vec<Layer>> {
        self.layers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Plugin for LysaPlugin {
    fn build(&self, app: &mut App) {
        let Mounted { layers, packs, mut faults } = Mounted::of(std::mem::take(&mut self.layers()));
        if app.is_plugin_added::<AssetPlugin>() {
            faults.push("LysaPlugin must be added before DefaultPlugins".into());
        }
        let packs = packs.unwrap_or_else(|| Packs::eager(MemorySource::new()));
        let files = Arc::new(Files::new(layers, lazy::install(app, packs)));
        app.register_asset_source(AssetSourceId::Default, source::builder(&files))
            .insert_resource(GameFiles(files.vfs.clone()))
            .insert_resource(Unfinished { files, faults });
    }

    fn finish(&self, app: &mut App) {
        images::reload_all_mips(app);
    }

    /// Only after every `finish` is it known which formats the GPU has.
    fn cleanup(&self, app: &mut App) {
        let Some(Unfinished { files, faults }) = app.world_mut().remove_resource() else { return };
        for fault in faults {
            error!("cannot mount the game's files: {fault}");
            app.world_mut().write_message(AppExit::error());
        }
        // The source names our loaders in `.meta` answers. Where Bevy does not ask for those, the
        // loaders take over the sources' extensions, and hand on what is not cooked.
        let by_extension = (app.get_added_plugins::<AssetPlugin>().iter())
            .any(|assets| !matches!(assets.meta_check, AssetMetaCheck::Always));
        if app.world().contains_resource::<Assets<Image>>() {
            let loader = CookedImageLoader::new(app.world(), by_extension);
            app.register_asset_loader(loader);
        }
        if let Some(loader) = ModelLoader::new(app, by_extension) {
            app.register_asset_loader(loader);
        }
        files.loaders_are_registered();
    }
}
