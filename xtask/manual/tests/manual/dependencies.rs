//! Compiles each page's Rust blocks with only the dependencies that the page gives for them.
//! The test program cannot show that those suffice, as it has every feature on.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::pages::{self, Block, PLACEHOLDER, Page, root};

/// The folder of each package of the workspace, by its name.
type Folders = BTreeMap<String, String>;

pub fn check() -> Result<()> {
    let (scratch, folders) = (tempfile::tempdir()?, folders()?);
    let workspace = scratch.path();
    // With our versions and profiles, other people's crates are not compiled again.
    let manifest = fs::read_to_string(root().join("Cargo.toml"))?;
    let profiles = &manifest[manifest.find("[profile.").context("no profiles")?..];
    let members = "[workspace]\nresolver = '3'\nmembers = ['pages/*']\n";
    fs::write(workspace.join("Cargo.toml"), [members, profiles].concat())?;
    fs::copy(root().join("Cargo.lock"), workspace.join("Cargo.lock"))?;

    let mut runs = Vec::new();
    for page in pages::all()?.iter().filter(|page| !page.needs_bevy()) {
        for list in page.blocks.iter().filter(|block| block.lists_dependencies()) {
            let name = write_package(workspace, page, list, &folders)?;
            runs.push((name.clone(), None));
            runs.extend(list.text.contains("[features]").then_some((name, Some("--all-features"))));
        }
    }
    let lacking = "```toml\n[dependencies]\nlysa-decode = { git = \"REPOSITORY_URL\" }\n```\n\
                   ```rust\nuse lysa_decode::tiled::Map;\n```";
    let lacking = Page::parse("lacking", lacking);
    let lacking = write_package(workspace, &lacking, &lacking.blocks[0], &folders)?;

    // One run for several packages would give each the features of all.
    let check = |package: &str, features: Option<&str>| {
        let mut command = Command::new(env!("CARGO"));
        command.args(["check", "--quiet", "--package", package]).args(features);
        // The encoders' kernels are then checked for one instruction set, and not for three.
        command.env("LYSA_SIMD", "baseline");
        run(command.arg("--target-dir").arg(root().join("target")).current_dir(workspace))
    };
    for (package, features) in runs {
        check(&package, features).context(package)?;
    }
    let refusal = check(&lacking, None).err().context("a missing feature went unnoticed")?;
    ensure!(refusal.to_string().contains("`tiled` feature"), refusal);
    Ok(())
}

fn write_package(workspace: &Path, page: &Page, list: &Block, folders: &Folders) -> Result<String> {
    let name = format!("{}_{}", page.identifier(), list.line);
    let folder = workspace.join("pages").join(&name);
    fs::create_dir_all(folder.join("src"))?;

    let is_served =
        |block: &&Block| page.dependencies_of(block).is_some_and(|it| it.line == list.line);
    let module = |block: &Block| format!("mod line_{} {{\n{}}}\n", block.line, block.text);
    let modules: String = page.rust_blocks().filter(is_served).map(module).collect();
    fs::write(folder.join("src/lib.rs"), format!("#![allow(dead_code)]\n{modules}"))?;

    let mut manifest = format!("[package]\nname = '{name}'\nedition = '2024'\n");
    for line in list.text.lines().skip_while(|line| *line != "[dependencies]") {
        manifest +=
            &(in_checkout(line, folders, &modules).with_context(|| page.place_of(list))? + "\n");
    }
    fs::write(folder.join("Cargo.toml"), manifest)?;
    Ok(name)
}

/// Makes a line of a manifest take our crates from this checkout. TLS and wgpu's back ends are left
/// out, as each takes a minute to compile and no block names them.
fn in_checkout(line: &str, folders: &Folders, code: &str) -> Result<String> {
    let (name, value) = line.split_once(" = ").unwrap_or_default();
    let source = format!("git = \"{PLACEHOLDER}\"");
    match folders.get(name) {
        Some(folder) => {
            ensure!(line.contains(&source), "{name} is on no registry, so it needs {source}");
            Ok(line.replace(&source, &format!("path = {folder:?}")).replace("\"https\"", "'http'"))
        }
        None if name == "wgpu" => {
            let features = if code.contains("Wgsl") { "['wgsl']" } else { "[]" };
            Ok(format!(
                "wgpu = {{ version = {value}, default-features = false, features = {features} }}"
            ))
        }
        None => Ok(line.to_owned()),
    }
}

fn folders() -> Result<Folders> {
    let mut command = Command::new(env!("CARGO"));
    let metadata = run(command.args(["metadata", "--no-deps", "--format-version=1"]))?;
    let metadata: serde_json::Value = serde_json::from_slice(&metadata)?;
    let entry = |package: &serde_json::Value| {
        let folder = package["manifest_path"].as_str()?.strip_suffix("Cargo.toml")?;
        Some((package["name"].as_str()?.to_owned(), folder.to_owned()))
    };
    Ok(metadata["packages"].as_array().into_iter().flatten().filter_map(entry).collect())
}

fn run(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}
