//! `bcn`: images to block-compressed textures, and back.

mod decode;
mod encode;
mod files;
mod picture;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use lysa_cli_support::{Shell, parse_from, run, write_completions};

/// Turns images into BCn, ASTC or plain textures in KTX2 or DDS files, and back
#[derive(Parser)]
#[command(name = "bcn", version, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print a completion script for a shell
    #[arg(long, value_name = "SHELL")]
    completions: Option<Shell>,
}

const EXAMPLES: &str = "Examples:
  bcn encode wall.png -o wall.ktx2
  bcn encode bumps.png -o bumps.dds -f bc5 -m normal --psnr
  bcn encode fern.png -o fern.ktx2 -m cutout --cutoff 0.4
  bcn encode sky.hdr -o sky.ktx2 --cube
  bcn encode art/*.png -o phone/ -f astc4x4
  bcn encode wall.png -o wall.ktx2 --rdo 2 --zstd
  bcn decode wall.ktx2 -o wall-mip2.png --level 2";

#[derive(Subcommand)]
enum Command {
    Encode(encode::Arguments),
    Decode(decode::Arguments),
}

fn main() -> ExitCode {
    // The shells of Windows leave `*.png` for the program to expand.
    let Arguments { command, completions } = parse_from(wild::args_os());
    run(|stdout| match (&command, completions) {
        (Some(Command::Encode(arguments)), _) => encode::run(arguments, stdout),
        (Some(Command::Decode(arguments)), _) => decode::run(arguments),
        (None, Some(shell)) => Ok(write_completions::<Arguments>(stdout, shell)?),
        (None, None) => Ok(()),
    })
}
