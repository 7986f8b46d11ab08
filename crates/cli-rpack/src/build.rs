//! `rpack build`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use lysa_cook::Pattern;
use lysa_pack::{ByteSize, Format, PackBuilder, Report};
use lysa_vfs::DirSource;
use serde_json::json;

use crate::output::{self, counted};

/// Pack every file under a folder
///
/// An .rpack is sorted and aligned, stores equal files once and has checksums. A zip deflates what
/// is not compressed already. The same files always give the same bytes, and a failure leaves the
/// previous pack whole.
#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to pack
    dir: PathBuf,
    /// The pack to write: a zip if its name ends in .zip, otherwise an .rpack
    #[arg(short, long, value_name = "PACK")]
    output: PathBuf,
    /// Leave out the files that match, such as '**/*.blend' or '.git/**'; can be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<Pattern>,
    /// Compress nothing in a zip
    #[arg(long)]
    store: bool,
    /// Follow symbolic links that lead out of the folder
    #[arg(long)]
    follow_links: bool,
    /// Pack Git LFS pointers instead of refusing them
    #[arg(long)]
    allow_lfs_pointers: bool,
    /// Fail on any warning
    #[arg(long)]
    strict: bool,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let mut builder = PackBuilder::new();
    builder
        .add_dir(&DirSource::new(&arguments.dir)?.follow_links(arguments.follow_links))?
        .retain(|name| !arguments.exclude.iter().any(|pattern| pattern.matches(name)))
        .allow_lfs_pointers(arguments.allow_lfs_pointers)
        .strict(arguments.strict);
    if arguments.store && Format::for_path(&arguments.output)? == Format::Zip {
        builder.format(Format::StoredZip);
    }

    let bar = output::byte_bar();
    let report = builder.write_with_progress(&arguments.output, |progress| {
        bar.set_length(progress.total);
        bar.set_position(progress.done);
    })?;
    drop(bar);
    output::tell("warning", &report.warnings);
    print(arguments, &report, stdout)
}

fn print(arguments: &Arguments, report: &Report, stdout: &mut dyn Write) -> Result<()> {
    let content_len: u64 = report.files.iter().map(|file| file.len).sum();
    if arguments.json {
        let warnings: Vec<String> = report.warnings.iter().map(ToString::to_string).collect();
        let summary = json!({
            "output": arguments.output.to_string_lossy(),
            "files": report.files.len(),
            "content_bytes": content_len,
            "pack_bytes": report.len,
            "warnings": warnings,
        });
        return output::json(stdout, &summary);
    }
    let (pack, files) = (arguments.output.display(), counted(report.files.len(), "file"));
    Ok(writeln!(
        stdout,
        "{pack}: {files}, {} packed into {}",
        ByteSize(content_len),
        ByteSize(report.len)
    )?)
}
