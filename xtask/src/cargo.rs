//! Runs the workspace's programs, whatever profile `xtask` itself was built in.

use std::env;
use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

pub fn workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}

pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Builds and runs `program` of the package in `folder`, and passes its exit status on.
pub fn run_optimised(
    folder: &str,
    program: &str,
    arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
) -> Result<ExitCode> {
    // Left alone, astcenc is built with its assertions and without fused multiply-add, and so is slower.
    let flags = if cfg!(target_arch = "x86_64") { "-DNDEBUG -mfma" } else { "-DNDEBUG" };
    let mut run = cargo_run("release", folder, program);
    exit_code(run.envs((program == "bench-astc").then_some(("CXXFLAGS", flags))).args(arguments))
}

/// The command that builds and runs `program`. Further arguments go to the program.
pub fn cargo_run(profile: &str, folder: &str, program: &str) -> Command {
    let mut run = cargo();
    run.args(["run", "--profile", profile, "--bin", program, "--manifest-path"]);
    run.arg(workspace_root().join(folder).join("Cargo.toml")).arg("--");
    run
}

pub fn exit_code(cargo: &mut Command) -> Result<ExitCode> {
    let status = cargo.status().context("cannot start cargo")?;
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1).into())
}
