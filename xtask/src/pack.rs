//! `cargo xtask pack`: `rpack cook` with a cache, built no further than the job needs.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::cargo::{cargo_run, exit_code, workspace_root};

/// Checks, converts and packs a game's assets
#[derive(clap::Args)]
pub struct Arguments {
    /// The asset folder [default: the demo game, fixtures/demo]
    dir: Option<PathBuf>,
    /// The folder to write [default: target/pack]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write a file for each pack of the manifest, instead of one game.rpack
    #[arg(long)]
    lazy: bool,
    /// Who will load the result: lysa, desktop or mobile [default: lysa]
    #[arg(long)]
    target: Option<OsString>,
    /// More arguments for `rpack cook`, such as `-- --report sizes.html`
    #[arg(last = true)]
    more: Vec<OsString>,
}

pub fn run(Arguments { dir, output, lazy, target, more }: Arguments) -> Result<ExitCode> {
    let in_workspace = |path| workspace_root().join(path);
    let profile = profile(dir.is_none());
    let dir = dir.unwrap_or_else(|| in_workspace("fixtures/demo"));
    let output = output.unwrap_or_else(|| in_workspace("target/pack"));
    let mut arguments: Vec<OsString> = vec!["cook".into(), dir.into(), "-o".into(), output.into()];
    if !more.iter().any(|argument| argument.as_encoded_bytes().starts_with(b"--cache")) {
        arguments.extend(["--cache".into(), in_workspace("target/cook-cache").into()]);
    }
    arguments.extend(target.into_iter().flat_map(|target| ["--target".into(), target]));
    arguments.extend(lazy.then(|| "--lazy".into()).into_iter().chain(more));
    // The program runs where it is built, so it needs no other CPU's encoders.
    let simd = env::var_os("LYSA_SIMD").unwrap_or_else(|| "native".into());
    exit_code(
        cargo_run(profile, "crates/cli-rpack", "rpack").env("LYSA_SIMD", simd).args(arguments),
    )
}

/// The demo is too small to repay an optimised build.
fn profile(is_demo: bool) -> &'static str {
    if is_demo { "unoptimised" } else { "cook" }
}

#[test]
fn the_workspace_has_both_profiles() {
    let manifest = include_str!("../../Cargo.toml");
    for name in [true, false].map(profile) {
        assert!(manifest.lines().any(|line| line == format!("[profile.{name}]")), "{name}");
    }
}
