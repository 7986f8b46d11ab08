//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use lysa_cli_support::{Overwrite, Shell};
use lysa_convert::Quality;
use lysa_skap_build::{BuildVersion, Options, Pattern};
use lysa_vfs::AssetPathBuf;

const EXAMPLES: &str = "\
Examples:
  skap build assets -o assets.skap --prefix assets
  skap build -l shipped.txt -o assets.skap --build-version 202405201829
  skap list assets.skap
  skap extract assets.skap -o unpacked";

/// Builds, lists and extracts .skap packs, in which a game's images and sounds ship already decoded.
#[derive(Parser)]
#[command(name = "skap", version, after_help = EXAMPLES)]
#[command(arg_required_else_help = true, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Print a completion script for this shell
    #[arg(long, value_name = "SHELL")]
    pub completions: Option<Shell>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Decode a folder's images and sounds, convert its models, and pack them with its music and shaders
    Build(Build),
    /// Print a pack's build version and assets
    List {
        /// The .skap file
        pack: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Write a pack's assets as PNG, WAV and .assets files, and its music and shaders as they are
    Extract {
        /// The .skap file
        pack: PathBuf,
        /// The folder to write into
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        /// Replace existing files that have other content
        #[arg(long)]
        force: bool,
        /// The most to write [default: 16, or 100 times the pack if that is more]
        #[arg(long, value_name = "N")]
        max_gib: Option<u32>,
    },
}

#[derive(Args)]
pub struct Build {
    /// The asset folder; names in the pack are relative to it [default with --list: .]
    #[arg(value_name = "DIR", required_unless_present = "list")]
    pub folder: Option<PathBuf>,
    /// The pack to write; an existing one is replaced only on success
    #[arg(short, long, value_name = "OUT.skap")]
    pub output: PathBuf,
    #[command(flatten)]
    pub overwrite: Overwrite,
    /// Pack only the files that this names, one a line, relative to DIR
    #[arg(short, long, value_name = "FILE")]
    pub list: Option<PathBuf>,
    /// Leave out the files and folders that match, such as concept-art; may be repeated
    #[arg(long, value_name = "GLOB", conflicts_with = "list")]
    pub exclude: Vec<Pattern>,
    /// Take the dot files, backups or earlier outputs that match; may be repeated
    #[arg(long, value_name = "GLOB", conflicts_with = "list")]
    pub include: Vec<Pattern>,
    /// A folder to put before every name, such as "assets" for Sparky
    #[arg(long, value_name = "FOLDER", value_parser = lysa_vfs::AssetPath::clean)]
    pub prefix: Option<AssetPathBuf>,
    /// Audio to keep encoded, for streaming; may be repeated [default: whatever is under a folder named music]
    #[arg(long, value_name = "GLOB")]
    pub music: Vec<Pattern>,
    /// The pack's stamp [default: SOURCE_DATE_EPOCH in UTC if set, else the local time]
    #[arg(long, value_name = "YYYYMMDDhhmm")]
    pub build_version: Option<BuildVersion>,
    /// Pad the index to at most this many records of a kind, so that Sparky's lookup finds the right asset
    #[arg(long, value_name = "N", default_value_t = Options::DEFAULT_PADDING_CAP as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=1 << 20))]
    pub padding_cap: u32,
    /// For a pack that Sparky will not read: do not pad the index, and do not warn of what it lacks
    #[arg(long, conflicts_with = "padding_cap")]
    pub no_padding: bool,
    /// How hard the encoder tries on models' textures
    #[arg(short, long, ignore_case = true, default_value = "balanced", value_parser = quality())]
    pub quality: Quality,
    /// How many threads decode; 0 means one for each CPU
    #[arg(short, long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u16).range(..=1024))]
    pub threads: u16,
    /// Follow symbolic links that lead out of DIR
    #[arg(long)]
    pub follow_links: bool,
    /// Fail on any warning, such as a file that is left out
    #[arg(long)]
    pub strict: bool,
    /// Print the summary as JSON
    #[arg(long)]
    pub json: bool,
}

fn quality() -> impl TypedValueParser<Value = Quality> {
    PossibleValuesParser::new(Quality::NAMES)
        .map(|name| Quality::from_name(&name).unwrap_or_default())
}
