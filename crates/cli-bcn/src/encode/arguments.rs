//! The options of `bcn encode`, and what they come to in the library's terms.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use lysa_cli_support::{Overwrite, wrong_usage};
use lysa_texture_build::{Container, Encoding, Mode, Quality, TextureOptions};

use crate::files::has_extension;

/// Encodes images, with mips, to KTX2 or DDS files
#[derive(clap::Args)]
pub struct Arguments {
    /// PNG, JPEG, WebP, TGA, Radiance, OpenEXR, KTX2 or DDS files, told apart by content
    #[arg(value_name = "IN", required = true)]
    pub inputs: Vec<PathBuf>,
    /// The file to write, ending in .ktx2 or .dds; or a folder, which gets a texture for each input
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// How pixels are stored [default: bc7; bc6h for HDR, or rgba16f if it is transparent]
    #[arg(short, long, ignore_case = true, value_parser = encoding())]
    format: Option<Encoding>,
    /// More time for less error
    #[arg(short, long, default_value = "balanced", ignore_case = true, value_parser = quality())]
    quality: Quality,
    /// What the image holds [default: color; linear for bc4 and bc5]
    #[arg(short, long, ignore_case = true, value_parser = mode())]
    mode: Option<Mode>,
    /// In cutout mode, the least alpha that is visible, from 0 to 1 [default: 0.5]
    #[arg(long, value_name = "ALPHA", value_parser = share)]
    cutoff: Option<f32>,
    /// In color mode, treat alpha as data, so that it does not weight the colour in mips
    #[arg(long)]
    alpha_is_data: bool,
    /// How much the error in each channel counts, in bc1 to bc5 and bc7 [default: 1,1,1,1]
    #[arg(long, value_name = "R,G,B,A", value_parser = weights)]
    weights: Option<[f32; 4]>,
    /// Accept more error for blocks that compress better, with --zstd or in a pack. 1.3 is mild
    #[arg(long, value_name = "LAMBDA", value_parser = lambda)]
    rdo: Option<f32>,
    /// Compress the levels of a KTX2 file with Zstandard
    #[arg(long, conflicts_with = "dds")]
    zstd: bool,
    /// Write DDS files into the folder, and not KTX2
    #[arg(long)]
    dds: bool,
    /// Make a cube map of a 2:1 panorama, a strip or cross of faces, or six files: +X -X +Y -Y +Z -Z
    #[arg(long)]
    pub cube: bool,
    /// Make one array of all the inputs, which have one size
    #[arg(long)]
    pub array: bool,
    /// Scale an image down until no side is longer
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(8..))]
    max_size: Option<u32>,
    /// Write only the top level
    #[arg(long)]
    no_mips: bool,
    /// Resample sides up to whole blocks, which Direct3D and wgpu require
    #[arg(long)]
    whole_blocks: bool,
    /// Print the top level's PSNR, over the channels that the format stores
    #[arg(long)]
    pub psnr: bool,
    /// Print each result as a line of JSON
    #[arg(long)]
    pub json: bool,
    /// The number of threads, or 0 for one a core. It does not change the output
    #[arg(short, long, default_value_t = 0, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(..=1024))]
    pub threads: u16,
    #[command(flatten)]
    pub overwrite: Overwrite,
}

impl Arguments {
    /// Exits if the options contradict one another.
    pub fn options(&self) -> TextureOptions {
        let is_cutout = self.mode == Some(Mode::Cutout);
        if self.cutoff.is_some() && !is_cutout {
            wrong_usage("--cutoff needs --mode cutout");
        }
        if self.alpha_is_data && is_cutout {
            wrong_usage("--alpha-is-data cannot be used with --mode cutout");
        }
        let mut options = TextureOptions::default();
        (options.encoding, options.mode, options.quality) = (self.format, self.mode, self.quality);
        options.cutoff = self.cutoff.unwrap_or(options.cutoff);
        (options.alpha_is_data, options.weights) = (self.alpha_is_data, self.weights);
        (options.max_size, options.whole_blocks) = (self.max_size, self.whole_blocks);
        (options.rdo, options.mips) = (self.rdo.unwrap_or(0.0), !self.no_mips);
        (options.cube, options.array, options.container) =
            (self.cube, self.array, self.container());
        if let Some(fault) = self.format.and_then(|format| rdo_fault(&options, format)) {
            wrong_usage(fault);
        }
        options.check().unwrap_or_else(|fault| wrong_usage(fault));
        options
    }

    pub fn output_is_folder(&self) -> bool {
        self.output.is_dir() || self.output.to_string_lossy().ends_with(std::path::is_separator)
    }

    fn container(&self) -> Container {
        let is_dds = match &self.output {
            _ if self.output_is_folder() => self.dds,
            path if has_extension(path, "dds") => true,
            path if has_extension(path, "ktx2") && self.dds => {
                wrong_usage("--dds cannot be used with a .ktx2 output")
            }
            path if has_extension(path, "ktx2") => false,
            path => wrong_usage(format_args!(
                "the output {} must end in .ktx2 or .dds, or in / for a new folder",
                path.display()
            )),
        };
        match (is_dds, self.zstd) {
            (true, true) => wrong_usage("DDS cannot be compressed; --zstd needs a .ktx2 output"),
            (true, false) => Container::Dds,
            (false, true) => Container::Ktx2Zstd,
            (false, false) => Container::Ktx2,
        }
    }
}

/// The library passes over a lambda that it cannot use, but here someone has asked for it.
pub fn rdo_fault(options: &TextureOptions, encoding: Encoding) -> Option<String> {
    (options.rdo > 0.0 && !encoding.has_rdo())
        .then(|| format!("{} has no RDO; --rdo needs one of bc1 to bc5, or bc7", encoding.name()))
}

fn encoding() -> impl TypedValueParser<Value = Encoding> {
    let values = Encoding::NAMES.iter().map(|&name| {
        PossibleValue::new(name).help(match name {
            "bc1" => "RGB at 4 bits a pixel, with on/off alpha in cutout mode",
            "bc2" => "RGB and 4-bit alpha at 8 bits a pixel",
            "bc3" => "RGB and smooth alpha at 8 bits a pixel",
            "bc4" => "Red at 4 bits a pixel",
            "bc5" => "Red and green at 8 bits a pixel",
            "bc6h" => "HDR RGB at 8 bits a pixel",
            "bc7" => "RGBA at 8 bits a pixel, with the least error",
            "astc4x4" => "RGBA for phones at 8 bits a pixel",
            "astc5x5" => "The same at 5.1 bits",
            "astc6x6" => "The same at 3.6 bits",
            "astc8x8" => "The same at 2 bits",
            "rgba8" => "Exact RGBA at 32 bits a pixel",
            "rgba16f" => "HDR RGBA at 64 bits a pixel",
            "rgb9e5" => "HDR RGB for phones at 32 bits a pixel",
            _ => "",
        })
    });
    PossibleValuesParser::new(values).try_map(|name| Encoding::from_name(&name).ok_or("unknown"))
}

fn quality() -> impl TypedValueParser<Value = Quality> {
    PossibleValuesParser::new(Quality::NAMES)
        .map(|name| Quality::from_name(&name).unwrap_or_default())
}

fn mode() -> impl TypedValueParser<Value = Mode> {
    let value = |name, help| PossibleValue::new(name).help(help);
    PossibleValuesParser::new([
        value("color", "sRGB colour, filtered in linear light and weighted by alpha")
            .alias("colour"),
        value("linear", "Data such as roughness, with each channel filtered as it is"),
        value("normal", "A normal map, renormalised in each mip"),
        value("cutout", "sRGB colour with on/off alpha that keeps its coverage in each mip")
            .alias("cut-out"),
    ])
    .map(|name| Mode::from_name(&name.replace('-', "")).unwrap_or(Mode::Color))
}

fn share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("give a number from 0 to 1")
}

fn lambda(text: &str) -> Result<f32, &'static str> {
    let lambda = text.parse().ok().filter(|lambda| (0.0..f32::INFINITY).contains(lambda));
    lambda.ok_or("give a number of 0 or more, such as 2")
}

fn weights(text: &str) -> Result<[f32; 4], &'static str> {
    let weight = |part: &str| part.trim().parse().ok().filter(|w: &f32| w.is_finite() && *w > 0.0);
    let all: Option<Vec<f32>> = text.split(',').map(weight).collect();
    all.and_then(|all| all.try_into().ok()).ok_or("give four positive numbers, such as 3,6,1,4")
}
