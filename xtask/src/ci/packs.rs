//! Packs, as other people's code reads and serves them.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

use super::support::{must_fail, program, quietly, shared, tracked};

/// Zips go between `rpack` and Python's zipfile, and Java streams ours.
pub fn zip(sh: &Shell) -> Result<()> {
    let rpack = program("rpack");
    Ok(cmd!(sh, "python3 xtask/checks/zip_round_trip.py {rpack}").run()?)
}

/// A second reader, on the reference Zstandard library, reads what `rpack` compresses.
pub fn compressed(sh: &Shell) -> Result<()> {
    let (scratch, rpack) = (sh.create_temp_dir()?, program("rpack"));
    let [cooked, files, pack] = ["cooked", "files", "game.rpack"].map(|it| scratch.path().join(it));
    quietly(cmd!(sh, "{rpack} cook fixtures/demo -o {cooked}"))?;
    quietly(cmd!(sh, "{rpack} extract {cooked}/game.rpack -o {files}"))?;
    for model in tracked(sh, "fixtures/contract/golden/*.assets")? {
        sh.copy_file(model, &files)?;
    }
    let read = || cmd!(sh, "ports/python/read_compressed.py {pack} {files}");
    for flag in ["--compress", "--lysa-zstd"] {
        quietly(cmd!(sh, "{rpack} build {files} -o {pack} {flag}"))?;
        read().run()?;
    }
    sh.write_file(files.join("small.assets"), "changed")?;
    must_fail(read(), "does not hold the files")
}

pub fn update(sh: &Shell) -> Result<()> {
    Ok(cmd!(sh, "bash xtask/checks/update.sh").run()?)
}

/// The sample game's packs and links match its answer keys, and every file loads.
pub fn sample_game(sh: &Shell) -> Result<()> {
    let Some(game) = shared("data/game") else { return Ok(()) };
    let (scratch, rpack, assets) = (sh.create_temp_dir()?, program("rpack"), game.join("assets"));
    let [packs, plain, zip] = ["packs", "game.rpack", "game.zip"].map(|it| scratch.path().join(it));

    let report = cmd!(sh, "{rpack} cook {assets} -o {packs} --lazy --no-convert --json").read()?;
    let report: Value = serde_json::from_str(&report)?;
    let row = |file: &Value| {
        Some(format!("{}\t{}\t{}", file["path"].as_str()?, file["pack"].as_str()?, file["bytes"]))
    };
    let files = report["files"].as_array().context("the report lists no files")?;
    let key = sh.read_file(game.join("expected-packs.tsv"))?;
    same_rows(
        files.iter().filter_map(row).collect(),
        key.lines().skip(1).map(Into::into).collect(),
    )?;

    let examples = ["--example", "load_all", "--example", "list_links"];
    cmd!(sh, "cargo build --locked --workspace --features lysa-decode/fbx {examples...}").run()?;
    for pack in [&plain, &zip] {
        cmd!(sh, "{rpack} build {assets} -o {pack}").run()?;
    }
    cmd!(sh, "target/debug/examples/load_all {assets} {plain} {zip}").run()?;

    let link = |row: &str| row.split('\t').take(2).collect::<Vec<_>>().join("\t");
    let is_followed = |row: &&str| matches!(row.split('\t').nth(3), Some("required" | "extra"));
    let found = cmd!(sh, "target/debug/examples/list_links {assets}").read()?;
    let key = sh.read_file(game.join("references.tsv"))?;
    same_rows(
        found.lines().map(link).collect(),
        key.lines().filter(is_followed).map(link).collect(),
    )
}

fn same_rows(mut found: Vec<String>, mut expected: Vec<String>) -> Result<()> {
    found.sort();
    expected.sort();
    let [ours, theirs] = [&found, &expected].map(BTreeSet::from_iter);
    ensure!(found == expected, "these differ from the key: {:#?}", &ours ^ &theirs);
    Ok(())
}
