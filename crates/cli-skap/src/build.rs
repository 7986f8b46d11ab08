//! `skap build`: its options, progress bar and summary.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use lysa_cook::skap::{self, BuildVersion, Input, Options, Report};
use lysa_pack::ByteSize;
use serde_json::{Value, json};

use crate::arguments::Build;
use crate::{print, print_faults};

pub fn run(arguments: Build) -> Result<()> {
    let folder = arguments.folder.unwrap_or_else(|| ".".into());
    let input = match arguments.list {
        Some(list) => Input::list(folder, list),
        None => Input::folder(folder),
    };
    let mut options = Options::new(arguments.build_version.map_or_else(BuildVersion::current, Ok)?);
    options.prefix = arguments.prefix.unwrap_or_default();
    options.music = arguments.music;
    options.padding_cap = if arguments.no_padding { 0 } else { arguments.padding_cap as usize };
    options.models.quality = arguments.quality;
    options.threads = arguments.threads.into();
    options.follow_links = arguments.follow_links;
    options.strict = arguments.strict;

    let bar = ProgressBar::no_length()
        .with_style(ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")?);
    let outcome = skap::build(&input, &arguments.output, &options, |progress| {
        bar.set_length(progress.total as u64);
        bar.set_position(progress.done as u64);
        bar.set_message(progress.current.escape_debug().to_string());
    });
    bar.finish_and_clear();

    let report = outcome.inspect_err(|error| print_faults(error.faults()))?;
    print_faults(&report.warnings);
    if arguments.json {
        print(format_args!("{:#}\n", to_json(&report)))
    } else {
        print(table(&report, &arguments.output)?)
    }
}

fn table(report: &Report, output: &Path) -> Result<String> {
    let mut text = format!("{:<6}  {:>6}  {:>11}  {:>11}\n", "kind", "files", "source", "packed");
    let mut row = |label: &str, files: usize, source: u64, packed: u64| {
        writeln!(text, "{label:<6}  {files:>6}  {:>11}  {:>11}", ByteSize(source), ByteSize(packed))
    };
    let (mut files, mut source, mut packed) = (0, 0, 0);
    for total in &report.kinds {
        row(total.kind.as_str(), total.files, total.source_bytes, total.packed_bytes)?;
        (files, source, packed) =
            (files + total.files, source + total.source_bytes, packed + total.packed_bytes);
    }
    row("total", files, source, packed)?;
    let (size, index) = (ByteSize(report.file_bytes), ByteSize(report.file_bytes - packed));
    writeln!(
        text,
        "Wrote {}: {size}, of which {index} is the index; build version {}",
        output.display(),
        report.build_version
    )?;
    Ok(text)
}

fn to_json(report: &Report) -> Value {
    let kinds = report.kinds.iter().map(|total| {
        json!({
            "kind": total.kind.as_str(),
            "files": total.files,
            "source_bytes": total.source_bytes,
            "packed_bytes": total.packed_bytes,
        })
    });
    json!({
        "build_version": report.build_version.get(),
        "file_bytes": report.file_bytes,
        "kinds": kinds.collect::<Vec<_>>(),
        "warnings": report.warnings,
    })
}
