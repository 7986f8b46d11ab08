//! The Bevy plug-in, which is a workspace of its own.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::support::program;

/// Bevy is compiled once: `cargo clippy` would check it all again, so Clippy runs within the build.
pub fn check(sh: &Shell) -> Result<()> {
    sh.change_dir("integrations/bevy");
    sh.set_var("RPACK", program("rpack"));
    sh.set_var("RUSTC_WORKSPACE_WRAPPER", "clippy-driver");
    sh.set_var("CLIPPY_ARGS", "-Dwarnings");
    cmd!(sh, "cargo build --locked --all-targets").run()?;
    Ok(cmd!(sh, "cargo test --locked --no-fail-fast").run()?)
}
