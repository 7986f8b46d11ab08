//! Derives the numbers in bcn-encode's `effort.rs` and astc-encode's `model.rs` from a folder of textures.

mod astc;
mod gap;
mod guesses;
mod knobs;
mod plans;
mod trial;

use std::path::PathBuf;

use anyhow::Result;
use astc_encode::Block;
use bcn_encode::Format;
use clap::{Parser, ValueEnum};

use trial::Trial;

/// Derives the encoder's settings again, and prints them beside the current ones
#[derive(Parser)]
struct Arguments {
    /// A folder of PNG or JPEG textures. Normal maps have "normal" in their names
    #[arg(default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/textures"))]
    folder: PathBuf,
    /// Derive only this part
    #[arg(long)]
    only: Option<Part>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// The lists of first guesses
    Guesses,
    /// The depths of BC1 to BC5
    Depths,
    /// BC7's counts, thresholds, factors and depths
    Plans,
    /// ASTC's error model
    Astc,
}

fn main() -> Result<()> {
    let Arguments { folder, only } = Arguments::parse();
    let all_samples = samples::load(&folder, false)?;
    let trial = |format| Trial { format, samples: samples::suited(&all_samples, format).0 };
    let wants = |part| only.is_none_or(|only| only == part);
    let mut gaps = Vec::new();
    if wants(Part::Guesses) {
        gaps.extend([Format::Bc1, Format::Bc4, Format::Bc7].map(|it| guesses::derive(&trial(it))));
    }
    if wants(Part::Depths) {
        gaps.extend([Format::Bc1, Format::Bc4].iter().flat_map(|&it| plans::derive(&trial(it))));
    }
    if wants(Part::Plans) {
        gaps.extend(plans::derive(&trial(Format::Bc7)));
    }
    if wants(Part::Astc) {
        gaps.extend([Block::B4x4, Block::B6x6].map(|block| astc::derive(&all_samples, block)));
    }
    gap::judge(&gaps)
}
