//! BC6H beside Intel's encoder. Both start from RGB floats, and both minimise the error between the
//! bit patterns of half floats, which is what the PSNR measures.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bcn_encode::{HdrDecoder, Quality, encode_hdr_into};
use half::f16;
use half::slice::HalfFloatSliceExt;
use intel_tex_2::{RgbaSurface, bc6h};
use lysa_pixels::{HdrImage, Kind};
use samples::HIGHEST_PSNR;

use samples::table::{self, Figures};

/// About how much of each image is encoded, unless it is taken whole.
const SAMPLE_PIXELS: usize = 1 << 16;

/// RGB within the range of a half float, with sides that are multiples of 4.
struct Sample {
    rgb: Vec<f32>,
    width: u32,
    height: u32,
}

impl Sample {
    /// Rows of blocks, spread evenly over the image.
    fn new(image: &HdrImage, whole: bool) -> Self {
        let (stride, width) = (image.width as usize, image.width as usize / 4 * 4);
        let step = if whole { 1 } else { (image.rgba.len() / 4).div_ceil(SAMPLE_PIXELS) };
        let strips = image.rgba.as_chunks::<4>().0.chunks_exact(4 * stride).step_by(step);
        let height = 4 * strips.len() as u32;
        let pixels = strips.flat_map(|strip| strip.chunks(stride)).flat_map(|row| &row[..width]);
        let storable = |&value: &f32| if value > 0.0 { value.min(f16::MAX.to_f32()) } else { 0.0 };
        let rgb = pixels.flat_map(|pixel| &pixel[..3]).map(storable).collect();
        Self { rgb, width: width as u32, height }
    }

    fn psnr(&self, blocks: &[u8]) -> f64 {
        let decoded = HdrDecoder::new().decode(blocks, self.width, self.height).expect("it fits");
        let bits = |&value: &f32| f64::from(f16::from_f32(value).to_bits());
        let error: f64 =
            self.rgb.iter().zip(&decoded).map(|(a, b)| (bits(a) - bits(b)).powi(2)).sum();
        let peak = f64::from(f16::MAX.to_bits());
        (10.0 * (peak * peak * decoded.len() as f64 / error).log10()).min(HIGHEST_PSNR)
    }
}

pub fn compare(folder: &Path, whole: bool, rounds: u32) -> Result<()> {
    let samples = load(folder, whole)?;
    let pixels: usize = samples.iter().map(|sample| sample.rgb.len() / 3).sum();
    table::print_head(&format!("BC6H, {} HDR images", samples.len()));
    for (quality, preset, settings) in [
        (Quality::Fastest, "veryfast", bc6h::very_fast_settings()),
        (Quality::Fast, "fast", bc6h::fast_settings()),
        (Quality::Balanced, "basic", bc6h::basic_settings()),
        (Quality::High, "slow", bc6h::slow_settings()),
        (Quality::Best, "veryslow", bc6h::very_slow_settings()),
    ] {
        let mut totals = [(0.0, 0.0); 2];
        for sample @ Sample { rgb, width, height } in &samples {
            let [mut ours, mut theirs] = [(); 2].map(|()| vec![0; rgb.len() / 3]);
            let mut run_ours =
                || encode_hdr_into(rgb, *width, *height, quality, &mut ours).expect("sizes match");
            let mut run_theirs = || intel(&settings, sample, &mut theirs);
            let timings = measure::race(rounds as usize, [&mut run_ours, &mut run_theirs]);
            for ((total, timing), blocks) in totals.iter_mut().zip(timings).zip([ours, theirs]) {
                *total = (total.0 + timing.cpu, total.1 + sample.psnr(&blocks));
            }
        }
        let [ours, theirs] = totals.map(|(seconds, decibels)| Figures {
            megapixels_per_second: pixels as f64 / seconds / 1e6,
            psnr: decibels / samples.len() as f64,
        });
        let peer = (format!("Intel ISPC {preset}"), theirs);
        table::print_row(&format!("{quality:?}"), ours, Some(peer));
    }
    println!();
    Ok(())
}

/// Intel's encoder takes RGBA halves, which are made a row of blocks at a time, in the cache.
fn intel(settings: &bc6h::EncodeSettings, sample: &Sample, blocks: &mut [u8]) {
    let width = sample.width as usize;
    let (mut rgb, mut rgba) = (vec![f16::ZERO; 12 * width + 1], vec![[0_u16; 4]; 4 * width]);
    for (strip, blocks) in sample.rgb.chunks(12 * width).zip(blocks.chunks_mut(4 * width)) {
        rgb[..strip.len()].convert_from_f32_slice(strip);
        // One copy a pixel: the alpha, which it ignores, is whatever follows.
        for (i, pixel) in rgba.iter_mut().enumerate() {
            pixel.copy_from_slice(rgb[3 * i..][..4].reinterpret_cast());
        }
        let data = bytemuck::cast_slice(&rgba);
        let surface =
            RgbaSurface { data, width: sample.width, height: 4, stride: 8 * sample.width };
        bc6h::compress_blocks_into(settings, &surface, blocks);
    }
}

fn load(folder: &Path, whole: bool) -> Result<Vec<Sample>> {
    let entries = fs::read_dir(folder).with_context(|| {
        format!("cannot list {}; give --hdr a folder of Radiance images", folder.display())
    })?;
    let mut samples = Vec::new();
    for entry in entries {
        let path = entry?.path();
        let context = || format!("cannot read {}", path.display());
        let file = if path.is_file() { fs::read(&path).with_context(context)? } else { continue };
        if Kind::of(&file) == Some(Kind::Radiance) {
            samples
                .push(Sample::new(&lysa_pixels::decode_hdr(&file).with_context(context)?, whole));
        }
    }
    samples.retain(|sample| !sample.rgb.is_empty());
    ensure!(!samples.is_empty(), "{} has no Radiance image of at least 4x4", folder.display());
    Ok(samples)
}
