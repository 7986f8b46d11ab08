//! The README's first command, and the game template outside the checkout.

use std::fmt::Write;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::support::{program, tracked};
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

/// Lets the template use the dependencies that `cargo xtask pack` compiled: clap and libc turn on the
/// same features in them as rpack does. Our own crates must be compiled again under their new paths,
/// so they are left unoptimised.
fn point_at_checkout(sh: &Shell) -> Result<()> {
    let root = workspace_root().display();
    sh.copy_file(workspace_root().join("Cargo.lock"), ".")?;
    sh.set_var("CARGO_TARGET_DIR", workspace_root().join("target"));
    let more = "clap = { version = '4', features = ['derive'] }\nlibc = '0.2'\n";
    sh.write_file("xtask/Cargo.toml", sh.read_file("xtask/Cargo.toml")? + more)?;

    let mut manifest = sh.read_file("Cargo.toml")?;
    writeln!(manifest, "[patch.crates-io]\nlysa-cook.path = '{root}/crates/cook'")?;
    sh.write_file("Cargo.toml", &manifest)?;
    let tree = cmd!(sh, "cargo tree --quiet --prefix none").read()?;
    let ours = tree.lines().filter(|line| line.contains(&format!("({root}/")));
    for package in
        ours.flat_map(|line| line.split(' ').next()).collect::<std::collections::BTreeSet<_>>()
    {
        writeln!(manifest, "[profile.release.package.{package}]\nopt-level = 0")?;
    }
    Ok(sh.write_file("Cargo.toml", manifest)?)
}
