//! `rpack extract`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use lysa_cli_support::{ByteSize, counted, tell, write_line};
use lysa_pack::ExtractOptions;

use crate::open::open_pack;

/// Write the files of a pack into a folder
///
/// If a file of the same name has other content, nothing is written. Nothing is ever written outside
/// the folder: an entry that is damaged or has an unsafe name is reported, and the rest are written.
#[derive(clap::Args)]
pub struct Arguments {
    /// An .rpack or a zip
    pack: PathBuf,
    /// The folder, which is created if need be
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The most to write, in GiB [default: 16, or 100 times the pack if that is more]
    #[arg(long, value_name = "N")]
    max_gib: Option<u32>,
    /// Replace files that have other content
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let mut options = ExtractOptions::default();
    options.max_len = arguments.max_gib.map(|gib| u64::from(gib) << 30);
    options.force = arguments.force;
    let extraction = open_pack(&arguments.pack)?.extract(&arguments.output, &options)?;
    tell("warning", &extraction.warnings);
    tell("error", &extraction.failures);

    let (folder, files) = (arguments.output.display(), counted(extraction.files, "file"));
    write_line(stdout, format_args!("{folder}: {files}, {}", ByteSize(extraction.len)))?;
    let (pack, failures) = (arguments.pack.display(), extraction.failures.len());
    ensure!(failures == 0, "{pack}: {} could not be extracted", counted(failures, "file"));
    Ok(())
}
