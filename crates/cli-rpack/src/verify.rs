//! `rpack verify`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use lysa_cli_support::{counted, printable, tell};
use serde::Serialize;

use crate::open::open_pack;
use crate::output;

/// Check a pack against its checksums, and name each damaged file
///
/// Packs from rpack_builder have no checksums, so only their directory can be checked.
#[derive(clap::Args)]
pub struct Arguments {
    /// An .rpack or a zip
    pack: PathBuf,
    /// Fail if the pack has no checksums
    #[arg(long)]
    strict: bool,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Outcome {
    ok: bool,
    files: usize,
    checksums: bool,
    faults: Vec<String>,
}

pub fn run(arguments: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let pack = printable(&arguments.pack.to_string_lossy());
    let outcome = match verify(arguments) {
        Err(error) if arguments.json => {
            Outcome { faults: vec![error.to_string()], ..Outcome::default() }
        }
        outcome => outcome?,
    };
    let files = counted(outcome.files, "file");
    if arguments.json {
        output::json(stdout, &outcome)?;
    } else if !outcome.ok {
        tell("error", &outcome.faults);
    } else if outcome.checksums {
        writeln!(stdout, "{pack}: ok, {files}, all checksums match")?;
    } else {
        writeln!(
            stdout,
            "{pack}: the directory of {files} is sound, but the pack has no checksums, \
             so its data was not checked; `rpack build` writes them"
        )?;
    }
    ensure!(outcome.ok, "{pack}: {}", counted(outcome.faults.len(), "fault"));
    Ok(())
}

fn verify(arguments: &Arguments) -> lysa_pack::Result<Outcome> {
    let archive = open_pack(&arguments.pack)?;
    let verification = archive.verify()?;
    let (mut faults, checksums) = (verification.faults, verification.has_checksums);
    if arguments.strict && !checksums {
        faults.push("the pack has no checksums; `rpack build` writes them".into());
    }
    Ok(Outcome { ok: faults.is_empty(), files: archive.entries().len(), checksums, faults })
}
