//! What rate-distortion optimisation saves and costs beside the plain encoder, as Markdown tables.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};
use bcn_encode::{
    Compressor, Decoder, Encoder, Format, MILD_RDO_LAMBDA, Protection, Quality, psnr,
};
use lysa_frames::{Content, MAX_LEN};
use samples::{Sample, Surface};

const TEXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/textures");

/// Each format, how a pack filters it, and the lambdas to try.
const FORMATS: [(Format, Content, [f32; 3]); 3] = [
    (Format::Bc7, Content::Bc7, [1.0, 4.0, 20.0]),
    (Format::Bc1, Content::Bc1, [4.0, 12.0, 60.0]),
    (Format::Bc5, Content::Bc5, [1.0, 4.0, 20.0]),
];

/// Totals over the images.
#[derive(Default)]
struct Score {
    pixels: f64,
    seconds: f64,
    /// The squared error of a channel, as a share of the squared peak.
    error: f64,
    zstd_bytes: f64,
    framed_bytes: f64,
}

fn main() -> Result<()> {
    let folder = env::args_os().nth(1).map_or(TEXTURES.into(), PathBuf::from);
    let all_samples = samples::load(&folder, false)?;
    for (format, content, lambdas) in FORMATS {
        let (samples, what) = samples::suited(&all_samples, format);
        let title = format!("{}, {} {what}", format!("{format:?}").to_uppercase(), samples.len());
        println!(
            "| {title} | Mpix/s | Time | dB | Lost | Zstandard bits/pixel | Size | Framed bits/pixel | Size |"
        );
        println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
        for quality in [Quality::Balanced, Quality::High] {
            let encoder = Encoder::new(format, quality);
            let score = |encoder| score(encoder, format, content, &samples);
            let plain = score(encoder)?;
            print_row(&format!("{quality:?}"), &plain, &plain);
            for lambda in lambdas {
                print_row(&format!("lambda {lambda}"), &score(encoder.rdo(lambda))?, &plain);
            }
            let mild = encoder.rdo(MILD_RDO_LAMBDA).rdo_protection(Protection::Smooth);
            let mild = score(mild.rdo_compressor(Compressor::Frames))?;
            print_row("mild, protected, for frames", &mild, &plain);
        }
        println!();
    }
    Ok(())
}

fn score(
    encoder: Encoder<'_>,
    format: Format,
    content: Content,
    samples: &[&Sample],
) -> Result<Score> {
    let mut total = Score::default();
    for sample in samples {
        let Surface { rgba, width, height } = sample.surface();
        let blocks = encoder.encode(rgba, width, height)?;
        let [timing] = measure::race(3, [&mut || drop(encoder.encode(rgba, width, height))]);
        let decoded = Decoder::new(format).decode(&blocks, width, height)?;
        let decibels = psnr(rgba, &decoded, sample.channels(format)).context("pixels were lost")?;
        let frames = blocks.chunks(MAX_LEN).map(|frame| lysa_frames::encode(frame, content).len());

        let pixels = f64::from(width * height);
        total.pixels += pixels;
        total.seconds += timing.cpu;
        total.error += pixels * 10_f64.powf(-decibels / 10.0);
        total.zstd_bytes += lysa_frames::zstd::compress(&blocks).len() as f64;
        total.framed_bytes += frames.sum::<usize>() as f64;
    }
    Ok(total)
}

fn print_row(name: &str, score: &Score, plain: &Score) {
    let size = |bytes: f64, plain: f64| {
        format!("{:.2} | {:.2}", 8.0 * bytes / score.pixels, bytes / plain)
    };
    println!(
        "| {name} | {:.1} | {:.1}x | {:.2} | {:.2} | {} | {} |",
        score.pixels / score.seconds / 1e6,
        score.seconds / plain.seconds,
        10.0 * (score.pixels / score.error).log10(),
        10.0 * (score.error / plain.error).log10(),
        size(score.zstd_bytes, plain.zstd_bytes),
        size(score.framed_bytes, plain.framed_bytes),
    );
}
