//! `cargo xtask bench`: each benchmark is a package `bench/NAME` with a program `bench-NAME`, but
//! for `bevy`, which shares the plug-in's build of the engine.

use std::ffi::OsString;
use std::process::ExitCode;
use std::{env, fs, path};

use anyhow::{Context, Result, ensure};

use crate::cargo::{cargo, run_optimised, workspace_root};

/// Measures a part of the toolchain beside its peers or a floor
#[derive(clap::Args)]
pub struct Arguments {
    /// The benchmark to run [default: all of them]
    name: Option<String>,
    /// Its own arguments, such as a folder of textures or a model
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

pub fn run(Arguments { name, arguments }: &Arguments) -> Result<ExitCode> {
    let mut names = benchmark_names().context("cannot list the folder bench")?;
    if let Some(name) = name {
        ensure!(names.contains(name), "no benchmark is named {name}; try {}", names.join(", "));
        names = vec![name.clone()];
    }
    let mut outcome = ExitCode::SUCCESS;
    for name in names {
        let status = match name.as_str() {
            "bevy" => bevy(arguments)?,
            _ => run_optimised(&format!("bench/{name}"), &format!("bench-{name}"), arguments)?,
        };
        if status != ExitCode::SUCCESS {
            outcome = status;
        }
    }
    Ok(outcome)
}

/// It cooks with an optimised `rpack`, unless the variable `RPACK` names another.
fn bevy(models: &[OsString]) -> Result<ExitCode> {
    let mut bench = cargo();
    bench.args(["bench", "--bench", "load", "--"]);
    bench.args(models.iter().map(path::absolute).collect::<Result<Vec<_>, _>>()?);
    if env::var_os("RPACK").is_none() {
        let mut build = cargo();
        build.args([
            "build",
            "--release",
            "-p",
            "lysa-rpack-cli",
            "--bin",
            "rpack",
            "--target-dir",
            "target",
        ]);
        ensure!(build.current_dir(workspace_root()).status()?.success(), "cannot build rpack");
        bench.env("RPACK", workspace_root().join("target/release/rpack"));
    }
    let status = bench.current_dir(workspace_root().join("integrations/bevy")).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn benchmark_names() -> Result<Vec<String>> {
    let mut names = vec!["bevy".to_owned()];
    for entry in fs::read_dir(workspace_root().join("bench"))? {
        let entry = entry?;
        if entry.path().join("src/main.rs").is_file() {
            names.push(entry.file_name().to_string_lossy().into_owned());
        }
    }
    names.sort();
    Ok(names)
}
