//! `skap`: builds, lists and extracts `.skap` packs.

mod arguments;
mod build;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use lysa_cook::Fault;
use lysa_cook::skap::{self, Listing};

use crate::arguments::{Arguments, Command};

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match arguments.command {
        Some(Command::Build(arguments)) => build::run(arguments),
        Some(Command::List { pack, json }) => list(&pack, json),
        Some(Command::Extract { pack, output }) => extract(&pack, &output),
        None => arguments.completions.map_or(Ok(()), print_completions),
    };
    if let Err(error) = outcome {
        _ = writeln!(io::stderr(), "error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn list(pack: &Path, json: bool) -> Result<()> {
    let listing = Listing::open(pack)?;
    if json { print(serde_json::to_string_pretty(&listing)? + "\n") } else { print(listing) }
}

fn extract(pack: &Path, folder: &Path) -> Result<()> {
    let extraction = skap::extract(pack, folder)?;
    print_faults(&extraction.failures);
    let (written, failed) = (extraction.files.len(), extraction.failures.len());
    print(format_args!("Extracted {written} of {} to {}\n", written + failed, folder.display()))?;
    ensure!(failed == 0, "{}: not every asset could be extracted", pack.display());
    Ok(())
}

fn print_completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "skap", &mut script);
    print(String::from_utf8(script)?)
}

/// A reader that has gone away, such as `head`, is no failure.
fn print(text: impl Display) -> Result<()> {
    match io::stdout().write_all(text.to_string().as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

fn print_faults(faults: &[Fault]) {
    for fault in faults {
        // Names come from files, and must not steer the terminal.
        let text = fault.to_string().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
        _ = writeln!(io::stderr(), "{text}");
    }
}
