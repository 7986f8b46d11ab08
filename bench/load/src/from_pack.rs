//! A shipped game's models, from a framed `desktop` pack to the GPU, against the usual way from glTF.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use lysa_assets_gpu::wgpu31::Uploader;
use lysa_convert::{Blob, DiskFiles, Options, Target};
use lysa_pack::{Format, PackBuilder};
use lysa_vfs::Vfs;
use measure::race;

use crate::from_gltf;
use crate::units::{mebibytes, milliseconds};

const REQUIRED: f64 = 3.0;
const GOAL: f64 = 10.0;

pub fn measure(gpu: &Uploader, models: &[PathBuf]) -> Result<()> {
    let importable = |model: &&PathBuf| {
        let outcome = from_gltf::load(gpu, model);
        outcome
            .inspect_err(|cause| {
                println!("\nLeft out, as the gltf crate refuses it: {}: {cause}", model.display())
            })
            .is_ok()
    };
    let models: Vec<_> = models.iter().filter(importable).collect();
    ensure!(!models.is_empty(), "the gltf crate imports none of the models");
    let folder = tempfile::tempdir()?;
    let pack = folder.path().join("desktop.rpack");
    let mut builder = PackBuilder::new();
    let names: Vec<_> = (0..models.len()).map(|number| format!("{number}.assets")).collect();
    for (name, model) in names.iter().zip(&models) {
        let file = convert(model).with_context(|| format!("cannot convert {}", model.display()))?;
        builder.add_bytes(name, file);
    }
    builder.format(Format::Framed).write(&pack)?;

    // Each turn mounts the pack anew, and no model lives on to share its images with the next turn.
    let with_each = |load: &dyn Fn(&Vfs, &str)| {
        let vfs = Vfs::mount([&pack]).expect("it was written");
        names.iter().for_each(|name| load(&vfs, name));
    };
    let [ours, reading, theirs] = race(
        5,
        [
            &mut || with_each(&|vfs, name| drop(gpu.load_model_from(vfs, name).expect("it loads"))),
            &mut || with_each(&|vfs, name| drop(vfs.read(name).expect("it is there"))),
            &mut || {
                models.iter().for_each(|m| _ = from_gltf::load(gpu, m).expect("it loaded before"))
            },
        ],
    );
    let (count, size) = (models.len(), mebibytes(pack.metadata()?.len()));
    println!("\n{count} models, {size:.1} MiB as a framed `desktop` pack\n");
    println!("| To the GPU | Wall, ms | CPU, ms | Wall | CPU |\n|---|---|---|---|---|");
    for (name, timing) in [
        ("`Uploader::load_model_from` the pack", ours),
        ("Of that, checking and decoding frames", reading),
        ("`gltf::import`, RGBA8 with mips", theirs),
    ] {
        let (wall, cpu) = (timing.wall / ours.wall, timing.cpu / ours.cpu);
        println!("| {name} | {} | {wall:.1}x | {cpu:.1}x |", milliseconds(timing));
    }
    let gain = theirs.wall / ours.wall;
    println!(
        "\nFrom the pack is {gain:.1}x as fast: {REQUIRED}x is required, and {GOAL}x the goal."
    );
    ensure!(gain >= REQUIRED, "missed: from pack to GPU");
    Ok(())
}

/// At the target's defaults, since the quality and RDO decide how fast frames decode.
fn convert(model: &Path) -> Result<Vec<u8>> {
    let (files, mut options) = (DiskFiles::beside(model)?, Options::default());
    options.target = Target::Desktop;
    Ok(lysa_convert::convert(Blob::open(model)?, |path| files.open(path), &options)?.0)
}
