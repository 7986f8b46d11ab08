//! The README's first command, and the game template outside the checkout.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::support::{UNOPTIMISED_PROFILE, program, tracked};
use crate::cargo::workspace_root;

pub fn check(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo xtask pack").run()?;

    let (game, rpack) = (sh.create_temp_dir()?, program("rpack"));
    for file in tracked(sh, "templates/game")? {
        let copy = game.path().join(file.trim_start_matches("templates/game/"));
        sh.write_file(copy, sh.read_binary_file(&file)?)?;
    }
    sh.copy_file(
        "fixtures/demo/res/models/courtyard.glb",
        game.path().join("assets/levels/first"),
    )?;
    sh.change_dir(game.path());
    point_at_checkout(sh)?;

    cmd!(sh, "cargo clippy --workspace --no-deps -- -D warnings").run()?;
    cmd!(sh, "cargo xtask pack --lazy").run()?;
    let level = cmd!(sh, "{rpack} list target/pack/first-level.data").read()?;
    ensure!(level.contains(".assets"), "the level's pack has no model:\n{level}");
    sh.remove_path("target/pack")?;
    let summary = cmd!(sh, "cargo xtask pack").read()?;
    let is_cached = summary.contains("; 0 of ") && !summary.contains("; 0 of 0 ");
    ensure!(is_cached, "the second cook did not take its textures from the cache:\n{summary}");
    Ok(cmd!(sh, "{rpack} verify target/pack/game.rpack").run()?)
}

/// Lets the template use the dependencies that `cargo xtask pack` compiled: it takes the same
/// profile, and clap and libc turn on the same features in them as rpack does.
fn point_at_checkout(sh: &Shell) -> Result<()> {
    let root = workspace_root();
    sh.copy_file(root.join("Cargo.lock"), ".")?;
    sh.set_var("CARGO_TARGET_DIR", root.join("target"));
    let source = format!("path = '{}/crates/cook'", root.display());
    let more = "clap = { version = '4', features = ['derive'] }\nlibc = '0.2'\n";
    edit(sh, "xtask/Cargo.toml", r#"git = "REPOSITORY_URL""#, &source, more)?;

    // This reads the template's own profile, which would take minutes to build.
    cmd!(sh, "cargo clean --profile cook --dry-run").run()?;
    edit(sh, ".cargo/config.toml", r#""cook""#, r#""unoptimised""#, UNOPTIMISED_PROFILE)
}

fn edit(sh: &Shell, file: &str, old: &str, new: &str, appended: &str) -> Result<()> {
    let text = sh.read_file(file)?;
    ensure!(text.contains(old), "the template's {file} has no {old}");
    Ok(sh.write_file(file, text.replace(old, new) + appended)?)
}
