//! `assets-view`: renders an `.assets` scene to a picture or an animation. To draw scenes in your own
//! game, start from `renderer.rs`.

mod arguments;
mod bindings;
mod camera;
mod extents;
mod instances;
mod lights;
mod material;
mod moment;
mod picture;
mod renderer;
mod shot;
mod swatch;
mod target;

use std::fs;
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, bail, ensure};
use lysa_assets_gpu::Texture;
use lysa_assets_gpu::format::model::Container;
use lysa_assets_gpu::wgpu31::{GpuModel, Uploader, wgpu};
use lysa_cli_support::{catch_interrupts, parse, run, tell, write_completions};
use lysa_vfs::{Bytes, Vfs};

use crate::arguments::Arguments;
use crate::picture::{Format, Shape};
use crate::renderer::Renderer;
use crate::shot::Shot;
use crate::swatch::Swatch;

fn main() -> ExitCode {
    let arguments = parse::<Arguments>();
    run(|stdout| match (&arguments.file, &arguments.output, arguments.completions) {
        (Some(file), Some(output), _) => view(file, output, &arguments),
        (.., Some(shell)) => Ok(write_completions::<Arguments>(stdout, shell)?),
        _ => unreachable!("clap requires one or the other"),
    })
}

fn view(file: &Path, output: &Path, arguments: &Arguments) -> Result<()> {
    let name = || file.display().to_string();
    let format = Format::of(output)?;
    let bytes = read(file, arguments.from.as_deref())?;
    if swatch::is_texture(&bytes) {
        ensure!(
            !arguments.has_model_options(),
            "{} is a texture, with no clips, cameras, lights or view for Lysa",
            name()
        );
        return view_texture(file, bytes, (output, format), arguments);
    }
    let container = Container::parse(&bytes).with_context(name)?;
    ensure!(
        !arguments.has_texture_options(),
        "{} is a model, but an option for textures was given",
        name()
    );
    let lysa_view =
        arguments.lysa.then(|| container.lysa_view().context("Lysa cannot load version 2"));
    let lysa_view = lysa_view.transpose().with_context(name)?;
    let model = lysa_view.map_or_else(|| container.model().clone(), |pack| pack.lysa_model());
    let graph = model.graph().with_context(name)?;
    let shot = Shot::new(&model, &graph, arguments).with_context(name)?;
    if graph.nodes().iter().all(|node| node.mesh.is_none() || !node.visible) {
        tell("warning", [format!("{}: no node shows a mesh, so the picture is empty", name())]);
    }

    let interrupted = catch_interrupts()?;
    let input = arguments.from.as_deref().unwrap_or(file);
    let mut picture = arguments.overwrite.create(output, format.kind(), [input])?;
    let gpu = open_gpu()?;
    let uploaded = match lysa_view {
        Some(pack) => gpu.upload(&pack).map(|scene| GpuModel::clone(&scene)),
        None => gpu.upload_model(&model),
    };
    let uploaded = uploaded.with_context(name)?;
    let cannot_draw = || format!("cannot draw {}", name());
    let mut renderer = guarded(&gpu, || Ok(Renderer::new(&gpu, &uploaded, arguments.lysa)))
        .with_context(cannot_draw)?;
    let frames = shot.times.iter().map(|&time| {
        ensure!(!interrupted.load(Ordering::Relaxed), "interrupted");
        let (moment, camera, lighting) = shot.at(time);
        let draw = |pass: &mut wgpu::RenderPass| renderer.draw(pass, &moment, &camera, &lighting);
        guarded(&gpu, || target::capture(&gpu, arguments.size, draw)).with_context(cannot_draw)
    });
    let shape = Shape { size: arguments.size, frames: shot.times.len(), fps: arguments.fps };
    format
        .write(&mut picture, shape, frames)
        .with_context(|| format!("cannot write {}", output.display()))?;
    Ok(picture.commit()?)
}

fn view_texture(
    file: &Path,
    bytes: Bytes,
    (output, format): (&Path, Format),
    arguments: &Arguments,
) -> Result<()> {
    let name = || file.display().to_string();
    let texture = Texture::from_ktx2(bytes).with_context(name)?;
    let swatch = Swatch::new(&texture, arguments).with_context(name)?;
    let interrupted = catch_interrupts()?;
    let input = arguments.from.as_deref().unwrap_or(file);
    let mut picture = arguments.overwrite.create(output, format.kind(), [input])?;
    let gpu = open_gpu()?;
    let image = gpu.upload_texture(&name(), &texture)?;
    let frame = guarded(&gpu, || swatch.capture(&gpu, &image, arguments.size))
        .with_context(|| format!("cannot draw {}", name()))?;
    ensure!(!interrupted.load(Ordering::Relaxed), "interrupted");
    let shape = Shape { size: arguments.size, frames: 1, fps: arguments.fps };
    format
        .write(&mut picture, shape, [Ok(frame)].into_iter())
        .with_context(|| format!("cannot write {}", output.display()))?;
    Ok(picture.commit()?)
}

fn open_gpu() -> Result<Uploader> {
    Uploader::headless()
        .context("cannot open a GPU; without one, install a driver such as mesa-vulkan-drivers")
}

fn read(file: &Path, pack: Option<&Path>) -> Result<Bytes> {
    Ok(match pack {
        Some(pack) => Vfs::mount([pack])?.read(file.to_string_lossy())?,
        None => fs::read(file).with_context(|| format!("cannot read {}", file.display()))?.into(),
    })
}

/// Runs `work`, and reports what wgpu refused meanwhile, which would otherwise be a panic.
fn guarded<T>(gpu: &Uploader, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let [validation, memory] = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory]
        .map(|filter| gpu.device().push_error_scope(filter));
    let outcome = work();
    if let Some(error) = pollster::block_on(memory.pop()).or(pollster::block_on(validation.pop())) {
        bail!("{}", error.to_string().trim_end());
    }
    outcome
}
