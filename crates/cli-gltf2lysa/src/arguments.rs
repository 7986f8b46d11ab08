//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Parser, ValueEnum, value_parser};
use lysa_cli_support::{Overwrite, Shell};
use lysa_convert::{Amount, AstcBlock, Bounds, LossKind, Options, Quality, Target};

const EXAMPLES: &str = "\
Examples:
  gltf2lysa ship.glb res/models/ship.assets
  gltf2lysa -f bc1 --max-size 1024 --strict --allow cameras,lights ship.gltf ship.assets
  gltf2lysa --target desktop knight.glb knight.assets
  gltf2lysa --target mobile --bound position=0.001,motion=0 knight.glb knight.assets

The exit status is 0 on success, 1 on failure and 2 for wrong usage. After a failure, an
earlier OUTPUT is still whole.";

/// Converts a glTF scene to Lysa's .assets format, and says what Lysa will not show
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_override_self = true)]
pub struct Arguments {
    /// The .glb or .gltf file to read
    #[arg(required_unless_present = "completions")]
    pub input: Option<PathBuf>,
    /// The .assets file to write
    #[arg(required_unless_present = "completions")]
    pub output: Option<PathBuf>,

    /// Who will load the file
    #[arg(long, ignore_case = true, default_value = "lysa", value_parser = target())]
    target: Target,
    /// List each image, the bytes by kind, and every loss in full
    #[arg(short, long)]
    pub verbose: bool,
    /// The number of threads, or 0 for one a core; the output is the same
    #[arg(short, long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u16).range(..=1024))]
    pub threads: u16,
    /// The format of colour images; other maps are BC7, and small palettes RGBA8
    #[arg(short, long, value_enum, ignore_case = true, default_value_t = Format::Bc7)]
    format: Format,
    /// The block of colour and data images for mobile; a larger one is smaller and blurrier
    #[arg(long, value_enum, value_name = "BLOCK", ignore_case = true, default_value_t = Block::Six)]
    astc: Block,
    /// How hard the texture encoder tries
    #[arg(short, long, ignore_case = true, default_value = "balanced", value_parser = quality())]
    quality: Quality,
    /// Trade error in BC images for size in a compressed pack; 0 is off [default: mild for desktop, else 0]
    #[arg(long, value_name = "LAMBDA")]
    rdo: Option<Amount>,
    /// How far desktop and mobile may round: position and motion (metres), normal (degrees), uv, color or weight; 0 is exact
    #[arg(long, value_name = "NAME=MAX", value_delimiter = ',', value_parser = bound)]
    bound: Vec<(String, Amount)>,
    /// Scale down any image with a side longer than N pixels
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(4..))]
    max_size: Option<u32>,
    /// The back end that Lysa will run on, which matters for BC1
    #[arg(long, value_enum, ignore_case = true, default_value_t = Backend::Vulkan)]
    backend: Backend,
    /// Convert this scene, by name or index, instead of the default one
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    /// Accept side files anywhere under DIR, besides those under the input's folder
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,

    /// Fail on any warning that --allow has not accepted
    #[arg(long)]
    pub strict: bool,
    /// Accept a kind of loss without a warning; repeat it, or list kinds with commas
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = loss_kinds())]
    pub allow: Vec<LossKind>,
    /// Write the losses, images and sizes to FILE as JSON
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// List every file that was read in FILE, in Make syntax
    #[arg(long, value_name = "FILE")]
    pub depfile: Option<PathBuf>,
    #[command(flatten)]
    pub overwrite: Overwrite,
    /// Print a completion script for SHELL
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub completions: Option<Shell>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Half the size, with visible banding; an image whose alpha matters becomes BC3
    Bc1,
    /// BC1's colour with 4-bit alpha
    Bc2,
    /// BC1's colour with smooth alpha
    Bc3,
    /// The best picture
    Bc7,
}

#[derive(Clone, Copy, ValueEnum)]
enum Block {
    #[value(name = "4x4")]
    Four,
    #[value(name = "5x5")]
    Five,
    #[value(name = "6x6")]
    Six,
    #[value(name = "8x8")]
    Eight,
}

fn target() -> impl TypedValueParser<Value = Target> {
    let targets =
        Target::ALL.iter().map(|target| PossibleValue::new(target.name()).help(target.meaning()));
    PossibleValuesParser::new(targets).try_map(|name| name.parse::<Target>())
}

fn quality() -> impl TypedValueParser<Value = Quality> {
    PossibleValuesParser::new(Quality::NAMES)
        .map(|name| Quality::from_name(&name).unwrap_or_default())
}

fn bound(text: &str) -> Result<(String, Amount), Box<dyn std::error::Error + Send + Sync>> {
    let (name, most) = text.split_once('=').ok_or("write it as in position=0.001")?;
    let (name, most) = (name.trim(), most.parse()?);
    // A wrong name is then wrong usage, like any other.
    Bounds::default().set(name, most)?;
    Ok((name.to_owned(), most))
}

#[derive(Clone, Copy, ValueEnum)]
enum Backend {
    Vulkan,
    D3d12,
}

fn loss_kinds() -> impl TypedValueParser<Value = LossKind> {
    let kinds =
        LossKind::ALL.iter().map(|kind| PossibleValue::new(kind.name()).help(kind.meaning()));
    PossibleValuesParser::new(kinds)
        .try_map(|name| LossKind::from_name(&name).ok_or("no such kind"))
}

impl Arguments {
    pub fn options(&self) -> Result<Options, lysa_convert::Error> {
        let mut options = Options::default();
        options.target = self.target;
        options.color_format = match self.format {
            Format::Bc1 => lysa_convert::Format::Bc1,
            Format::Bc2 => lysa_convert::Format::Bc2,
            Format::Bc3 => lysa_convert::Format::Bc3,
            Format::Bc7 => lysa_convert::Format::Bc7,
        };
        options.astc_block = match self.astc {
            Block::Four => AstcBlock::B4x4,
            Block::Five => AstcBlock::B5x5,
            Block::Six => AstcBlock::B6x6,
            Block::Eight => AstcBlock::B8x8,
        };
        options.quality = self.quality;
        options.backend = match self.backend {
            Backend::Vulkan => lysa_convert::Backend::Vulkan,
            Backend::D3d12 => lysa_convert::Backend::D3d12,
        };
        options.max_size = self.max_size;
        options.scene.clone_from(&self.scene);
        options.rdo = self.rdo;
        for (name, most) in &self.bound {
            options.bounds.set(name, *most)?;
        }
        Ok(options)
    }
}
