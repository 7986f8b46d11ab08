//! What a game pulls in. The probes lie outside the workspace, so no other member's features reach them.

use anyhow::{Result, ensure};
use xshell::Shell;

use super::support::packages;
use crate::cargo::workspace_root;

const HEAVY: &str = "clap image rayon wgpu";
const DECODERS: &str = "astc-encode bcn-encode gltf gltf-json lewton lysa-gltf-import lysa-pixels png \
                        symphonia zune-jpeg";
const WGPU: &str = r#"wgpu = { version = "31", default-features = false, features = ["std"] }"#;

pub fn check(sh: &Shell) -> Result<()> {
    let probe = sh.create_temp_dir()?;
    sh.change_dir(probe.path());
    sh.write_file("src/lib.rs", "")?;
    let built = |dependencies: &[&str]| {
        let head = "[package]\nname = 'probe'\nedition = '2024'\n[workspace]\n[dependencies]\n";
        sh.write_file("Cargo.toml", head.to_owned() + &dependencies.join("\n"))?;
        sh.copy_file(workspace_root().join("Cargo.lock"), ".")?;
        packages(sh, &["--target", "all"])
    };
    let costly = &format!("{HEAVY} {DECODERS}");

    let readers =
        ["lysa-rpack", "lysa-assets-format", "skap", "lysa-vfs", "lysa-loader", "lysa-lazy-packs"];
    let readers = &readers.map(|name| ours(name, "")).join("\n");
    let release = &ours("lysa-decode", "features = ['skap', 'skap-mmap']");
    expect("a game that only reads packs", &built(&[readers, release])?, costly, "")?;

    let music = &ours("lysa-decode", "features = ['skap', 'music']");
    expect("a game with music", &built(&[readers, music])?, costly, "lewton symphonia")?;

    let plain = &ours("lysa-vfs", "default-features = false");
    expect("a reader of plain packs", &built(&[plain])?, "lysa-frames ruzstd structured-zstd", "")?;

    for name in ["lysa-loader", "lysa-decode", "lysa-lazy-packs"] {
        expect(&format!("the `Vfs` of {name}"), &built(&[&ours(name, "")])?, "ruzstd", "ruzstd")?;
    }

    let with_wgpu = built(&[readers, release, WGPU])?;
    let mut added =
        built(&[readers, release, &ours("lysa-assets-gpu", "default-features = false")])?;
    added.retain(|name| !with_wgpu.contains(name));
    ensure!(added == ["lysa-assets-gpu", "pollster"], "lysa-assets-gpu adds {added:?} to wgpu");
    expect(
        "its default features",
        &built(&[readers, release, &ours("lysa-assets-gpu", "")])?,
        HEAVY,
        "wgpu",
    )?;

    sh.change_dir(workspace_root());
    let rpack = packages(sh, &["--package", "lysa-rpack-cli"])?;
    expect("rpack", &rpack, "lewton rayon symphonia", "rayon")
}

fn ours(package: &str, more: &str) -> String {
    let folder = workspace_root().join("crates").join(package.trim_start_matches("lysa-"));
    let comma = if more.is_empty() { "" } else { ", " };
    format!("{package} = {{ path = '{}'{comma}{more} }}", folder.display())
}

/// Of the `watched` packages, exactly the `expected` ones are built.
fn expect(what: &str, built: &[String], watched: &str, expected: &str) -> Result<()> {
    let found = built.iter().filter(|&name| watched.split(' ').any(|it| it == name));
    let found = found.map(String::as_str).collect::<Vec<_>>().join(" ");
    ensure!(found == expected, "{what} builds [{found}], not [{expected}]");
    Ok(())
}
