//! `assets-view`: renders an `.assets` scene to a PNG. To draw scenes in your own game, start from
//! `renderer.rs`.

mod arguments;
mod bindings;
mod camera;
mod material;
mod renderer;
mod target;

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::{CommandFactory, Parser};
use lysa_assets_gpu::format::scene::{Animation, SceneGraph};
use lysa_assets_gpu::format::{AssetsPack, Matrix};
use lysa_assets_gpu::wgpu31::{GpuScene, Uploader, wgpu};
use lysa_pack::Replacement;
use lysa_vfs::{Bytes, Vfs};

use crate::arguments::Arguments;
use crate::camera::{Camera, Viewpoint};
use crate::renderer::Renderer;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match (&arguments.file, &arguments.output) {
        (Some(file), Some(output)) => view(file, output, &arguments),
        _ => arguments.completions.map_or(Ok(()), print_completions),
    };
    if let Err(error) = outcome {
        let _ = writeln!(io::stderr(), "error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn view(file: &Path, output: &Path, arguments: &Arguments) -> Result<()> {
    let name = || file.display().to_string();
    let is_png = output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    ensure!(is_png, "{}: the output is a PNG, so its name must end in .png", output.display());
    let bytes = read(file, arguments.from.as_deref())?;
    let pack = AssetsPack::parse(&bytes).with_context(name)?;
    let world = pose(pack.index().with_context(name)?.graph(), arguments).with_context(name)?;
    let mut png = Replacement::create(output)?;
    if pack.nodes().all(|node| node.mesh().is_none()) {
        let _ = writeln!(
            io::stderr(),
            "warning: {}: no node shows a mesh, so the picture is empty",
            name()
        );
    }

    let gpu = Uploader::headless()
        .context("cannot open a GPU; without one, install a driver such as mesa-vulkan-drivers")?;
    let scene = gpu.upload(&pack).with_context(name)?;
    let pixels = render(&gpu, &scene, &world, arguments)
        .with_context(|| format!("cannot draw {}", name()))?;
    write_png(&mut png, arguments.size, &pixels)
        .with_context(|| format!("cannot write {}", output.display()))?;
    Ok(png.commit()?)
}

fn read(file: &Path, pack: Option<&Path>) -> Result<Bytes> {
    Ok(match pack {
        Some(pack) => Vfs::mount([pack])?.read(file.to_string_lossy())?,
        None => fs::read(file).with_context(|| format!("cannot read {}", file.display()))?.into(),
    })
}

fn pose(graph: &SceneGraph, Arguments { clips, time, .. }: &Arguments) -> Result<Vec<Matrix>> {
    let mut pose = graph.pose();
    for name in clips {
        pose.play(find_clip(graph, name)?, time.unwrap_or(0.0));
    }
    if let (Some(time), []) = (time, &clips[..]) {
        pose.play(graph.animations().first().context("it has no clip for --time")?, *time);
    }
    Ok(pose.world_matrices())
}

fn find_clip<'graph>(graph: &'graph SceneGraph, name: &str) -> Result<&'graph Animation> {
    graph.animation(name).with_context(|| {
        let names: Vec<_> = graph.animations().iter().map(Animation::name).collect();
        format!("it has no clip named {name:?}; its clips are {names:?}")
    })
}

fn render(
    gpu: &Uploader,
    scene: &GpuScene,
    world: &[Matrix],
    arguments: &Arguments,
) -> Result<Vec<u8>> {
    let Arguments { size, yaw, pitch, zoom, .. } = *arguments;
    // The rest pose is framed too, or a camera that followed a moving object would show no motion.
    let rest = scene.graph().pose().world_matrices();
    let points = camera::corners(scene, &rest).chain(camera::corners(scene, world));
    let aspect = size[0] as f32 / size[1] as f32;
    let camera = Camera::framing(points, Viewpoint { yaw, pitch, zoom, aspect });

    let [validation, memory] = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory]
        .map(|filter| gpu.device().push_error_scope(filter));
    let mut renderer = Renderer::new(gpu, scene);
    let pixels = target::capture(gpu, size, |pass| renderer.draw(pass, &camera, world));
    if let Some(error) = pollster::block_on(memory.pop()).or(pollster::block_on(validation.pop())) {
        bail!("{}", error.to_string().trim_end());
    }
    pixels
}

fn write_png(out: impl Write, [width, height]: [u32; 2], rgba: &[u8]) -> Result<()> {
    let rgb: Vec<u8> = rgba.as_chunks().0.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb)?;
    Ok(writer.finish()?)
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "assets-view", &mut script);
    match io::stdout().write_all(&script) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}
