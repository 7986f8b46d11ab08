//! Loading images from a `.skap`, beside decoding their PNGs and beside reading the same bytes.
//!
//! Usage: `cargo xtask bench skap [FOLDER OF PNGS]`

use std::fs::File;
use std::hint::black_box;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use lysa_decode::Vfs;
use lysa_decode::image::Image;
use lysa_decode::skap::Assets;
use skap::{Kind, WriteOptions, Writer};

const DEFAULT_FOLDER: &str = "../shared/data/textures";
const ROUNDS: usize = 9;

fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).map_or(DEFAULT_FOLDER.into(), PathBuf::from);
    let vfs = Vfs::mount([&folder]).context("pass a folder of PNG files")?;
    let pngs = vfs.walk("")?.into_iter().filter(|name| name.has_extension("png"));
    let names: Vec<String> = pngs.map(String::from).collect();
    ensure!(!names.is_empty(), "{} holds no PNG file", folder.display());

    let scratch = tempfile::tempdir()?;
    let pack = scratch.path().join("textures.skap");
    let sizes = write_pack(&vfs, &names, &pack)?;

    let load_all = |load: &dyn Fn(&str) -> Image| {
        names.iter().map(|name| touch(load(name).pixels())).sum::<u64>()
    };
    let from_pack = |assets: lysa_decode::Result<Assets>| {
        let assets = assets.expect("the pack was just written");
        load_all(&|name| assets.image(name).expect("the pack holds every image"))
    };
    let mut sums = [0; 4];
    let [decoded_sum, read_sum, streamed_sum, mapped_sum] = &mut sums;
    let timings = measure::race(
        ROUNDS,
        [
            &mut || {
                *decoded_sum =
                    load_all(&|name| Image::load(&vfs, name).expect("it was decoded before"))
            },
            &mut || *read_sum = read_blobs(&pack, &sizes).expect("the pack was just written"),
            &mut || *streamed_sum = from_pack(Assets::open(&pack)),
            // SAFETY: the pack lies in a private folder and is not written again.
            &mut || *mapped_sum = from_pack(unsafe { Assets::map(&pack) }),
        ],
    );
    ensure!(sums == [sums[0]; 4], "the contenders saw different pixels: {sums:?}");

    let png_bytes = names.iter().map(|name| Ok(vfs.stat(name)?.len)).sum::<Result<u64>>()?;
    let mebibytes = |bytes: u64| bytes as f64 / f64::from(1 << 20);
    let (source, packed) = (mebibytes(png_bytes), mebibytes(pack.metadata()?.len()));
    println!(
        "{} images: {source:.1} MiB as PNG, {packed:.1} MiB packed. CPU time, best of {ROUNDS}.\n",
        names.len()
    );
    println!(
        "| Loading | ms | Times faster than decoding | Time against a bare read |\n|---|--:|--:|--:|"
    );
    let labels =
        ["Decoding the PNGs", "Bare read of the same bytes", "`.skap`, stream", "`.skap`, mapped"];
    let [decoding, reading, ..] = timings.map(|timing| timing.cpu);
    for (label, measure::Timing { cpu, .. }) in labels.into_iter().zip(timings) {
        println!("| {label} | {:.2} | {:.1} | {:.2} |", cpu * 1e3, decoding / cpu, cpu / reading);
    }
    Ok(())
}

/// Gives the size of each blob.
fn write_pack(vfs: &Vfs, names: &[String], pack: &Path) -> Result<Vec<u64>> {
    let options = WriteOptions::new("202405201829".parse()?);
    let mut writer =
        Writer::new(File::create(pack)?, names.iter().map(|name| (Kind::Image, name)), &options)?;
    let mut sizes = Vec::new();
    for name in names {
        let image = Image::load(vfs, name)?;
        writer.write_image(name, image.width(), image.height(), image.pixels())?;
        sizes.push(image.pixels().len() as u64);
    }
    writer.finish()?.sync_all()?;
    Ok(sizes)
}

/// The floor: each blob into a buffer of its own, with no index and no check.
fn read_blobs(pack: &Path, sizes: &[u64]) -> Result<u64> {
    let mut file = File::open(pack)?;
    file.seek(SeekFrom::End(-i64::try_from(sizes.iter().sum::<u64>())?))?;
    let mut sum = 0;
    for &size in sizes {
        let mut blob = Vec::with_capacity(size.try_into()?);
        file.by_ref().take(size).read_to_end(&mut blob)?;
        sum += touch(&blob);
    }
    Ok(sum)
}

/// Reads one byte in 64, so that a mapping pays for its pages.
fn touch(bytes: &[u8]) -> u64 {
    black_box(bytes).iter().step_by(64).map(|&byte| u64::from(byte)).sum()
}
