//! `cargo xtask bench`: each benchmark is a package `bench/NAME` with a program `bench-NAME`.

use std::ffi::OsString;
use std::fs;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use crate::cargo::{run_optimised, workspace_root};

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
        let status = run_optimised(&format!("bench/{name}"), &format!("bench-{name}"), arguments)?;
        if status != ExitCode::SUCCESS {
            outcome = status;
        }
    }
    Ok(outcome)
}

fn benchmark_names() -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(workspace_root().join("bench"))? {
        let entry = entry?;
        if entry.path().join("src/main.rs").is_file() {
            names.push(entry.file_name().to_string_lossy().into_owned());
        }
    }
    names.sort();
    Ok(names)
}
