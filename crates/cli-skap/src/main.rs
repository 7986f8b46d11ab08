//! `skap`: builds, lists and extracts `.skap` packs.

mod arguments;
mod build;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use lysa_cli_support::{tell, write_completions, write_line, write_lines};
use lysa_skap_build::{ExtractOptions, Listing};

use crate::arguments::{Arguments, Command};

fn main() -> ExitCode {
    let arguments: Arguments = lysa_cli_support::parse();
    lysa_cli_support::run(|stdout| match (arguments.command, arguments.completions) {
        (Some(Command::Build(arguments)), _) => build::run(arguments, stdout),
        (Some(Command::List { pack, json }), _) => list(&pack, json, stdout),
        (Some(Command::Extract { pack, output, force, max_gib }), _) => {
            let mut options = ExtractOptions::default();
            (options.force, options.max_len) = (force, max_gib.map(|gib| u64::from(gib) << 30));
            extract(&pack, &output, &options, stdout)
        }
        (None, Some(shell)) => Ok(write_completions::<Arguments>(stdout, shell)?),
        (None, None) => Ok(()),
    })
}

fn list(pack: &Path, json: bool, stdout: &mut dyn Write) -> Result<()> {
    let listing = Listing::open(pack)?;
    if json {
        Ok(writeln!(stdout, "{}", serde_json::to_string_pretty(&listing)?)?)
    } else {
        Ok(write_lines(stdout, listing)?)
    }
}

fn extract(
    pack: &Path,
    folder: &Path,
    options: &ExtractOptions,
    stdout: &mut dyn Write,
) -> Result<()> {
    let extraction = lysa_skap_build::extract_with(pack, folder, options)?;
    tell("error", &extraction.failures);
    let (written, failed) = (extraction.files, extraction.failures.len());
    let total = written + failed;
    write_line(stdout, format_args!("Extracted {written} of {total} to {}", folder.display()))?;
    ensure!(failed == 0, "{}: not every asset could be extracted", pack.display());
    Ok(())
}
