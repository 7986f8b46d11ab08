//! `skap build`: its options, progress bar and summary.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use lysa_cli_support::{ByteSize, count_bar, printable, write_line, write_lines, write_table};
use lysa_skap_build::{BuildVersion, Fault, Input, Options, Report};
use serde_json::{Value, json};

use crate::arguments::Build;

pub fn run(arguments: Build, stdout: &mut dyn Write) -> Result<()> {
    let folder = arguments.folder.unwrap_or_else(|| ".".into());
    let input = match arguments.list {
        Some(list) => Input::list(folder, list),
        None => Input::folder(folder),
    };
    let mut options = Options::new(arguments.build_version.map_or_else(BuildVersion::current, Ok)?);
    options.prefix = arguments.prefix.unwrap_or_default();
    (options.filter.exclude, options.filter.include) = (arguments.exclude, arguments.include);
    options.music = arguments.music;
    options.padding_cap = if arguments.no_padding { 0 } else { arguments.padding_cap as usize };
    options.models.quality = arguments.quality;
    options.threads = arguments.threads.into();
    options.follow_links = arguments.follow_links;
    options.strict = arguments.strict;
    options.force = arguments.overwrite.force;

    let bar = count_bar();
    let outcome = lysa_skap_build::build(&input, &arguments.output, &options, |progress| {
        bar.set_length(progress.total as u64);
        bar.set_position(progress.done as u64);
        bar.set_message(printable(progress.current));
    });
    bar.finish_and_clear();

    let report = outcome.inspect_err(|error| print_faults(error.faults()))?;
    print_faults(&report.warnings);
    if arguments.json {
        Ok(writeln!(stdout, "{:#}", to_json(&report))?)
    } else {
        Ok(write_summary(stdout, &report, &arguments.output)?)
    }
}

fn print_faults(faults: &[Fault]) {
    for fault in faults {
        _ = write_lines(&mut io::stderr(), fault);
    }
}

fn write_summary(stdout: &mut dyn Write, report: &Report, output: &Path) -> io::Result<()> {
    let row = |label: &str, files: usize, source: u64, packed: u64| {
        [
            label.into(),
            files.to_string(),
            ByteSize(source).to_string(),
            ByteSize(packed).to_string(),
        ]
    };
    let (mut rows, mut files, mut source, mut packed) = (Vec::new(), 0, 0, 0);
    for total in &report.kinds {
        rows.push(row(total.kind.as_str(), total.files, total.source_bytes, total.packed_bytes));
        (files, source, packed) =
            (files + total.files, source + total.source_bytes, packed + total.packed_bytes);
    }
    rows.push(row("total", files, source, packed));
    write_table(stdout, ["kind", ">files", ">source", ">packed"], rows)?;
    if !report.left_out.is_empty() {
        write_line(stdout, &report.left_out)?;
    }
    let (size, index) = (ByteSize(report.file_bytes), ByteSize(report.file_bytes - packed));
    let (output, version) = (output.display(), report.build_version);
    write_line(
        stdout,
        format_args!(
            "Wrote {output}: {size}, of which {index} is the index; build version {version}"
        ),
    )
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
    let left_out = report.left_out.items();
    let left_out =
        left_out.map(|item| json!({ "path": item.path, "reason": item.reason.to_string() }));
    json!({
        "build_version": report.build_version.get(),
        "file_bytes": report.file_bytes,
        "kinds": kinds.collect::<Vec<_>>(),
        "left_out": left_out.collect::<Vec<_>>(),
        "warnings": report.warnings,
    })
}
