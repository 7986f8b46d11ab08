//! `rpack extract`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use lysa_pack::{Archive, ByteSize, ExtractOptions};

use crate::output::{self, counted};

/// Write the files of a pack into a folder
///
/// Files of the same name are replaced. Nothing is ever written outside the folder: an entry that
/// is damaged or has an unsafe name is reported, and the rest are still written.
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
}

pub fn run(arguments: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let mut options = ExtractOptions::default();
    options.max_len = arguments.max_gib.map(|gib| u64::from(gib) << 30);
    let extraction = Archive::open(&arguments.pack)?.extract(&arguments.output, &options)?;
    output::tell("warning", &extraction.warnings);
    output::tell("error", &extraction.failures);

    let (folder, files) = (arguments.output.display(), counted(extraction.files, "file"));
    writeln!(stdout, "{folder}: {files}, {}", ByteSize(extraction.len))?;
    let (pack, failures) = (arguments.pack.display(), extraction.failures.len());
    ensure!(failures == 0, "{pack}: {} could not be extracted", counted(failures, "file"));
    Ok(())
}
