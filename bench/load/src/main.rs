//! Loading a model onto the GPU: ours, the bare transfer under it, and the usual way from glTF.
//!
//! Usage: `cargo xtask bench load [MODEL.gltf...]`. It fails if a required figure is missed.

mod bare;
mod from_gltf;
mod from_pack;
mod units;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use lysa_assets_gpu::format::model::Model;
use lysa_assets_gpu::wgpu31::Uploader;
use lysa_convert::{Blob, DiskFiles, Options, Quality};
use measure::race;

use crate::units::{mebibytes, milliseconds};

/// One that is mostly textures, and a character with 76 clips.
const DEFAULT_MODELS: [&str; 2] = ["WaterBottle/WaterBottle.gltf", "Knight/Knight.glb"];
/// The most that loading may take, in bare copies into the same textures.
const MOST_COPIES: f64 = 1.3;

fn main() -> Result<()> {
    let mut models: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let mut packed = models.clone();
    if models.is_empty() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/gltf/models");
        models.extend(DEFAULT_MODELS.map(|model| folder.join(model)));
        packed = models_in(&folder).with_context(|| format!("cannot list {}", folder.display()))?;
    }
    let gpu = Uploader::headless().context("cannot open a GPU or a software driver")?;
    let mut worst = 0.0_f64;
    for model in &models {
        worst = worst.max(measure_model(&gpu, model)?);
    }
    from_pack::measure(&gpu, &packed)?;
    println!("Loading takes at most {worst:.2}x a bare copy: {MOST_COPIES}x is allowed.");
    ensure!(worst <= MOST_COPIES, "missed: loading against a bare copy");
    Ok(())
}

/// Each model has a folder of its own.
fn models_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let inner = fs::read_dir(entry?.path()).into_iter().flatten().flatten();
        files.extend(inner.map(|file| file.path()));
    }
    files.retain(|file| file.extension().is_some_and(|end| end == "gltf" || end == "glb"));
    files.sort();
    Ok(files)
}

/// Gives the time of loading, in bare copies.
fn measure_model(gpu: &Uploader, model: &Path) -> Result<f64> {
    ensure!(model.is_file(), "there is no {}; name a .gltf or .glb file", model.display());
    let file = convert(model).with_context(|| format!("cannot convert {}", model.display()))?;
    let adapter = gpu.device().adapter_info();
    let name = model.file_name().unwrap_or_default().display();
    println!(
        "\n{name}, {:.1} MiB as .assets, on {} ({})\n",
        mebibytes(file.len() as u64),
        adapter.name,
        adapter.backend
    );
    let copies = against_the_floor(gpu, &file)?;
    against_gltf(gpu, &file, model).map(|()| copies)
}

fn convert(model: &Path) -> Result<Vec<u8>> {
    let (files, mut options) = (DiskFiles::beside(model)?, Options::default());
    // The quality changes no size.
    options.quality = Quality::Fastest;
    Ok(lysa_convert::convert(Blob::open(model)?, |path| files.open(path), &options)?.0)
}

fn against_the_floor(gpu: &Uploader, file: &[u8]) -> Result<f64> {
    let floor = bare::Transfer::of(&Model::parse(file)?, &gpu.load_model(file)?, file);
    // No scene outlives its turn, so none finds its images on the GPU already.
    let [ours, reading, to_textures, to_buffer] = race(
        40,
        [
            &mut || drop(gpu.load_model(file).expect("it loaded before")),
            &mut || drop(Model::parse(file).and_then(|model| model.graph())),
            &mut || floor.to_textures(gpu),
            &mut || floor.to_buffer(gpu),
        ],
    );
    println!(
        "| From bytes in memory | Wall, ms | CPU, ms | `load_model` takes |\n|---|---|---|---|"
    );
    for (name, timing) in [
        ("`Uploader::load_model`", ours),
        ("Of that, checking the file and copying its clips", reading),
        ("Bare staging copy into the same textures", to_textures),
        ("Bare staging copy into one buffer", to_buffer),
    ] {
        println!("| {name} | {} | {:.2}x |", milliseconds(timing), ours.wall / timing.wall);
    }
    Ok(ours.wall / to_textures.wall)
}

fn against_gltf(gpu: &Uploader, file: &[u8], model: &Path) -> Result<()> {
    let converted = tempfile::NamedTempFile::new()?;
    fs::write(&converted, file)?;
    let stats = gpu.load_model(file)?.stats();
    let our_bytes = stats.texture_bytes + stats.geometry_bytes;
    let their_bytes =
        from_gltf::load(gpu, model).context("the gltf crate cannot import the model")?;
    let [ours, theirs] = race(
        5,
        [
            &mut || {
                drop(
                    gpu.load_model(&fs::read(&converted).expect("it was written"))
                        .expect("it loaded before"),
                )
            },
            &mut || _ = from_gltf::load(gpu, model).expect("it loaded before"),
        ],
    );
    println!(
        "\n| From files | Wall, ms | CPU, ms | Time | GPU, MiB | GPU bytes |\n|---|---|---|---|---|---|"
    );
    for (name, timing, bytes) in
        [("`.assets`", ours, our_bytes), ("`gltf::import`, RGBA8 with mips", theirs, their_bytes)]
    {
        let (time, size) = (timing.wall / ours.wall, bytes as f64 / our_bytes as f64);
        println!(
            "| {name} | {} | {time:.1}x | {:.1} | {size:.1}x |",
            milliseconds(timing),
            mebibytes(bytes)
        );
    }
    Ok(())
}

fn texture(
    format: wgpu::TextureFormat,
    size: wgpu::Extent3d,
    levels: u32,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

fn submit_and_wait(gpu: &Uploader, commands: Option<wgpu::CommandBuffer>) {
    gpu.queue().submit(commands);
    gpu.device().poll(wgpu::PollType::wait_indefinitely()).expect("the device works");
}
