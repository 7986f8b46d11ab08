//! Runs the workspace's programs, optimised, whatever profile `xtask` itself was built in.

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
    let status = cargo()
        .envs((program == "bench-astc").then_some(("CXXFLAGS", flags)))
        .args(["run", "--release", "--bin", program, "--manifest-path"])
        .arg(workspace_root().join(folder).join("Cargo.toml"))
        .arg("--")
        .args(arguments)
        .status()
        .context("cannot start cargo")?;
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1).into())
}
