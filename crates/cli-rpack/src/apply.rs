//! `rpack apply`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use lysa_cli_support::{ByteSize, byte_bar, write_line};
use lysa_pack::patch::{self, Options};

/// Make the new version of a pack from the old one and a patch
///
/// The patch, the old pack and the result are all checked before anything is replaced. A damaged
/// patch, a patch for another version, a full disk or a kill leaves every file as it was.
#[derive(clap::Args)]
pub struct Arguments {
    /// The pack that the patch was made for
    old: PathBuf,
    /// What `rpack diff` wrote
    patch: PathBuf,
    /// The pack to write, which may be the old one
    #[arg(short, long, value_name = "PACK")]
    output: PathBuf,
    /// Replace an existing file even if it is not a pack. The patch is never replaced
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let Arguments { old, patch, output, force } = arguments;
    let (mut options, bar) = (Options::default(), byte_bar());
    options.force = *force;
    let summary = patch::apply(old, patch, output, &options, crate::progress::shown_on(&bar))?;
    drop(bar);
    let (pack, patch) = (ByteSize(summary.new_len), ByteSize(summary.patch_len));
    Ok(write_line(stdout, format_args!("{}: {pack}, from a patch of {patch}", output.display()))?)
}
