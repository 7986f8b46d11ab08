//! Speed and PSNR of astc-encode beside Arm's astcenc, whose decoder scores both.

use std::ffi::c_void;
use std::path::PathBuf;

use anyhow::Result;
use astc_encode::{Block, Quality, encode_into};
use bcn_encode::Format;
use clap::Parser;
use ctt_astcenc::bindings::{astcenc_image, astcenc_type_ASTCENC_TYPE_U8};
use ctt_astcenc::{Context, Flags, Preset, Profile, Swizzle, config_init};
use samples::table::{self, Figures};
use samples::{HIGHEST_PSNR, Sample, Surface};

const ROUNDS: usize = 3;
const PAIRINGS: [(Quality, Preset, &str); 5] = [
    (Quality::Fastest, Preset::Fastest, "fastest"),
    (Quality::Fast, Preset::Fastest, "fastest"),
    (Quality::Balanced, Preset::Fast, "fast"),
    (Quality::High, Preset::Medium, "medium"),
    (Quality::Best, Preset::Thorough, "thorough"),
];

/// Measures astc-encode beside astcenc, on one core
#[derive(Parser)]
struct Arguments {
    /// A folder of PNG or JPEG textures
    #[arg(default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/textures"))]
    folder: PathBuf,
}

fn main() -> Result<()> {
    let samples = samples::load(&Arguments::parse().folder, false)?;
    let pixels: usize = samples.iter().map(|sample| sample.surface().rgba.len() / 4).sum();
    for block in [Block::B4x4, Block::B6x6] {
        table::print_head(&format!("ASTC {0}x{0}, {1} images", block.side(), samples.len()));
        let mut decoder = astcenc(block, Preset::Fastest, Flags::DECOMPRESS_ONLY);
        for (quality, preset, name) in PAIRINGS {
            let mut peer = astcenc(block, preset, Flags::SELF_DECOMPRESS_ONLY);
            let mut totals = [(0.0, 0.0); 2];
            for sample in &samples {
                let outcomes = race(sample.surface(), block, quality, &mut peer);
                for (total, (seconds, blocks)) in totals.iter_mut().zip(outcomes) {
                    *total = (total.0 + seconds, total.1 + psnr(&mut decoder, sample, &blocks));
                }
            }
            let [ours, theirs] = totals.map(|(seconds, decibels)| Figures {
                megapixels_per_second: pixels as f64 / seconds / 1e6,
                psnr: decibels / samples.len() as f64,
            });
            table::print_row(
                &format!("{quality:?}"),
                ours,
                Some((format!("astcenc {name}"), theirs)),
            );
        }
        println!();
    }
    Ok(())
}

/// Our time and blocks, then the peer's.
fn race(
    surface: Surface<'_>,
    block: Block,
    quality: Quality,
    peer: &mut Context,
) -> [(f64, Vec<u8>); 2] {
    let Surface { rgba, width, height } = surface;
    let [mut ours, mut theirs] = [(); 2].map(|()| vec![0; block.encoded_len(width, height)]);
    let mut source = rgba.to_vec();
    let mut run_ours =
        || encode_into(rgba, width, height, block, quality, &mut ours).expect("sizes match");
    let mut run_theirs = || {
        let mut plane = source.as_mut_ptr().cast();
        peer.compress(&mut image(surface, &mut plane), Swizzle::IDENTITY, &mut theirs)
            .expect("sizes match");
        peer.compress_reset().expect("it is idle");
    };
    let [our_time, their_time] = measure::race(ROUNDS, [&mut run_ours, &mut run_theirs]);
    [(our_time.cpu, ours), (their_time.cpu, theirs)]
}

fn psnr(decoder: &mut Context, sample: &Sample, blocks: &[u8]) -> f64 {
    let mut decoded = vec![0_u8; sample.surface().rgba.len()];
    let mut plane = decoded.as_mut_ptr().cast();
    decoder
        .decompress(blocks, &mut image(sample.surface(), &mut plane), Swizzle::IDENTITY)
        .expect("sizes match");
    let psnr = bcn_encode::psnr(sample.surface().rgba, &decoded, sample.channels(Format::Bc7));
    psnr.unwrap_or(0.0).min(HIGHEST_PSNR)
}

fn astcenc(block: Block, preset: Preset, flags: Flags) -> Context {
    let side = block.side() as u32;
    let config = config_init(Profile::Ldr, side, side, 1, preset, flags).expect("it has this size");
    Context::new(&config).expect("its own settings are valid")
}

fn image(size: Surface<'_>, plane: &mut *mut c_void) -> astcenc_image {
    let data_type = astcenc_type_ASTCENC_TYPE_U8;
    astcenc_image { dim_x: size.width, dim_y: size.height, dim_z: 1, data_type, data: plane }
}
