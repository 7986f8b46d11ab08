//! What `bcn encode` says of its result.

use std::io::{self, Write};

use lysa_cli_support::{ByteSize, counted, tell, write_line};
use lysa_texture_build::{Format, ImageStats, PlannedImage};
use serde_json::json;

use super::arguments::Arguments;

pub fn warn(arguments: &Arguments, format: Format, image: &PlannedImage, stats: &ImageStats) {
    let (width, height, block) = (image.width, image.height, image.format.block());
    let mut warnings = image.warnings.clone();
    if !(width.is_multiple_of(block.width) && height.is_multiple_of(block.height)) {
        warnings.push(format!(
            "Direct3D and wgpu refuse {width}x{height}, as sides must be multiples of {}; \
             --whole-blocks resamples it",
            block.width
        ));
    }
    if stats.lost_alpha {
        let fix = if format == Format::Bc1 { ", or --mode cutout" } else { "" };
        warnings.push(format!("its alpha is dropped; to keep it use bc3 or bc7{fix}"));
    }
    let input = arguments.input.display();
    tell("warning", warnings.iter().map(|warning| format!("{input}: {warning}")));
}

pub fn print(
    stdout: &mut dyn Write,
    arguments: &Arguments,
    format: Format,
    image: &PlannedImage,
    stats: &ImageStats,
) -> io::Result<()> {
    let &PlannedImage { width, height, mip_levels, .. } = image;
    let output = arguments.output.to_string_lossy();
    let (format, srgb) = (format!("{format:?}"), image.format.is_srgb());
    let psnr =
        stats.fidelity.map(|found| (found.psnr, format!("{:?}", found.channels).to_uppercase()));
    if arguments.json {
        let mut result = json!({
            "output": output, "format": format.to_lowercase(), "srgb": srgb,
            "width": width, "height": height, "levels": mip_levels, "bytes": stats.bytes,
        });
        if let Some((decibels, channels)) = psnr {
            // JSON has no infinity, so a lossless result is null.
            result["psnr"] = json!({ "decibels": decibels, "channels": channels });
        }
        return writeln!(stdout, "{result}");
    }
    let (format, space) = (format.to_uppercase(), if srgb { "sRGB" } else { "linear" });
    let (levels, size) = (counted(mip_levels as usize, "level"), ByteSize(stats.bytes));
    write_line(
        stdout,
        format_args!("{output}: {format} {space}, {width}x{height}, {levels}, {size}"),
    )?;
    psnr.map_or(Ok(()), |(decibels, channels)| {
        writeln!(stdout, "PSNR {decibels:.2} dB ({channels})")
    })
}
