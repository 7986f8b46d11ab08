//! Speed and PSNR of bcn-encode beside its peers, as Markdown tables and an SVG plot.

mod plot;
mod score;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use bcn_encode::Format;
use bench_bcn::{Contender, pairings};
use clap::Parser;

use score::Score;

const FORMATS: [Format; 5] = [Format::Bc7, Format::Bc1, Format::Bc3, Format::Bc4, Format::Bc5];

/// Measures bcn-encode beside its peers, on one core
#[derive(Parser)]
struct Arguments {
    /// A folder of PNG or JPEG textures. Normal maps have "normal" in their names
    #[arg(default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/textures"))]
    folder: PathBuf,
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
    let path = &arguments.plot;
    fs::write(path, plot::draw(&panels))
        .with_context(|| format!("cannot write {}", path.display()))?;
    println!("The plot is in {}", path.display());
    Ok(())
}

fn print_table(title: &str, pairs: &[(Contender, Option<Contender>)], scores: &[Score<'_>]) {
    let score_of = |contender: &Contender| {
        scores.iter().find(|score| std::ptr::eq(score.contender, contender))
    };
    let figures = |score: &Score<'_>| {
        let speed = score.megapixels_per_second;
        let decimals = if speed < 10.0 { 2 } else { usize::from(speed < 100.0) };
        format!("{speed:.decimals$} | {:.2}", score.psnr)
    };
    println!("| {title} | Mpix/s | dB | Peer | Mpix/s | dB | Speed | PSNR |");
    println!("|---|--:|--:|---|--:|--:|--:|--:|");
    for (ours, peer) in pairs {
        let Some(ours) = score_of(ours) else { continue };
        let comparison = peer.as_ref().and_then(score_of).map_or("| | | |".to_owned(), |peer| {
            let ratio = ours.megapixels_per_second / peer.megapixels_per_second;
            let lead = ours.psnr - peer.psnr;
            format!("{} | {} | **{ratio:.1}x** | {lead:+.2}", peer.contender.name(), figures(peer))
        });
        println!("| {} | {} | {comparison} |", ours.contender.preset, figures(ours));
    }
    println!();
}
