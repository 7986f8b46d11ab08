//! `cargo check` for the systems that cannot run here.

use anyhow::{Context, Result};

use super::toolchain::Toolchain;
use crate::ci::support::members;

/// What a game links. The rest runs where the game is made.
const GAME_LIBRARIES: &[&str] = &[
    "astc-encode",
    "bcn-encode",
    "lysa-assets-format",
    "lysa-assets-gpu",
    "lysa-capi",
    "lysa-decode",
    "lysa-frames",
    "lysa-lazy-packs",
    "lysa-loader",
    "lysa-pixels",
    "lysa-rpack",
    "lysa-texture-decode",
    "lysa-texture-format",
    "lysa-vfs",
    "skap",
];

/// Every published library and program.
pub fn check_all(toolchain: &Toolchain<'_>, target: &str) -> Result<()> {
    let members = members(toolchain.sh)?;
    let published = members.iter().filter(|member| member["publish"].is_null());
    let names = published.map(|member| member["name"].as_str().context("a package has no name"));
    Ok(toolchain.cargo("check", target, &names.collect::<Result<Vec<_>>>()?)?.run()?)
}

pub fn check_those_of_a_game(toolchain: &Toolchain<'_>, target: &str) -> Result<()> {
    let features = "--features=lysa-decode/all,lysa-assets-gpu/texture,lysa-assets-gpu/reload";
    Ok(toolchain.cargo("check", target, GAME_LIBRARIES)?.arg(features).run()?)
}
