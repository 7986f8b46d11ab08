//! `cargo xtask fixtures`: the work is done by the package `contract`, so that `xtask` stays light.

use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::cargo::{cargo, workspace_root};

/// Regenerates the format contract: golden and invalid files, snapshots and the C header
#[derive(clap::Args)]
pub struct Arguments {
    /// Write nothing, and fail if anything would change
    #[arg(long)]
    check: bool,
}

pub fn run(&Arguments { check }: &Arguments) -> Result<ExitCode> {
    let mut generate = cargo();
    generate
        .args(["run", "--quiet", "--package", "contract", "--"])
        .args(check.then_some("--check"));
    let mut test = cargo();
    test.args(["test", "--quiet", "--package", "contract"]);
    test.env("INSTA_UPDATE", if check { "no" } else { "always" });

    for mut step in [generate, test] {
        if !step.current_dir(workspace_root()).status().context("cannot start cargo")?.success() {
            return Ok(ExitCode::FAILURE);
        }
    }
    Ok(ExitCode::SUCCESS)
}
