//! `bcn`: images to block-compressed textures, and back.

mod decode;
mod encode;

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};

/// Turns images into BC1 to BC5 or BC7 textures in KTX2 or DDS files, and back
#[derive(Parser)]
#[command(name = "bcn", version, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print a completion script for a shell
    #[arg(long, value_name = "SHELL")]
    completions: Option<clap_complete::Shell>,
}

const EXAMPLES: &str = "Examples:
  bcn encode wall.png -o wall.ktx2
  bcn encode bumps.png -o bumps.dds -f bc5 -m normal --psnr
  bcn encode fern.png -o fern.ktx2 -m cutout --cutoff 0.4
  bcn decode wall.ktx2 -o wall.png --level 2";

#[derive(Subcommand)]
enum Command {
    Encode(encode::Arguments),
    Decode(decode::Arguments),
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match &arguments.command {
        Some(Command::Encode(arguments)) => encode::run(arguments),
        Some(Command::Decode(arguments)) => decode::run(arguments),
        None => arguments.completions.map_or(Ok(()), print_completions),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tell("error", format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "bcn", &mut script);
    print(String::from_utf8_lossy(&script).trim_end())
}

/// Prints a result. A reader that has gone away is no failure.
fn print(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

/// Prints a warning or an error. If that fails, there is nobody left to tell.
fn tell(severity: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{severity}: {message}");
}

/// Exits with status 2, for a mistake in the arguments that the parser cannot see.
fn wrong_usage(message: impl Display) -> ! {
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{message}\n")).exit()
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
