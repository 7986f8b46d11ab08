//! Every crate packages and builds from its archive, and the programs install and work outside the checkout.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::support::{UNOPTIMISED_PROFILE, members, quietly};
use crate::cargo::workspace_root;

const PROGRAMS: [&str; 5] =
    ["gltf2lysa", "lysa-rpack-cli", "skap-cli", "bcn-cli", "lysa-assets-view"];

pub fn check(sh: &Shell) -> Result<()> {
    let (scratch, root) = (sh.create_temp_dir()?, workspace_root());
    let commit = cmd!(sh, "git rev-parse HEAD").read()?;
    let (mut published, mut private) = (Vec::new(), Vec::new());
    for member in members(sh)? {
        let name = member["name"].as_str().context("a package has no name")?;
        match member["publish"].is_null() {
            true => published.push(name.to_owned()),
            false => private.push(format!("--exclude={name}")),
        }
    }
    // Cargo's own verification is slow in a new target folder, and in a used one it builds against
    // stale copies of the sibling crates. So the archives are unpacked and checked together below.
    let target = scratch.path().join("target");
    cmd!(sh, "cargo package --workspace --locked --allow-dirty --no-verify --target-dir {target} {private...}").run()?;

    sh.change_dir(scratch.path());
    sh.set_var("CARGO_TARGET_DIR", root.join("target"));
    unpack(sh, &published)?;
    cmd!(sh, "cargo check --offline --workspace --all-features").run()?;
    sh.set_var("LYSA_SIMD", "native");
    for program in PROGRAMS {
        let source = ["--offline", "--locked", "--root=from-archives"];
        cmd!(sh, "cargo install --profile unoptimised {source...} --path archives/{program}")
            .run()?;
    }
    let from_archives = main_job(sh, &scratch.path().join("from-archives/bin"))?;

    sh.remove_path(".cargo")?;
    sh.remove_path("Cargo.toml")?;
    let url = format!("file://{}", root.display());
    let source = ["--locked", "--git", &url, "--rev", &commit];
    cmd!(sh, "cargo install --profile unoptimised {source...} --root from-git {PROGRAMS...}")
        .run()?;
    let from_git = main_job(sh, &scratch.path().join("from-git/bin"))?;
    ensure!(from_archives == from_git, "the two installations made different packs");
    Ok(())
}

/// Makes a workspace of the archives, in which they depend on each other.
fn unpack(sh: &Shell, packages: &[String]) -> Result<()> {
    let mut config = String::from("[patch.crates-io]\n");
    for name in packages {
        let (archive, folder) =
            (format!("{name}-{}.crate", env!("CARGO_PKG_VERSION")), format!("archives/{name}"));
        sh.create_dir(&folder)?;
        cmd!(sh, "tar -xzf target/package/{archive} -C {folder} --strip-components 1")
            .quiet()
            .run()?;
        for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
            ensure!(
                !sh.read_file(format!("{folder}/{file}"))?.is_empty(),
                "{folder}/{file} is empty"
            );
        }
        writeln!(config, "{name}.path = '{folder}'")?;
    }
    sh.write_file(".cargo/config.toml", config)?;
    let workspace = "[workspace]\nresolver = '3'\nmembers = ['archives/*']\n";
    sh.write_file("Cargo.toml", workspace.to_owned() + UNOPTIMISED_PROFILE)?;
    Ok(sh.copy_file(workspace_root().join("Cargo.lock"), ".")?)
}

/// Uses each program, and gives the pack that was made.
fn main_job(sh: &Shell, bin: &Path) -> Result<Vec<u8>> {
    let folder = sh.create_temp_dir()?;
    let _inside = sh.push_dir(folder.path());
    let model = workspace_root().join("fixtures/demo/res/models/courtyard.glb");
    sh.create_dir("game/res")?;
    quietly(cmd!(sh, "{bin}/gltf2lysa -q fast {model} game/res/yard.assets"))?;
    cmd!(sh, "{bin}/rpack build game -o game.rpack --compress").run()?;
    cmd!(sh, "{bin}/rpack verify game.rpack").run()?;
    let packed = cmd!(sh, "{bin}/rpack cat game.rpack res/yard.assets").output()?.stdout;
    ensure!(packed == sh.read_binary_file("game/res/yard.assets")?, "the pack changed the model");
    cmd!(sh, "{bin}/assets-view game/res/yard.assets -o game/yard.png").run()?;
    for format in ["bc7", "astc6x6"] {
        cmd!(sh, "{bin}/bcn encode game/yard.png -o yard.ktx2 -f {format} -q fastest").run()?;
        cmd!(sh, "{bin}/bcn decode yard.ktx2 -o decoded.png").run()?;
    }
    cmd!(sh, "{bin}/skap build game -o game.skap").run()?;
    ensure!(
        cmd!(sh, "{bin}/skap list game.skap").read()?.contains("yard.png"),
        "skap lost the image"
    );
    Ok(sh.read_binary_file("game.rpack")?)
}
