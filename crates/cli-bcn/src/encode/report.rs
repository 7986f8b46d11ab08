//! What `bcn encode` says of its results.

use std::io::{self, Write};

use lysa_cli_support::{ByteSize, counted, tell, write_line};
use lysa_texture_build::{Encoding, Format, ImageStats, Shape, TextureFormat, TexturePlan};
use lysa_texture_format::ColorSpace;
use serde_json::json;

use super::jobs::Job;

/// A texture that has been written.
pub struct Report {
    encoding: Encoding,
    format: TextureFormat,
    shape: Shape,
    mip_levels: u32,
    gpu_bytes: u64,
    warnings: Vec<String>,
    stats: ImageStats,
}

impl Report {
    pub fn new(plan: TexturePlan<'_>, stats: ImageStats) -> Self {
        let TexturePlan { encoding, format, shape, mip_levels, gpu_bytes, warnings, .. } = plan;
        Self { encoding, format, shape, mip_levels, gpu_bytes, warnings, stats }
    }

    pub fn warn(&self, job: &Job<'_>) {
        let (Shape { width, height, .. }, side) = (self.shape, self.format.block().width);
        let mut warnings = self.warnings.clone();
        if !(width.is_multiple_of(side) && height.is_multiple_of(side)) {
            let strict = if self.format.dxgi().is_some() { "Direct3D" } else { "WebGPU" };
            warnings.push(format!(
                "{strict} and wgpu refuse {width}x{height}, as sides must be multiples of {side}; \
                 --whole-blocks resamples it"
            ));
        }
        if self.stats.lost_alpha {
            let fix = match self.encoding {
                Encoding::Bcn(Format::Bc1) => "bc3 or bc7, or --mode cutout",
                Encoding::Hdr(_) => "rgba16f",
                _ => "bc3 or bc7",
            };
            warnings.push(format!("its alpha is dropped; to keep it use {fix}"));
        }
        if self.stats.clipped {
            warnings.push("values above 65504 are clipped; lower its exposure to keep them".into());
        }
        let name = job.name().display();
        tell("warning", warnings.iter().map(|warning| format!("{name}: {warning}")));
    }

    pub fn print_json(&self, job: &Job<'_>, stdout: &mut dyn Write) -> io::Result<()> {
        let Shape { width, height, layers, cube, .. } = self.shape;
        let mut result = json!({
            "output": job.output.to_string_lossy(), "format": self.encoding.name(),
            "srgb": self.format.is_srgb(), "width": width, "height": height, "cube": cube,
            "layers": layers, "levels": self.mip_levels,
            "bytes": self.stats.bytes, "gpu_bytes": self.gpu_bytes,
        });
        if let Some((decibels, channels)) = self.psnr() {
            // JSON has no infinity, so a lossless result is null.
            result["psnr"] = json!({ "decibels": decibels, "channels": channels });
        }
        writeln!(stdout, "{result}")
    }

    pub fn print(&self, job: &Job<'_>, stdout: &mut dyn Write) -> io::Result<()> {
        let Shape { width, height, layers, cube, .. } = self.shape;
        let format = self.format.in_color_space(ColorSpace::Linear).unwrap_or(self.format);
        let format = format.to_string().replace(" with alpha", "");
        let space = if self.format.is_srgb() { "sRGB" } else { "linear" };
        let parts = [
            Some(format!("{format} {space}")),
            Some(format!("{width}x{height}{}", if cube { " cube map" } else { "" })),
            layers.map(|layers| counted(layers as usize, "layer")),
            Some(counted(self.mip_levels as usize, "level")),
            Some(ByteSize(self.stats.bytes).to_string()),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        write_line(stdout, format_args!("{}: {}", job.output.display(), parts.join(", ")))?;
        self.psnr().map_or(Ok(()), |(decibels, channels)| {
            writeln!(stdout, "PSNR {decibels:.2} dB ({channels})")
        })
    }

    fn psnr(&self) -> Option<(f64, String)> {
        let fidelity = self.stats.fidelity?;
        Some((fidelity.psnr, format!("{:?}", fidelity.channels).to_uppercase()))
    }
}
