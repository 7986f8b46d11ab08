//! `rpack diff`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use lysa_cli_support::{ByteSize, Overwrite, byte_bar, write_line};
use lysa_pack::patch::{self, Options};

/// Write a patch that turns one version of a pack into another
///
/// It holds only what the new pack has and the old one lacks, and `rpack apply` makes the new pack
/// from it byte for byte. Any two packs will do, but a changed file of a zip or of a --lysa-zstd
/// pack goes in nearly whole.
#[derive(clap::Args)]
pub struct Arguments {
    /// The pack that players have
    old: PathBuf,
    /// The pack that they should get
    new: PathBuf,
    /// The patch to write
    #[arg(short, long, value_name = "PATCH")]
    output: PathBuf,
    /// Hold the changed frames of a --compress pack whole: a larger patch, which any version of
    /// rpack applies without compressing
    #[arg(long)]
    whole_frames: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn run(arguments: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let Arguments { old, new, output, whole_frames, overwrite } = arguments;
    let (mut options, bar) = (Options::default(), byte_bar());
    options.force = overwrite.force;
    options.whole_frames = *whole_frames;
    let summary = patch::diff(old, new, output, &options, crate::progress::shown_on(&bar))?;
    drop(bar);
    let (patch, pack) = (ByteSize(summary.patch_len), ByteSize(summary.new_len));
    Ok(write_line(stdout, format_args!("{}: {patch}, for a pack of {pack}", output.display()))?)
}
