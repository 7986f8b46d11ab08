//! The things that are timed. Each runs in a process of its own, so it starts with fresh memory
//! as a real conversion does, and has its own peak.

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use bench_bcn::Surface;
use clap::ValueEnum;
use fast_image_resize::images::Image;
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use lysa_assets_format::write::{self, Writer};
use lysa_assets_format::{IDENTITY, Material};
use lysa_convert::{Blob, Conversion, DiskFiles, Format, Hooks, Options, Quality};
use lysa_replace::Replacement;

#[derive(Clone, Copy, ValueEnum)]
pub enum Task {
    /// A whole conversion at the default quality.
    Convert,
    /// A whole conversion at `-q fast`.
    ConvertFast,
    /// Only decoding the images, with the `image` crate.
    Decode,
    /// Decoding, mips by `fast_image_resize`, and bc7e veryfast. Nothing is written.
    Peers,
    /// Only importing one finished mesh and writing it for Lysa, with no thought of a tail.
    Copy,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub cpu: f64,
    pub wall: f64,
    /// Not a number where the system does not tell.
    pub peak_mebibytes: f64,
    /// The length of the file written, if any.
    pub bytes: f64,
}

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub task: Task,
    pub model: &'a Path,
    pub threads: usize,
}

/// The lowest costs of each trial. Rounds are interleaved, so a noisy spell hits all alike.
pub fn race<const N: usize>(rounds: u32, trials: [Trial<'_>; N]) -> Result<[Cost; N]> {
    let unknown = f64::NAN;
    let mut best =
        [Cost { cpu: unknown, wall: unknown, peak_mebibytes: unknown, bytes: unknown }; N];
    for _ in 0..rounds {
        for (trial, best) in trials.iter().zip(&mut best) {
            let cost = trial.run_in_child()?;
            best.cpu = best.cpu.min(cost.cpu);
            best.wall = best.wall.min(cost.wall);
            best.peak_mebibytes = best.peak_mebibytes.min(cost.peak_mebibytes);
            best.bytes = cost.bytes;
        }
    }
    Ok(best)
}

impl Trial<'_> {
    fn run_in_child(self) -> Result<Cost> {
        let task = self.task.to_possible_value().context("the task has no name")?;
        let output = Command::new(env::current_exe()?)
            .args(["--task", task.get_name(), "--"])
            .arg(self.model)
            .env("RAYON_NUM_THREADS", self.threads.to_string())
            .stderr(Stdio::inherit())
            .output()?;
        ensure!(output.status.success(), "{} failed on {}", task.get_name(), self.model.display());
        let text = String::from_utf8(output.stdout)?;
        let mut figures = text.split_whitespace().map(str::parse);
        let mut next = || anyhow::Ok(figures.next().context("a figure is missing")??);
        Ok(Cost { cpu: next()?, wall: next()?, peak_mebibytes: next()?, bytes: next()? })
    }
}

impl Task {
    /// The child's side: does the work once and prints its cost.
    pub fn run_and_report(self, model: &Path) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let output = folder.path().join("out.assets");
        let (outcome, timing) = measure::time(|| match self {
            Self::Convert => convert(model, &output, Quality::default()),
            Self::ConvertFast => convert(model, &output, Quality::Fast),
            Self::Decode => images(model)?.iter().try_for_each(|file| {
                black_box(image::load_from_memory(&file.read()?)?);
                Ok(())
            }),
            Self::Copy => copy(model, &output),
            Self::Peers => images(model)?.iter().try_for_each(encode_with_peers),
        });
        outcome?;
        let (peak, bytes) = (peak_mebibytes(), fs::metadata(output).map_or(0, |file| file.len()));
        println!("{} {} {} {bytes}", timing.cpu, timing.wall, peak.unwrap_or(f64::NAN));
        Ok(())
    }
}

/// The encoded images that a model uses.
pub fn images(model: &Path) -> Result<Vec<Blob>> {
    let files = DiskFiles::beside(model)?;
    let scene =
        lysa_gltf_import::import(Blob::open(model)?, |path| files.open(path), &Default::default())?;
    Ok(scene.images.into_iter().map(|image| image.data).collect())
}

fn convert(model: &Path, output: &Path, quality: Quality) -> Result<()> {
    let mut options = Options::default();
    options.quality = quality;
    let files = DiskFiles::beside(model)?;
    let mut out = Replacement::create(output)?;
    let conversion = Conversion::prepare(Blob::open(model)?, |path| files.open(path), &options)?;
    conversion.write(&mut out, Hooks::default())?;
    // Waiting for the disk would measure the disk.
    Ok(out.commit_unsynced()?)
}

fn copy(model: &Path, output: &Path) -> Result<()> {
    let files = DiskFiles::beside(model)?;
    let scene =
        lysa_gltf_import::import(Blob::open(model)?, |path| files.open(path), &Default::default())?;
    let source = &scene.meshes[0].primitives[0];
    let surface = write::Surface {
        material: Some(0),
        indices: &source.indices,
        positions: &source.positions,
        normals: &source.normals,
        tangents: &source.tangents,
        uv_sets: vec![&source.uv_sets[0]],
    };
    let scene = write::Scene {
        materials: vec![Material::default()],
        meshes: vec![write::Mesh { name: "", surfaces: vec![surface] }],
        nodes: vec![write::Node { name: "", mesh: Some(0), transform: IDENTITY, children: &[] }],
        ..Default::default()
    };
    Ok(Writer::new(Replacement::create(output)?, &scene)?.finish()?.commit_unsynced()?)
}

/// The cheapest way to use the peers: box mips of the stored values, not of linear light.
fn encode_with_peers(file: &Blob) -> Result<()> {
    let top = image::load_from_memory(&file.read()?)?.into_rgba8();
    let (width, height) = top.dimensions();
    let mut level = Image::from_vec_u8(width, height, top.into_raw(), PixelType::U8x4)?;
    let (encoder, mut resizer) = (bench_bcn::bc7e_veryfast(), Resizer::new());
    let options =
        ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Box)).use_alpha(false);
    for shift in 0..(width.min(height) / 2).max(1).ilog2() {
        let [width, height] = [width, height].map(|side| (side >> shift).next_multiple_of(4));
        if (width, height) != (level.width(), level.height()) {
            let mut next = Image::new(width, height, PixelType::U8x4);
            resizer.resize(&level, &mut next, &options)?;
            level = next;
        }
        let mut blocks = vec![0; Format::Bc7.encoded_len(width, height)];
        (encoder.encode)(Surface { rgba: level.buffer(), width, height }, &mut blocks);
        black_box(blocks);
    }
    Ok(())
}

fn peak_mebibytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}
