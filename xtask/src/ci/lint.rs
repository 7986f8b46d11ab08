//! Formatters, linters and type checkers. JavaScript and C have theirs in the steps that run them.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::support::tracked;

pub fn format(sh: &Shell) -> Result<()> {
    // Windows limits the length of a command line.
    for files in tracked(sh, "*.rs")?.chunks(300) {
        cmd!(sh, "rustfmt --check --edition 2024 {files...}").quiet().run()?;
    }
    Ok(())
}

pub fn clippy(sh: &Shell) -> Result<()> {
    Ok(cmd!(sh, "cargo clippy --locked --workspace --all-targets -- -D warnings").run()?)
}

/// With all features, some of which need a C compiler.
pub fn docs(sh: &Shell) -> Result<()> {
    let all = ["--locked", "--workspace", "--all-features"];
    cmd!(sh, "cargo clippy {all...} --all-targets -- -D warnings").run()?;
    cmd!(sh, "cargo check {all...}").run()?;
    Ok(cmd!(sh, "cargo doc {all...} --lib --no-deps").env("RUSTDOCFLAGS", "-D warnings").run()?)
}

pub fn scripts(sh: &Shell) -> Result<()> {
    let (shell, python) = (tracked(sh, "*.sh")?, &tracked(sh, "*.py")?);
    cmd!(sh, "shellcheck .ci/run {shell...}").run()?;
    cmd!(sh, "ruff check --quiet --no-cache {python...}").run()?;
    cmd!(sh, "ruff format --quiet --no-cache --check --line-length 100 {python...}").run()?;
    for script in python {
        // The libraries that make the loaders' fixtures are not installed.
        let lenient = script.contains("fixtures").then_some("--ignore-missing-imports");
        cmd!(sh, "mypy --strict {lenient...} --no-error-summary --cache-dir target/mypy {script}")
            .run()?;
    }
    Ok(())
}

pub fn other_workspaces(sh: &Shell) -> Result<()> {
    for manifest in ["bench/Cargo.toml", "fuzz/Cargo.toml"] {
        let place = ["--manifest-path", manifest, "--target-dir", "target"];
        cmd!(sh, "cargo clippy --locked {place...} --workspace --all-targets -- -D warnings")
            .run()?;
    }
    Ok(())
}
