//! Comparing what a program writes on another system with what it writes on this one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::ci::support::{program, quietly};

/// Runs this machine's build of `name`, and then `foreign`, with each line of arguments. Both write
/// to `out` in the current folder, and must leave the same files there.
pub fn check<'a>(
    sh: &'a Shell,
    name: &str,
    foreign: impl Fn() -> Cmd<'a>,
    lines: impl IntoIterator<Item = String>,
) -> Result<()> {
    let (native, mut differences, mut count) = (program(name), Vec::new(), 0);
    for line in lines {
        let written_by = |command: Cmd<'_>| {
            sh.remove_path("out")?;
            quietly(command.args(line.split(' ')))?;
            files_under(sh, "out".as_ref())
        };
        let (ours, theirs) = (written_by(cmd!(sh, "{native}"))?, written_by(foreign())?);
        ensure!(!ours.is_empty(), "{name} {line} wrote nothing");
        count += ours.len();
        if ours != theirs {
            differences.push(format!("{name} {line}"));
        }
    }
    ensure!(differences.is_empty(), "other bytes than here, from:\n{}", differences.join("\n"));
    eprintln!("{name} wrote the same {count} files there as here");
    Ok(())
}

fn files_under(sh: &Shell, folder: &Path) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let mut files = BTreeMap::new();
    for path in sh.read_dir(folder)? {
        match path.is_dir() {
            true => files.extend(files_under(sh, &path)?),
            false => _ = files.insert(path.clone(), sh.read_binary_file(path)?),
        }
    }
    Ok(files)
}
