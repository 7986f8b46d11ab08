//! `bcn encode`.

mod arguments;

use std::io::Seek;
use std::ops::ControlFlow;

use anyhow::{Context, Result};
use bcn_encode::{
    Alpha, Channels, ColorSpace, Content, Encoder, Filter, Format, Level, MipChain, Texture,
};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lysa_pack::{ByteSize, Replacement};
use lysa_pixels::Image;
use serde_json::json;

use crate::{print, read, tell};
pub use arguments::Arguments;
use arguments::{Choices, Container};

pub fn run(arguments: &Arguments) -> Result<()> {
    let (Arguments { input, output, .. }, choices) = (arguments, arguments.choices());
    let file = read(input)?;
    let mut out = Replacement::create(output)?;
    let mut image =
        lysa_pixels::decode(&file).with_context(|| format!("cannot decode {}", input.display()))?;
    drop(file);

    let filter = Filter::new(choices.content, choices.alpha);
    if arguments.whole_blocks {
        fit_whole_blocks(&mut image, filter)?;
    }
    let translucent = image.rgba.iter().skip(3).step_by(4).any(|&alpha| alpha < 255);
    for warning in warnings(&image, translucent, choices) {
        tell("warning", format_args!("{}: {warning}", input.display()));
    }
    let threads = rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.into()).build();
    let threads = threads.context("cannot start the threads; ask for fewer with -t")?;
    let mut chain = MipChain::new().parallel(true);
    let mut levels =
        threads.install(|| chain.build(filter, &image.rgba, image.width, image.height))?;
    if arguments.no_mips {
        levels.truncate(1);
    }
    let texture = threads.install(|| encode(&levels, choices, arguments.weights))?;

    let written = match choices.container {
        Container::Ktx2 => texture.write_ktx2(&mut out),
        Container::Dds => texture.write_dds(&mut out),
    };
    let bytes = written
        .and_then(|()| out.stream_position())
        .with_context(|| format!("cannot write {}", output.display()))?;
    out.commit()?;

    let psnr = match arguments.psnr {
        true => measure(levels[0], &texture, choices, translucent)?,
        false => None,
    };
    report(arguments, choices, &texture, bytes, psnr)
}

fn fit_whole_blocks(image: &mut Image, filter: Filter) -> Result<()> {
    let from = (image.width, image.height);
    let to = (from.0.next_multiple_of(4), from.1.next_multiple_of(4));
    if from != to {
        let mut rgba = vec![0; 4 * to.0 as usize * to.1 as usize];
        filter.resize_into(&image.rgba, from, &mut rgba, to)?;
        (image.width, image.height, image.rgba) = (to.0, to.1, rgba);
    }
    Ok(())
}

fn warnings(image: &Image, translucent: bool, choices: Choices) -> Vec<String> {
    let (width, height) = (image.width, image.height);
    let mut warnings = Vec::new();
    if !(width.is_multiple_of(4) && height.is_multiple_of(4)) {
        warnings.push(format!(
            "Direct3D and wgpu refuse {width}x{height}, as sides must be multiples of 4; \
             --whole-blocks resamples it"
        ));
    }
    if translucent && !stores_alpha(choices) {
        let fix = if choices.format == Format::Bc1 { ", or --mode cutout" } else { "" };
        warnings.push(format!("its alpha is dropped; to keep it use bc3 or bc7{fix}"));
    }
    warnings
}

fn stores_alpha(Choices { format, alpha, .. }: Choices) -> bool {
    match format {
        Format::Bc1 => matches!(alpha, Alpha::Cutout(_)),
        Format::Bc4 | Format::Bc5 => false,
        _ => true,
    }
}

fn encode(
    levels: &[Level<'_>],
    choices: Choices,
    weights: Option<[f32; 4]>,
) -> Result<Texture<'static>> {
    let blocks = |level: &Level<'_>| u64::from(level.width.div_ceil(4) * level.height.div_ceil(4));
    let bar = ProgressBar::new(levels.iter().map(blocks).sum())
        .with_style(ProgressStyle::with_template("{wide_bar} {percent}% {eta}")?)
        .with_finish(ProgressFinish::AndClear);
    let progress = |blocks: usize| {
        bar.inc(blocks as u64);
        ControlFlow::Continue(())
    };
    let mut encoder =
        Encoder::new(choices.format, choices.quality).parallel(true).progress(&progress);
    if let Some(weights) = weights {
        encoder = encoder.weights(weights);
    }
    if choices.format == Format::Bc1 && stores_alpha(choices) {
        // The chain has already made alpha 0 or 255.
        encoder = encoder.punch_through(128);
    }
    let encoded = levels.iter().map(|level| encoder.encode(level.rgba, level.width, level.height));
    let encoded = encoded.collect::<Result<Vec<_>, _>>()?;
    let space =
        if choices.content == Content::Color { ColorSpace::Srgb } else { ColorSpace::Linear };
    Ok(Texture::new(choices.format, space, levels[0].width, levels[0].height, encoded)?)
}

/// The top level's PSNR, and the names of the channels that it covers.
fn measure(
    top: Level<'_>,
    texture: &Texture<'_>,
    choices: Choices,
    translucent: bool,
) -> Result<Option<(f64, &'static str)>> {
    let (channels, names) = match choices.format {
        Format::Bc4 => (Channels::R, "R"),
        Format::Bc5 => (Channels::Rg, "RG"),
        _ if translucent && stores_alpha(choices) => (Channels::Rgba, "RGBA"),
        _ => (Channels::Rgb, "RGB"),
    };
    let mut decoded = texture.decode_level(0)?;
    if choices.format == Format::Bc1 {
        // A hole in BC1 has no colour to compare.
        for (decoded, source) in decoded.chunks_exact_mut(4).zip(top.rgba.chunks_exact(4)) {
            if decoded[3] == 0 {
                decoded[..3].copy_from_slice(&source[..3]);
            }
        }
    }
    Ok(bcn_encode::psnr(top.rgba, &decoded, channels).map(|decibels| (decibels, names)))
}

fn report(
    arguments: &Arguments,
    choices: Choices,
    texture: &Texture<'_>,
    bytes: u64,
    psnr: Option<(f64, &str)>,
) -> Result<()> {
    let output = arguments.output.to_string_lossy();
    let (format, srgb) = (format!("{:?}", choices.format), choices.content == Content::Color);
    let ((width, height), levels) =
        ((texture.shape().width, texture.shape().height), texture.levels().len());
    if arguments.json {
        let mut result = json!({
            "output": output, "format": format.to_lowercase(), "srgb": srgb,
            "width": width, "height": height, "levels": levels, "bytes": bytes,
        });
        if let Some((decibels, channels)) = psnr {
            // JSON has no infinity, so a lossless result is null.
            result["psnr"] = json!({ "decibels": decibels, "channels": channels });
        }
        return print(result);
    }
    let (format, space) = (format.to_uppercase(), if srgb { "sRGB" } else { "linear" });
    let (plural, size) = (if levels == 1 { "" } else { "s" }, ByteSize(bytes));
    print(format_args!(
        "{output}: {format} {space}, {width}x{height}, {levels} level{plural}, {size}"
    ))?;
    match psnr {
        Some((decibels, channels)) => print(format_args!("PSNR {decibels:.2} dB ({channels})")),
        None => Ok(()),
    }
}
