//! Speed and PSNR of bcn-encode beside its peers, as Markdown tables and an SVG plot.

mod hdr;
mod plot;
mod score;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use bcn_encode::Format;
use bench_bcn::{Contender, pairings};
use clap::Parser;

use samples::table::{self, Figures};
use score::Score;

const FORMATS: [Format; 5] = [Format::Bc7, Format::Bc1, Format::Bc3, Format::Bc4, Format::Bc5];

/// Measures bcn-encode beside its peers, on one core
#[derive(Parser)]
struct Arguments {
    /// A folder of PNG or JPEG textures. Normal maps have "normal" in their names
    #[arg(default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/textures"))]
    folder: PathBuf,
    /// A folder of Radiance images, for BC6H [default: "hdr" beside the textures, if it exists]
    #[arg(long)]
    hdr: Option<PathBuf>,
    /// Where to write the plot
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/bcn-speed.svg"))]
    plot: PathBuf,
    /// Encode whole images, not a 256x256 mosaic of each. The slowest peer then takes minutes
    #[arg(long)]
    whole: bool,
    /// How many times to time each image
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let all_samples = samples::load(&arguments.folder, arguments.whole)?;
    let all_pairings = FORMATS.map(pairings);
    let mut panels = Vec::new();
    for (format, pairs) in FORMATS.into_iter().zip(&all_pairings) {
        let (samples, what) = samples::suited(&all_samples, format);
        let contenders: Vec<_> =
            pairs.iter().flat_map(|(ours, peer)| [Some(ours), peer.as_ref()]).flatten().collect();
        let scores = score::measure(format, &contenders, &samples, arguments.rounds);
        let title = format!("{}, {} {what}", format!("{format:?}").to_uppercase(), samples.len());
        print_table(&title, pairs, &scores);
        panels.push((title, scores));
    }
    let beside = Some(arguments.folder.join("../hdr")).filter(|folder| folder.is_dir());
    match arguments.hdr.or(beside) {
        Some(folder) => hdr::compare(&folder, arguments.whole, arguments.rounds)?,
        None => println!("BC6H is left out: give --hdr a folder of Radiance images\n"),
    }
    let path = &arguments.plot;
    fs::write(path, plot::draw(&panels))
        .with_context(|| format!("cannot write {}", path.display()))?;
    println!("The plot is in {}", path.display());
    Ok(())
}

fn print_table(title: &str, pairs: &[(Contender, Option<Contender>)], scores: &[Score<'_>]) {
    let figures_of = |contender: &Contender| {
        let score = scores.iter().find(|score| std::ptr::eq(score.contender, contender))?;
        Some(Figures { megapixels_per_second: score.megapixels_per_second, psnr: score.psnr })
    };
    table::print_head(title);
    for (ours, peer) in pairs {
        let Some(figures) = figures_of(ours) else { continue };
        let peer = peer.as_ref().and_then(|peer| Some((peer.name(), figures_of(peer)?)));
        table::print_row(&ours.preset, figures, peer);
    }
    println!();
}
