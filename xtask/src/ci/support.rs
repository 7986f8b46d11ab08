//! What several steps need.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::cargo::workspace_root;

/// The workspace's profile of this name, for a build outside it that is to reuse its dependencies.
pub const UNOPTIMISED_PROFILE: &str =
    "[profile.unoptimised]\ninherits = 'release'\nopt-level = 0\n";

/// A program that `cargo test` has built.
pub fn program(name: &str) -> PathBuf {
    workspace_root().join("target/debug").join(name)
}

/// Other people's models and referees, which may lie beside the checkout. Steps that need them are skipped without.
pub fn shared(path: &str) -> Option<PathBuf> {
    let path = workspace_root().join("../shared").join(path);
    if !path.exists() {
        eprintln!("skipped: there is no {}", path.display());
    }
    path.exists().then_some(path)
}

pub fn tracked(sh: &Shell, pattern: &str) -> Result<Vec<String>> {
    let names = cmd!(sh, "git ls-files -z {pattern}").read()?;
    Ok(names.split_terminator('\0').map(String::from).collect())
}

/// Runs a command, and shows what it printed only if it fails.
pub fn quietly(command: Cmd<'_>) -> Result<String> {
    let (succeeded, said) = outcome(command)?;
    ensure!(succeeded, "{said}");
    Ok(said)
}

/// Proves that a check can fail, and for the right reason.
pub fn must_fail(command: Cmd<'_>, expected: &str) -> Result<()> {
    let (succeeded, said) = outcome(command)?;
    ensure!(!succeeded && said.contains(expected), "{said}\nshould fail with {expected:?}");
    Ok(())
}

fn outcome(command: Cmd<'_>) -> Result<(bool, String)> {
    let line = command.to_string();
    let output = command.ignore_status().output()?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    Ok((output.status.success(), format!("$ {line}\n{said}")))
}

/// The sorted names of the packages that `cargo tree` shows with these arguments.
pub fn packages(sh: &Shell, arguments: &[&str]) -> Result<Vec<String>> {
    let tree =
        cmd!(sh, "cargo tree --quiet --edges normal,build --prefix none {arguments...}").read()?;
    let mut names: Vec<String> =
        tree.lines().flat_map(|line| line.split(' ').next()).map(Into::into).collect();
    names.sort();
    names.dedup();
    Ok(names)
}

/// The workspace's packages, as `cargo metadata` describes them.
pub fn members(sh: &Shell) -> Result<Vec<serde_json::Value>> {
    let metadata = cmd!(sh, "cargo metadata --no-deps --format-version 1").read()?;
    let mut metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    Ok(serde_json::from_value(metadata["packages"].take())?)
}
