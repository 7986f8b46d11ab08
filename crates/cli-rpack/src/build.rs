//! `rpack build`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use lysa_cli_support::{ByteSize, Overwrite, byte_bar, counted, tell, write_line, wrong_usage};
use lysa_pack::{Format, PackBuilder, Report};
use lysa_vfs::DirSource;
use serde_json::json;

use crate::choice::Choice;
use crate::output;
use crate::progress::shown_on;

/// Pack the files under a folder
///
/// Dot files, version control, editor backups, file manager clutter, caches and earlier outputs are
/// left out, and counted.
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
    #[command(flatten)]
    choice: Choice,
    /// Write a framed .rpack: compressed, with equal data stored once, and fit for small updates
    #[arg(long, group = "kind")]
    compress: bool,
    /// Write the .rpack of later Lysa releases, with a Zstandard frame for each file that shrinks
    #[arg(long, group = "kind")]
    lysa_zstd: bool,
    /// Compress nothing in a zip
    #[arg(long, group = "kind")]
    store: bool,
    /// Pack Git LFS pointers instead of refusing them
    #[arg(long)]
    allow_lfs_pointers: bool,
    /// Fail on any warning
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Name each file and folder that is left out
    #[arg(short, long)]
    verbose: bool,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let format = format(arguments)?;
    let dir = DirSource::new(&arguments.dir)?.follow_links(arguments.choice.follow_links);
    let mut builder = PackBuilder::new();
    builder
        .add_dir_with(&dir, &arguments.choice.filter())?
        .format(format)
        .force(arguments.overwrite.force)
        .allow_lfs_pointers(arguments.allow_lfs_pointers)
        .strict(arguments.strict);

    let bar = byte_bar();
    let report = builder.write_with_progress(&arguments.output, shown_on(&bar))?;
    drop(bar);
    tell("warning", &report.warnings);
    print(arguments, &report, stdout)
}

fn format(arguments: &Arguments) -> Result<Format> {
    let Arguments { compress, lysa_zstd, store, .. } = *arguments;
    Ok(match Format::for_path(&arguments.output)? {
        Format::Zip if compress || lysa_zstd => wrong_usage(
            "--compress and --lysa-zstd write an .rpack; a name that ends in .zip is deflated without them",
        ),
        Format::Zip if store => Format::StoredZip,
        _ if compress => Format::Framed,
        _ if lysa_zstd => Format::LysaZstd,
        format => format,
    })
}

fn print(arguments: &Arguments, report: &Report, stdout: &mut dyn Write) -> Result<()> {
    let content_len: u64 = report.files.iter().map(|file| file.len).sum();
    if arguments.json {
        let warnings: Vec<String> = report.warnings.iter().map(ToString::to_string).collect();
        let left_out = report.left_out.items();
        let left_out =
            left_out.map(|item| json!({ "path": item.path, "reason": item.reason.to_string() }));
        let summary = json!({
            "output": arguments.output.to_string_lossy(),
            "files": report.files.len(),
            "content_bytes": content_len,
            "pack_bytes": report.len,
            "left_out": Vec::from_iter(left_out),
            "warnings": warnings,
        });
        return output::json(stdout, &summary);
    }
    for item in report.left_out.items().filter(|_| arguments.verbose) {
        write_line(stdout, format_args!("left out {}: {}", item.path, item.reason))?;
    }
    let (pack, files) = (arguments.output.display(), counted(report.files.len(), "file"));
    let (content, packed) = (ByteSize(content_len), ByteSize(report.len));
    let mut summary = format!("{pack}: {files}, {content} packed into {packed}");
    if !report.left_out.is_empty() {
        summary += &format!("; {}", report.left_out);
    }
    Ok(write_line(stdout, summary)?)
}
