//! From `load` to a scene that is ready to draw: a cooked pack against Bevy's own glTF loader.
//!
//! Usage: `cargo xtask bench bevy [MODEL.gltf...]`. It fails if a required figure is missed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use bevy::asset::handle_internal_asset_events;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::mesh::RenderMesh;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::PollType;
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::render::texture::GpuImage;
use bevy::render::{RenderApp, RenderPlugin};
use bevy::winit::WinitPlugin;
use bevy_lysa::LysaPlugin;
use measure::table::{Table, Unit};
use measure::{Timing, time};

const ROUNDS: usize = 7;

/// What is required and what is the goal, for the gain from each pack and the share of memory.
struct Targets {
    gains: [[f64; 2]; 2],
    memory: Option<[f64; 2]>,
}

const MOSTLY_TEXTURES: Targets =
    Targets { gains: [[5.0, 20.0], [1.5, 1.5]], memory: Some([0.4, 0.4]) };
const NO_SLOWER: Targets = Targets { gains: [[1.0, 1.0]; 2], memory: None };

const DEFAULT_MODELS: [&str; 3] =
    ["WaterBottle/WaterBottle.gltf", "FlightHelmet/FlightHelmet.gltf", "Knight/Knight.glb"];

const PACKS: [(&str, &str); 2] = [("plain", "lysa"), ("framed", "desktop")];

#[derive(Clone, Copy)]
struct Sample {
    /// Until every asset is in memory.
    loaded: Timing,
    /// Until the scene is spawned too, and its meshes and images are on the GPU.
    ready: Timing,
    /// The same once more, after the scene was dropped, when the driver has its memory already.
    again: Timing,
    texture_bytes: u64,
}

fn main() -> Result<()> {
    let named = env::args_os().skip(1).filter(|argument| argument != "--bench");
    let mut models: Vec<_> = named.map(PathBuf::from).collect();
    if models.is_empty() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/gltf/models");
        models.extend(DEFAULT_MODELS.map(|model| folder.join(model)));
    }
    let adapter =
        started(App::new(), default()).world().resource::<RenderAdapterInfo>().name.clone();
    println!("The median of {ROUNDS} rounds, each in a new app, on {adapter}\n");
    println!("| Model | From | In memory | CPU | Ready to draw | CPU | Again | Textures |");
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    let samples = models.iter().map(|model| race(model)).collect::<Result<Vec<_>>>()?;

    println!();
    let mut table = Table::start();
    for (model, [bevy, ours @ ..]) in models.iter().zip(samples) {
        let is_textured = DEFAULT_MODELS[..2].iter().any(|known| model.ends_with(known));
        let targets = if is_textured { MOSTLY_TEXTURES } else { NO_SLOWER };
        for ((ours, (pack, _)), gain) in ours.iter().zip(PACKS).zip(targets.gains) {
            let name = format!("{}, {pack} pack", stem(model));
            table.row(
                &format!("{name}: speed"),
                Unit::Gain,
                bevy.ready.wall / ours.ready.wall,
                gain,
            );
            table.note(
                &format!("{name}: by CPU time"),
                Unit::Gain,
                bevy.ready.cpu / ours.ready.cpu,
            );
            let in_memory = bevy.loaded.wall / ours.loaded.wall;
            table.note(&format!("{name}: without the upload"), Unit::Gain, in_memory);
            table.note(&format!("{name}: again"), Unit::Gain, bevy.again.wall / ours.again.wall);
            let ceiling = bevy.ready.wall / (ours.ready.wall - ours.loaded.wall);
            table.note(&format!("{name}: if our loader took no time"), Unit::Gain, ceiling);
            let share = ours.texture_bytes as f64 / bevy.texture_bytes as f64;
            match targets.memory {
                Some(most) => {
                    table.row(&format!("{name}: texture memory"), Unit::Ratio, share, most)
                }
                None => table.note(&format!("{name}: texture memory"), Unit::Ratio, share),
            }
        }
    }
    table.finish()
}

/// Bevy's loader, then each pack. They take turns, so that a noisy spell hits all alike.
fn race(model: &Path) -> Result<[Sample; 3]> {
    ensure!(model.is_file(), "there is no {}; name a .gltf or .glb file", model.display());
    let model = &model.canonicalize()?;
    let folder = model.parent().context("a model lies in a folder")?;
    let name = model.file_name().unwrap_or_default().to_string_lossy();
    let sides = [None, Some(cook(model, PACKS[0].1)?), Some(cook(model, PACKS[1].1)?)];
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let [bevy, plain, framed] = sides.each_ref().map(|pack| {
            let mut app = App::new();
            if let Some(pack) = pack {
                app.add_plugins(LysaPlugin::new().mount(pack));
            }
            let assets = AssetPlugin { file_path: folder.display().to_string(), ..default() };
            sample(started(app, assets), &name)
        });
        rounds.push([bevy?, plain?, framed?]);
    }
    let medians = [0, 1, 2].map(|side| median(rounds.iter().map(|round| round[side]).collect()));
    for (from, sample) in ["glTF", PACKS[0].0, PACKS[1].0].iter().zip(medians) {
        let Sample { loaded, ready, again, texture_bytes } = sample;
        let times = [loaded.wall, loaded.cpu, ready.wall, ready.cpu, again.wall];
        let times = times.map(|seconds| format!("{:.1} ms", seconds * 1e3)).join(" | ");
        let mebibytes = texture_bytes as f64 / f64::from(1 << 20);
        println!("| {} | {from} | {times} | {mebibytes:.1} MiB |", stem(model));
    }
    Ok(medians)
}

fn cook(model: &Path, target: &str) -> Result<PathBuf> {
    let rpack =
        env::var_os("RPACK").context("set RPACK to the program, or use cargo xtask bench")?;
    let work = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bench");
    let out = work.join(format!("{}-{target}", stem(model)));
    fs::create_dir_all(&work)?;
    let mut command = Command::new(rpack);
    command.arg("cook").args(model.parent()).args(["-q", "--target", target, "-o"]).arg(&out);
    let status = command.arg("--cache").arg(work.join("cache")).status()?;
    ensure!(status.success(), "cannot cook {}", model.display());
    Ok(out.join("game.rpack"))
}

/// An app that has loaded and compiled Bevy's own shaders.
fn started(mut app: App, assets: AssetPlugin) -> App {
    let windows = WindowPlugin { primary_window: None, ..default() };
    // Otherwise they would still be compiling on other threads while the clock runs.
    let renderer = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    let plugins = DefaultPlugins.set(assets).set(windows).set(renderer).disable::<WinitPlugin>();
    app.add_plugins(plugins.disable::<LogPlugin>().disable::<PipelinedRenderingPlugin>());
    app.finish();
    app.cleanup();
    settle(&mut app);
    app
}

fn settle(app: &mut App) {
    for _ in 0..20 {
        app.update();
        thread::sleep(Duration::from_millis(10));
    }
}

fn sample(mut app: App, model: &str) -> Result<Sample> {
    let before = texture_bytes(&app);
    let [loaded, ready] = load(&mut app, model)?;
    let with_model = texture_bytes(&app);

    let world = app.world_mut();
    let root = world.query_filtered::<Entity, With<WorldAssetRoot>>().single(world)?;
    world.despawn(root);
    settle(&mut app);
    ensure!(texture_bytes(&app) == before, "{model} left textures on the GPU");
    let [_, again] = load(&mut app, model)?;
    Ok(Sample { loaded, ready, again, texture_bytes: with_model - before })
}

/// The times until the model is in memory, and until it is ready to draw.
fn load(app: &mut App, model: &str) -> Result<[Timing; 2]> {
    let server = app.world().resource::<AssetServer>().clone();
    let (scene, loaded) = time(|| {
        let scene =
            server.load::<WorldAsset>(GltfAssetLabel::Scene(0).from_asset(model.to_owned()));
        // Whole frames would take CPU time from the loaders, and more from the slower one.
        while server.recursive_dependency_load_state(&scene).is_loading() {
            thread::sleep(Duration::from_micros(200));
            handle_internal_asset_events(app.world_mut());
        }
        scene
    });
    ensure!(server.is_loaded_with_dependencies(&scene), "{model}: {:?}", server.load_state(&scene));
    let (waited, rest) = time(|| {
        app.world_mut().spawn(WorldAssetRoot(scene));
        while !is_on_gpu(app) {
            app.update();
        }
        app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())
    });
    waited?;
    Ok([loaded, Timing { cpu: loaded.cpu + rest.cpu, wall: loaded.wall + rest.wall }])
}

fn is_on_gpu(app: &mut App) -> bool {
    let world = app.world_mut();
    let meshes: HashSet<_> = world.query::<&Mesh3d>().iter(world).map(|mesh| mesh.id()).collect();
    let renderer = app.sub_app(RenderApp).world();
    let mut images = app.world().resource::<Assets<Image>>().ids();
    !meshes.is_empty()
        && meshes
            .iter()
            .all(|&id| renderer.resource::<RenderAssets<RenderMesh>>().get(id).is_some())
        && images.all(|id| renderer.resource::<RenderAssets<GpuImage>>().get(id).is_some())
}

fn texture_bytes(app: &App) -> u64 {
    let images = app.sub_app(RenderApp).world().resource::<RenderAssets<GpuImage>>();
    let levels = images.iter().flat_map(|(_, GpuImage { texture_descriptor: texture, .. })| {
        let sizes = (0..texture.mip_level_count).flat_map(|level| texture.mip_level_size(level));
        sizes.map(|size| texture.format.theoretical_memory_footprint(size))
    });
    levels.sum()
}

fn median(samples: Vec<Sample>) -> Sample {
    let of = |field: fn(&Sample) -> f64| {
        let mut values: Vec<f64> = samples.iter().map(field).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    Sample {
        loaded: Timing { cpu: of(|s| s.loaded.cpu), wall: of(|s| s.loaded.wall) },
        ready: Timing { cpu: of(|s| s.ready.cpu), wall: of(|s| s.ready.wall) },
        again: Timing { cpu: of(|s| s.again.cpu), wall: of(|s| s.again.wall) },
        ..samples[0]
    }
}

fn stem(model: &Path) -> impl std::fmt::Display {
    model.file_stem().unwrap_or_default().display()
}
