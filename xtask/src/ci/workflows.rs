//! What can be known of the GitHub workflows without GitHub.

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

use super::support::{members, tracked};
use crate::cargo::workspace_root;

pub fn check(sh: &Shell) -> Result<()> {
    let workflows = tracked(sh, ".github/workflows")?;
    cmd!(sh, "actionlint {workflows...}").run()?;

    let release = sh.read_file(".github/workflows/release.yml")?;
    let mut packages = members(sh)?;
    packages.retain(|package| package["publish"].is_null() && !programs(package).is_empty());
    for package in &packages {
        let name = package["name"].as_str().context("a package has no name")?;
        ensure!(release.contains(&format!("-p {name}")), "release.yml does not build {name}");
    }
    check_archive(sh, &packages, "aarch64-apple-darwin", "")?;
    check_archive(sh, &packages, "x86_64-pc-windows-msvc", ".exe")
}

/// Each program is where its package tells `cargo binstall` to look. Empty files stand for them.
fn check_archive(sh: &Shell, packages: &[Value], target: &str, suffix: &str) -> Result<()> {
    let scratch = sh.create_temp_dir()?;
    let built = scratch.path().join("built");
    for program in packages.iter().flat_map(programs) {
        sh.write_file(built.join(format!("{program}{suffix}")), "")?;
    }
    cmd!(sh, "bash .github/archive.sh {target} {built}").run()?;

    for package in packages {
        let binstall = &package["metadata"]["binstall"];
        let setting = |key: &str| {
            let text = binstall["overrides"][target][key].as_str().or(binstall[key].as_str());
            let text =
                text.with_context(|| format!("{} has no binstall {key}", package["name"]))?;
            anyhow::Ok(text.replace("{ target }", target).replace("{ binary-ext }", suffix))
        };
        let format = setting("pkg-fmt")?;
        let url = setting("pkg-url")?.replace("{ archive-format }", &format);
        let file = url.trim_start_matches("{ repo }/releases/download/v{ version }/");
        let archive = workspace_root().join("target/archives").join(file);
        let module = if format == "zip" { "zipfile" } else { "tarfile" };
        let listing = cmd!(sh, "python3 -m {module} --list {archive}").read()?;
        for program in programs(package) {
            let path = setting("bin-dir")?.replace("{ bin }", program);
            ensure!(listing.split_whitespace().any(|it| it == path), "{file} lacks {path}");
        }
    }
    Ok(sh.remove_path("target/archives")?)
}

fn programs(package: &Value) -> Vec<&str> {
    let targets = package["targets"].as_array().into_iter().flatten();
    targets.filter(|it| it["kind"][0] == "bin").filter_map(|it| it["name"].as_str()).collect()
}
