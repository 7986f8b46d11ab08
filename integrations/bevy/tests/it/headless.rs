//! Apps without a window, and waiting for what they load.

use std::thread;
use std::time::{Duration, Instant};

use bevy::app::PluginGroupBuilder;
use bevy::asset::{AssetPath, RecursiveDependencyLoadState};
use bevy::image::{CompressedImageFormatSupport, CompressedImageFormats};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy::world_serialization::{WorldInstance, WorldInstanceSpawner};
use bevy_lysa::LysaPlugin;

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(300);

pub fn windowless() -> PluginGroupBuilder {
    let windows =
        WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let plugins = DefaultPlugins.set(windows).disable::<WinitPlugin>().disable::<LogPlugin>();
    plugins.disable::<PipelinedRenderingPlugin>()
}

pub fn watching() -> AssetPlugin {
    AssetPlugin { watch_for_changes_override: Some(true), ..default() }
}

/// Without a renderer, but told that the GPU has BCn. Its plug-ins are not yet finished.
pub fn unstarted(layers: LysaPlugin, assets: AssetPlugin) -> App {
    let render_creation = WgpuSettings { backends: None, ..default() }.into();
    let mut app = App::new();
    app.add_plugins(layers)
        .add_plugins(windowless().set(assets).set(RenderPlugin { render_creation, ..default() }))
        .insert_resource(CompressedImageFormatSupport(CompressedImageFormats::BC));
    app
}

#[derive(Deref, DerefMut)]
pub struct Game(App);

impl Game {
    pub fn new(layers: LysaPlugin) -> Self {
        Self::start(unstarted(layers, default()))
    }

    pub fn start(mut app: App) -> Self {
        app.finish();
        app.cleanup();
        Self(app)
    }

    pub fn server(&self) -> AssetServer {
        self.world().resource::<AssetServer>().clone()
    }

    pub fn asset<A: Asset>(&self, handle: &Handle<A>) -> &A {
        self.world().resource::<Assets<A>>().get(handle).unwrap()
    }

    #[track_caller]
    pub fn until(&mut self, mut is_so: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_so(self) {
            assert!(start.elapsed() < PATIENCE, "it never happened");
            thread::sleep(Duration::from_millis(10));
            self.update();
        }
    }

    /// The asset with all that it needs, or the error's text.
    pub fn outcome<A: Asset>(&mut self, handle: Handle<A>) -> Result<Handle<A>, String> {
        let state = |game: &Self| game.server().recursive_dependency_load_state(&handle);
        self.until(|game| !state(game).is_loading());
        match state(self) {
            RecursiveDependencyLoadState::Failed(error) => Err(error.to_string()),
            _ => Ok(handle),
        }
    }

    pub fn try_load<A: Asset>(&mut self, path: &str) -> Result<Handle<A>, String> {
        self.outcome(self.server().load(AssetPath::parse(path)))
    }

    #[track_caller]
    pub fn load<A: Asset>(&mut self, path: &str) -> Handle<A> {
        self.try_load(path).unwrap()
    }

    pub fn spawn(&mut self, scene: Handle<WorldAsset>) -> Entity {
        let root = self.world_mut().spawn(WorldAssetRoot(scene)).id();
        self.until(|game| {
            let spawner = game.world().resource::<WorldInstanceSpawner>();
            game.world()
                .get::<WorldInstance>(root)
                .is_some_and(|id| spawner.instance_is_ready(**id))
        });
        self.update();
        root
    }

    /// Depth first, without `root`.
    pub fn descendants(&self, root: Entity) -> Vec<Entity> {
        let children = self.world().get::<Children>(root).into_iter().flatten();
        children.flat_map(|&child| [vec![child], self.descendants(child)].concat()).collect()
    }

    pub fn named(&self, root: Entity, name: &str) -> EntityRef<'_> {
        let mut all = self.descendants(root).into_iter().map(|entity| self.world().entity(entity));
        all.find(|entity| entity.get::<Name>().is_some_and(|own| own.as_str() == name)).unwrap()
    }

    /// Holds all of `clips` at one moment.
    pub fn pose(&mut self, root: Entity, clips: &[Handle<AnimationClip>], seconds: f32) {
        let (graph, nodes) = AnimationGraph::from_clips(clips.to_vec());
        let graph = AnimationGraphHandle(self.world_mut().add_asset(graph));
        for entity in self.descendants(root) {
            let mut entity = self.world_mut().entity_mut(entity);
            let Some(mut player) = entity.get_mut::<AnimationPlayer>() else { continue };
            player.stop_all();
            nodes.iter().for_each(|&node| _ = player.play(node).set_seek_time(seconds).pause());
            entity.insert(graph.clone());
        }
        // A new graph is ready in the frame after its asset's event.
        (0..3).for_each(|_| self.update());
    }
}
