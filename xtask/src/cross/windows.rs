//! The file code's tests and a whole cook, in Wine.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::same_bytes;
use super::toolchain::{Toolchain, folder, require};
use crate::cargo::workspace_root;

pub const TARGET: &str = "x86_64-pc-windows-gnu";
const LINKER: &str = "x86_64-w64-mingw32-gcc";

const TESTED: &[&str] = &[
    "lysa-rpack",
    "skap",
    "lysa-assets-format",
    "lysa-texture-format",
    "lysa-frames",
    "lysa-replace",
    "lysa-stamp",
    "lysa-vfs",
    "lysa-pack",
    "lysa-loader",
    "lysa-cook",
    "lysa-rpack-cli",
];

/// Sweeps over every byte of a damaged input, which are slow here and owe nothing to the system.
const SKIPPED: [&str; 3] = ["every_truncation", "never_panic", "no_cut_or_changed"];

/// Each target, and each form of output but the page.
const COOKS: [&str; 4] = ["--target lysa", "--target desktop --lazy", "--target mobile", "--loose"];

/// Rust's std needs this function, and Wine 8 has it only under an older name.
const MISSING_LIBRARY: &str = "EXPORTS\nProcessPrng = advapi32.SystemFunction036\n";

pub fn require_tools() -> Result<()> {
    require("wine", "wine wine64")?;
    require(LINKER, "gcc-mingw-w64-x86-64-win32")
}

pub fn check(toolchain: &Toolchain<'_>) -> Result<()> {
    let sh = toolchain.sh;
    prepare_wine(sh)?;
    let test = toolchain.cargo("test", TARGET, TESTED)?.args(["--tests", "--no-fail-fast", "--"]);
    test.args(SKIPPED.map(|name| format!("--skip={name}"))).run()?;

    let scratch = sh.create_temp_dir()?;
    let _inside = sh.push_dir(scratch.path());
    write_game(sh)?;
    let rpack = toolchain.built(TARGET, "rpack.exe");
    let lines = COOKS.map(|options| format!("cook game -o out {options}"));
    same_bytes::check(sh, "rpack", || cmd!(sh, "wine {rpack}"), lines)
}

/// Real models, a texture, and names whose order, case or separators a system could change.
fn write_game(sh: &Shell) -> Result<()> {
    for (path, source) in [
        ("models/Yard.glb", "fixtures/demo/res/models/courtyard.glb"),
        ("models/île/draco.glb", "fixtures/courtyard/transform-draco-webp.glb"),
        ("ui/title.png", "docs/images/courtyard.png"),
    ] {
        sh.write_file(format!("game/{path}"), sh.read_binary_file(workspace_root().join(source))?)?;
    }
    for (path, text) in [
        (
            "asset-packs.json",
            r#"{"version": 1, "boot": ["ui/**"], "packs": {"yard": ["models/**"]}}"#,
        ),
        ("asset-cook.json", r#"{"version": 1, "textures": [{"match": "ui/*", "max_size": 200}]}"#),
        ("Zoo.txt", "one\r\ntwo\n"),
        ("ui-木.txt", "\x1a"),
        ("_a b/.hidden", ""),
    ] {
        sh.write_file(format!("game/{path}"), text)?;
    }
    Ok(())
}

/// Gives Wine a drive of its own, so that the user's is left alone.
fn prepare_wine(sh: &Shell) -> Result<()> {
    let libraries = sh.create_dir(folder().join("wine-libraries"))?;
    let [exports, library] =
        ["def", "dll"].map(|it| libraries.join(format!("bcryptprimitives.{it}")));
    sh.write_file(&exports, MISSING_LIBRARY)?;
    cmd!(sh, "{LINKER} -shared {exports} -o {library}").quiet().run()?;

    sh.set_var("WINEPREFIX", folder().join("wine"));
    sh.set_var("WINEPATH", libraries);
    sh.set_var("WINEDEBUG", "-all");
    // Otherwise Wine offers to download .NET and a browser, and adds to the desktop's menus.
    sh.set_var("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=");
    // insta would ask Cargo, which Wine cannot start.
    sh.set_var("INSTA_WORKSPACE_ROOT", workspace_root());
    // Wine takes the encoding of file names from the locale.
    sh.set_var("LC_ALL", "C.UTF-8");
    Ok(())
}
