//! The JavaScript module, its WebAssembly reader and the demo, in Chromium.

use std::env;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::support::program;

pub fn check(sh: &Shell) -> Result<()> {
    sh.set_var("RPACK", program("rpack"));
    let scratch = sh.create_temp_dir()?;
    let built = scratch.path().join("built.wasm");
    cmd!(sh, "web/reader/build.sh {built}").run()?;
    ensure!(
        sh.read_binary_file(built)?
            == sh.read_binary_file("crates/lazy-packs/web/lysa-packs.wasm")?,
        "lysa-packs.wasm is out of date; run web/reader/build.sh and commit the result"
    );

    // WASM_RUST may name the `bin` folder of a toolchain that has the target.
    let usual = sh.var_os("PATH").unwrap_or_default();
    let path = env::join_paths(
        sh.var_os("WASM_RUST").map(Into::into).into_iter().chain(env::split_paths(&usual)),
    )?;
    let packages = ["-p", "lysa-lazy-packs", "-p", "web-demo", "-p", "web-reader"];
    let target = ["--profile=web", "--target=wasm32-unknown-unknown", "--target-dir=target/wasm"];
    cmd!(sh, "cargo clippy --no-deps {packages...} {target...} -- -D warnings")
        .env("PATH", &path)
        .run()?;
    cmd!(sh, "web/demo/build.sh").env("PATH", &path).run()?;

    sh.change_dir("web");
    cmd!(sh, "npm ci --silent --no-audit --no-fund").run()?;
    cmd!(sh, "npm run --silent lint").run()?;
    Ok(cmd!(sh, "npm test --silent").run()?)
}
