//! The options of `bcn encode`, and what they come to in the library's terms.

use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lysa_cli_support::{Overwrite, wrong_usage};
use lysa_texture_build::{Alpha, Format, Mips, Quality, Recipe, Settings};

use crate::files::has_extension;

/// Encodes an image, with mips, to a KTX2 or DDS file
#[derive(clap::Args)]
pub struct Arguments {
    /// A PNG, JPEG, WebP, TGA, KTX2 or DDS file, told apart by content
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    /// The file to write, ending in .ktx2 or .dds
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// The block format
    #[arg(short, long, default_value = "bc7", ignore_case = true)]
    format: FormatName,
    /// More time for less error
    #[arg(short, long, default_value = "balanced", ignore_case = true, value_parser = quality())]
    quality: Quality,
    /// What the image holds [default: color; linear for bc4 and bc5]
    #[arg(short, long, ignore_case = true)]
    mode: Option<Mode>,
    /// In cutout mode, the least alpha that is visible, from 0 to 1 [default: 0.5]
    #[arg(long, value_name = "ALPHA", value_parser = share)]
    cutoff: Option<f32>,
    /// In color mode, treat alpha as data, so that it does not weight the colour in mips
    #[arg(long)]
    alpha_is_data: bool,
    /// How much the error in each channel counts [default: 1,1,1,1]
    #[arg(long, value_name = "R,G,B,A", value_parser = weights)]
    weights: Option<[f32; 4]>,
    /// Write only the top level
    #[arg(long)]
    no_mips: bool,
    /// Resample sides up to multiples of 4, which Direct3D and wgpu require
    #[arg(long)]
    whole_blocks: bool,
    /// Print the top level's PSNR, over the channels that the format stores
    #[arg(long)]
    pub psnr: bool,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// The number of threads, or 0 for one a core. It does not change the output
    #[arg(short, long, default_value_t = 0, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(..=1024))]
    pub threads: u16,
    #[command(flatten)]
    pub overwrite: Overwrite,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    /// RGB at 4 bits a pixel, with on/off alpha in cutout mode
    Bc1,
    /// RGB and 4-bit alpha at 8 bits a pixel
    Bc2,
    /// RGB and smooth alpha at 8 bits a pixel
    Bc3,
    /// Red at 4 bits a pixel
    Bc4,
    /// Red and green at 8 bits a pixel
    Bc5,
    /// RGBA at 8 bits a pixel, with the least error
    Bc7,
}

fn quality() -> impl TypedValueParser<Value = Quality> {
    PossibleValuesParser::new(Quality::NAMES)
        .map(|name| Quality::from_name(&name).unwrap_or_default())
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Mode {
    /// sRGB colour, filtered in linear light and weighted by alpha
    #[value(alias = "colour")]
    Color,
    /// Data such as roughness, with each channel filtered as it is
    Linear,
    /// A normal map, renormalised in each mip
    Normal,
    /// sRGB colour with on/off alpha that keeps its coverage in each mip
    #[value(alias = "cut-out")]
    Cutout,
}

#[derive(Clone, Copy)]
pub enum Container {
    Ktx2,
    Dds,
}

/// The options that take some working out.
#[derive(Clone, Copy)]
pub struct Choices {
    pub container: Container,
    pub format: Format,
    pub recipe: Recipe,
    pub settings: Settings,
}

impl Arguments {
    /// Exits if the options contradict one another.
    pub fn choices(&self) -> Choices {
        let format = self.format.into();
        let is_data_format = matches!(format, Format::Bc4 | Format::Bc5);
        let mode = self.mode.unwrap_or(if is_data_format { Mode::Linear } else { Mode::Color });
        if self.cutoff.is_some() && mode != Mode::Cutout {
            wrong_usage("--cutoff needs --mode cutout");
        }
        if self.alpha_is_data && mode == Mode::Cutout {
            wrong_usage("--alpha-is-data cannot be used with --mode cutout");
        }
        let color = |alpha| Recipe::color(0, [1.0; 4], alpha);
        let recipe = match mode {
            Mode::Color | Mode::Cutout if is_data_format => {
                wrong_usage("bc4 and bc5 hold no sRGB colour; use --mode linear or --mode normal")
            }
            Mode::Color if self.alpha_is_data || format == Format::Bc1 => color(Alpha::Data),
            Mode::Color => color(Alpha::Blend),
            Mode::Cutout => color(Alpha::Mask { cutoff: self.cutoff.unwrap_or(0.5) }),
            Mode::Linear => Recipe::data(0, Alpha::Data),
            Mode::Normal => Recipe::normal(0).alpha(Alpha::Data),
        };
        let mut settings = Settings::new(format, self.quality);
        settings.weights = self.weights;
        settings.whole_blocks = self.whole_blocks;
        settings.mips = if self.no_mips { Mips::None } else { Mips::Full };
        Choices { container: self.container(), format, recipe, settings }
    }

    fn container(&self) -> Container {
        match &self.output {
            path if has_extension(path, "ktx2") => Container::Ktx2,
            path if has_extension(path, "dds") => Container::Dds,
            path => {
                wrong_usage(format_args!("the output {} must end in .ktx2 or .dds", path.display()))
            }
        }
    }
}

fn share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("give a number from 0 to 1")
}

fn weights(text: &str) -> Result<[f32; 4], &'static str> {
    let weight = |part: &str| part.trim().parse().ok().filter(|w: &f32| w.is_finite() && *w > 0.0);
    let all: Option<Vec<f32>> = text.split(',').map(weight).collect();
    all.and_then(|all| all.try_into().ok()).ok_or("give four positive numbers, such as 3,6,1,4")
}

impl From<FormatName> for Format {
    fn from(name: FormatName) -> Self {
        match name {
            FormatName::Bc1 => Self::Bc1,
            FormatName::Bc2 => Self::Bc2,
            FormatName::Bc3 => Self::Bc3,
            FormatName::Bc4 => Self::Bc4,
            FormatName::Bc5 => Self::Bc5,
            FormatName::Bc7 => Self::Bc7,
        }
    }
}
