//! What a build of the whole workspace hides, because it turns on every member's features at once.

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::support::{members, must_fail, packages};

pub fn each_library_alone(sh: &Shell) -> Result<()> {
    for member in members(sh)? {
        let mut targets = member["targets"].as_array().into_iter().flatten();
        if member["publish"].is_null() && targets.any(|target| target["kind"][0] == "lib") {
            let name = member["name"].as_str().context("a package has no name")?;
            cmd!(sh, "cargo clippy --locked --package {name} --no-default-features -- -D warnings")
                .run()?;
        }
    }
    Ok(())
}

/// Each feature of lysa-decode builds alone, and only FBX's compiles C.
pub fn each_loader_alone(sh: &Shell) -> Result<()> {
    let members = members(sh)?;
    let decode = members.iter().find(|member| member["name"] == "lysa-decode");
    let features = decode.and_then(|it| it["features"].as_object()).context("no lysa-decode")?;
    for feature in features.keys() {
        let chosen = ["--package", "lysa-decode", "--features", feature];
        cmd!(sh, "cargo clippy --locked {chosen...} -- -D warnings").run()?;
        let compiles_c = packages(sh, &chosen)?.iter().any(|name| name == "cc" || name == "cmake");
        ensure!(compiles_c == (feature == "fbx"), "whether {feature} compiles C is {compiles_c}");
    }
    Ok(())
}

pub fn optional_tests(sh: &Shell) -> Result<()> {
    cmd!(
        sh,
        "cargo test --locked --package lysa-lazy-packs --features https,update --test it http"
    )
    .run()?;
    // With --workspace the dependencies keep the features that they are already built with.
    Ok(cmd!(sh, "cargo test --locked --workspace --features lysa-decode/fbx --test fbx").run()?)
}

/// The format crates need neither std nor an allocator, and compressed packs need no std.
pub fn no_std(sh: &Shell) -> Result<()> {
    const CRATES: [&str; 4] = ["lysa-rpack", "lysa-assets-format", "skap", "lysa-texture-format"];
    // The probe has no lock file of its own to go stale: it starts from the workspace's versions.
    sh.copy_file("Cargo.lock", "xtask/checks/no-std-probe")?;
    let place =
        ["--manifest-path=xtask/checks/no-std-probe/Cargo.toml", "--target-dir=target/no-std"];
    let probe = |features: &str| cmd!(sh, "cargo build {place...} --features={features}");

    cmd!(sh, "cargo clippy {place...} -- -D warnings").run()?;
    probe("").run()?;
    probe(&format!("allocator,zstd,{}/alloc", CRATES.join("/alloc,"))).run()?;
    must_fail(probe("allocator,zstd,lysa-rpack/std"), "duplicate lang item")?;
    for name in CRATES {
        must_fail(probe(&format!("{name}/alloc")), "no global memory allocator")?;
        must_fail(probe(&format!("{name}/std")), "duplicate lang item")?;
    }
    Ok(())
}
