//! `rpack_builder`: stands in for Lysa's own builder, with its flags, messages, exit codes and bytes.

use std::ffi::OsString;
use std::io;
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Result, bail, ensure};
use clap::{ArgAction, CommandFactory, Parser};
use lysa_cli_support::{ByteSize, printable, tell, write_lines};
use lysa_pack::{Format, PackBuilder, Report, list};
use lysa_vfs::{AssetPath, DirSource, Source};

const ABOUT_THE_LIST: &str = "\
The list has one path a line. Empty lines and lines that start with # are skipped. It may be UTF-8
or UTF-16, with CRLF and backslashes. `rpack gen-list` writes one.

`rpack build DIR -o OUT` needs no list, and adds checksums.";

/// Builds a Lysa resources pack (.rpack) from a list of files
#[derive(Parser)]
#[command(name = "rpack_builder", version, args_override_self = true, after_help = ABOUT_THE_LIST)]
#[command(override_usage = "rpack_builder -o <FILE> -l <FILE> [-b <DIR>] [-v]")]
struct Arguments {
    /// The .rpack to write (required)
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The list of files to pack, relative to the base (required)
    #[arg(short, long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// The folder that the listed paths are relative to
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    base: PathBuf,
    /// Print each resource and the totals
    #[arg(short, long, value_name = "BOOL", action = ArgAction::Set, default_value_t = false)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_default_value = true, hide_possible_values = true)]
    verbose: bool,
    /// Pack the targets of symbolic links that lead out of the base
    #[arg(long)]
    follow_links: bool,
    /// Replace an existing file even if it is no pack. An input is never replaced
    #[arg(long)]
    force: bool,
    /// Lysa's builder ignores these.
    #[arg(hide = true)]
    _stray: Vec<OsString>,
}

fn main() -> ExitCode {
    let help = Arguments::command().render_help();
    let arguments = match Arguments::try_parse() {
        _ if env::args_os().len() <= 1 => return succeed(&help.to_string()),
        Ok(arguments) => arguments,
        Err(error) if !error.use_stderr() => return succeed(&error.to_string()),
        Err(error) => {
            return fail(&format!(
                "Argument error: {}",
                error.to_string().trim_start_matches("error: ")
            ));
        }
    };
    let (Some(output), Some(list)) = (&arguments.output, &arguments.list) else {
        let missing = [("--output", &arguments.output), ("--list", &arguments.list)];
        let missing = missing.iter().filter(|(_, value)| value.is_none());
        let errors: String =
            missing.map(|(flag, _)| format!("Error: {flag} is required\n")).collect();
        return fail(&format!("{errors}\n{help}"));
    };
    match build(output, list, &arguments) {
        Ok(report) if arguments.verbose => {
            succeed(&describe(&report, output, list, &arguments.base))
        }
        Ok(_) => ExitCode::SUCCESS,
        Err(error) => fail(&format!("Fatal: {error:#}\n")),
    }
}

fn build(output: &Path, list: &Path, arguments: &Arguments) -> Result<Report> {
    let base = &arguments.base;
    let lines = list::read(list)?;
    ensure!(!lines.is_empty(), "{}: the file list is empty", list.display());
    let is_the_list = |output| fs::canonicalize(list).is_ok_and(|list| list == output);
    ensure!(
        !fs::canonicalize(output).is_ok_and(is_the_list),
        "{}: the output would overwrite the list",
        list.display()
    );
    ensure!(
        base.as_os_str().is_empty() || base.is_dir(),
        "{}: the base directory does not exist",
        base.display()
    );

    if !arguments.follow_links {
        refuse_links_out(base, list, &lines)?;
    }

    if cfg!(any(windows, target_vendor = "apple")) {
        refuse_other_spellings(base, list, &lines)?;
    }

    let mut builder = PackBuilder::new();
    for line in lines {
        let disk_path = base.join(&line.path);
        builder.add_file(line.path, disk_path);
    }
    let report = builder.format(Format::ReferenceRpack).force(arguments.force).write(output)?;
    tell("Warning", &report.warnings);
    Ok(report)
}

/// Windows and macOS find a file under names that a game, asking for its true one, would miss.
fn refuse_other_spellings(base: &Path, list: &Path, lines: &[list::Line]) -> Result<()> {
    let folder = DirSource::optional(Path::new(".").join(base)).follow_links(true);
    for line in lines.iter().filter(|line| base.join(&line.path).is_file()) {
        let Ok(path) = AssetPath::clean(&line.path) else { continue };
        ensure!(
            folder.stat(&path)?.is_some(),
            "{}, line {}: {:?} is not the file's exact name; letter case and spaces count",
            list.display(),
            line.number,
            line.path
        );
    }
    Ok(())
}

/// A line such as `../shared/logo.png` says where it leads, and a link does not.
fn refuse_links_out(base: &Path, list: &Path, lines: &[list::Line]) -> Result<()> {
    let base = fs::canonicalize(Path::new(".").join(base))?;
    for line in lines.iter().filter(|line| AssetPath::clean(&line.path).is_ok()) {
        if let Ok(target) = fs::canonicalize(base.join(&line.path))
            && !target.starts_with(&base)
        {
            let (list, target) = (list.display(), dunce::simplified(&target).display());
            bail!(
                "{list}, line {}: a symbolic link takes {} out of the base directory, to {target}; \
                 --follow-links packs it",
                line.number,
                line.path
            );
        }
    }
    Ok(())
}

fn describe(report: &Report, output: &Path, list: &Path, base: &Path) -> String {
    let (count, len) = (report.files.len(), report.len);
    let base = path::absolute(base).unwrap_or_else(|_| base.into());
    let resources = report
        .files
        .iter()
        .map(|file| format!("  + {}  ({} bytes)\n", printable(&file.path), file.len));
    let resources: String = resources.collect();
    format!(
        "Base directory : {base:?}\n\
         File list      : {list:?}\n\
         Output         : {output:?}\n\
         \n\
         Adding {count} resource(s):\n\
         {resources}\
         Pack written: {}\n  \
           Resources : {count}\n  \
           Total size: {:.2}  ({len} bytes)\n",
        output.display(),
        ByteSize(len),
    )
}

/// A closed stdout is no reason to call a pack that was written a failure.
fn succeed(message: &str) -> ExitCode {
    _ = write_lines(&mut io::stdout(), message);
    ExitCode::SUCCESS
}

fn fail(message: &str) -> ExitCode {
    _ = write_lines(&mut io::stderr(), message);
    ExitCode::FAILURE
}
