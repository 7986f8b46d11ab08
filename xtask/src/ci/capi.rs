//! The C library's header is current, and its examples build outside the checkout in each way and
//! print known values under AddressSanitizer.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::support::{must_fail, program, quietly, tracked};
use crate::cargo::workspace_root;

const WARNINGS: &str = "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror";
/// Without PIE, since GCC 12's sanitizer crashes at random where the kernel randomises more bits.
const SANITIZERS: &str = "-fsanitize=address,undefined -fno-sanitize-recover=all -fno-pie -no-pie";
const CLIPS: [&str; 6] = ["Wave", "Squash", "Spin720", "Pulse", "StepLift", "PitchX180"];

pub fn check(sh: &Shell) -> Result<()> {
    let (root, scratch) = (workspace_root(), sh.create_temp_dir()?);
    let library = root.join("crates/capi");
    sh.change_dir(&library);
    let header = cmd!(sh, "cbindgen --quiet --config cbindgen.toml src/lib.rs").read()?;
    ensure!(
        header == sh.read_file("include/lysa_assets.h")?.trim_end(),
        "in crates/capi, run: cbindgen -c cbindgen.toml src/lib.rs -o include/lysa_assets.h"
    );
    let checks = ["--quiet", "--enable=warning,portability", "--error-exitcode=1", "-Iinclude"];
    cmd!(sh, "cppcheck {checks...} examples").run()?;
    for file in tracked(sh, "examples")? {
        sh.write_file(scratch.path().join(&file), sh.read_file(&file)?)?;
    }

    sh.change_dir(scratch.path());
    make_game(sh)?;
    sh.set_var("CMAKE_GENERATOR", "Ninja");
    for language in ["CFLAGS", "CXXFLAGS"] {
        sh.set_var(language, format!("{WARNINGS} {SANITIZERS}"));
    }
    let target_dir = format!("-DLYSA_ASSETS_TARGET_DIR={}", root.join("target").display());
    let cargo = ["-DLYSA_ASSETS_PROFILE=dev", &target_dir];

    build(sh, &library, "library", &cargo)?;
    quietly(cmd!(sh, "cmake --install library --prefix installed"))?;
    let prefix = scratch.path().join("moved");
    std::fs::rename(scratch.path().join("installed"), &prefix)?;
    sh.remove_path("library")?;
    let search = format!("-DCMAKE_PREFIX_PATH={}", prefix.display());
    build(sh, "examples".as_ref(), "found", &[&search])?;
    run_examples(sh, &scratch.path().join("found"))?;
    with_pkg_config(sh, &prefix)?;

    let checkout = format!("-DFETCHCONTENT_SOURCE_DIR_LYSA_ASSETS={}", root.display());
    let fetch = [cargo[0], cargo[1], "-DLYSA_ASSETS_URL=unused", &checkout];
    build(sh, "examples".as_ref(), "fetched", &fetch)?;
    run_examples(sh, &scratch.path().join("fetched"))
}

fn build(sh: &Shell, source: &Path, folder: &str, settings: &[&str]) -> Result<()> {
    quietly(cmd!(sh, "cmake -S {source} -B {folder} -DCMAKE_INSTALL_LIBDIR=lib {settings...}"))?;
    quietly(cmd!(sh, "cmake --build {folder}")).map(drop)
}

/// The courtyard for two targets in a framed pack, and a folder of mods to lay over it.
fn make_game(sh: &Shell) -> Result<()> {
    let (gltf2lysa, rpack) = (program("gltf2lysa"), program("rpack"));
    let model = workspace_root().join("fixtures/courtyard/camera-light-extras.glb");
    sh.write_file("game/text/story.txt", story())?;
    sh.write_file("game/text/end.txt", "The end")?;
    sh.write_file("mods/text/end.txt", "Not yet")?;
    sh.write_file("mods/text/more/a.txt", "")?;
    for target in ["lysa", "desktop"] {
        quietly(cmd!(sh, "{gltf2lysa} -q fastest --target {target} {model} game/{target}.assets"))?;
    }
    quietly(cmd!(sh, "{rpack} build game -o game.rpack --compress")).map(drop)
}

/// Longer than the example's buffer.
fn story() -> String {
    "Once upon a time".repeat(1000)
}

fn run_examples(sh: &Shell, folder: &Path) -> Result<()> {
    let browse = |path: &str| cmd!(sh, "{folder}/browse {path} mods game.rpack");
    for (path, expected) in [
        ("text", "text/end.txt\ntext/more/\ntext/story.txt"),
        ("text/end.txt", "Not yet"),
        ("app://text/story.txt", &story()),
    ] {
        let shown = browse(path).read()?;
        ensure!(shown == expected, "browse {path} prints {shown:?}");
    }
    must_fail(browse("Text/End.txt"), "error 3: Text/End.txt: not found; did you mean")?;
    must_fail(browse("nothing").env("ASAN_OPTIONS", "help=1"), "flags for AddressSanitizer")?;
    compare(sh, &browse("desktop.assets").read()?, "browse.txt")?;

    let animate = |model: &str| cmd!(sh, "{folder}/animate game.rpack {model} 0.7");
    for model in ["lysa.assets", "desktop.assets"] {
        compare(sh, &animate(model).args(CLIPS).read()?, "animate.txt")?;
    }
    let at_rest = animate("lysa.assets").read()?;
    ensure!(compare(sh, &at_rest, "animate.txt").is_err(), "a model at rest passes for a pose");
    must_fail(animate("text/end.txt"), "text/end.txt: ")
}

/// The version there is CMake's, and the one that the program prints is cargo's.
fn with_pkg_config(sh: &Shell, prefix: &Path) -> Result<()> {
    let _path = sh.push_env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig"));
    let flags = cmd!(sh, "pkg-config --cflags --libs lysa-assets").read()?;
    let flags = WARNINGS.split(' ').chain(flags.split_whitespace());
    cmd!(sh, "gcc -std=c99 examples/browse.c {flags...} -o browse").run()?;
    let version = cmd!(sh, "pkg-config --modversion lysa-assets").read()?;
    let browse = sh.current_dir().join("browse");
    let usage = cmd!(sh, "{browse}").env("LD_LIBRARY_PATH", prefix.join("lib"));
    must_fail(usage, &format!("(lysa-assets {version})"))
}

/// The lines may come in any order, and numbers may differ by the rounding of `--target desktop`.
fn compare(sh: &Shell, printed: &str, file: &str) -> Result<()> {
    const TOLERANCE: f32 = 0.002;
    let known = sh.read_file(workspace_root().join("xtask/checks/capi").join(file))?;
    let agree = |(a, b): (&str, &str)| match (a.parse::<f32>(), b.parse::<f32>()) {
        (Ok(a), Ok(b)) => (a - b).abs() <= TOLERANCE,
        _ => a == b,
    };
    let mut left: Vec<_> = printed.lines().collect();
    for line in known.lines().filter(|line| !line.starts_with('#')) {
        let is_it = |other: &&str| {
            let (words, others) = (line.split(' '), other.split(' '));
            words.clone().count() == others.clone().count() && words.zip(others).all(agree)
        };
        let found = left.iter().position(is_it).map(|index| left.remove(index));
        ensure!(found.is_some(), "{file} has {line:?}, but the example prints:\n{printed}");
    }
    ensure!(left.is_empty(), "{file} does not have {left:?}");
    Ok(())
}
