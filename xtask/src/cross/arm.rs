//! The encoders' NEON kernels, in QEMU.

use anyhow::Result;
use xshell::cmd;

use super::same_bytes;
use super::toolchain::{Toolchain, require};
use crate::cargo::workspace_root;
use crate::ci::support::{program, quietly};

pub const TARGET: &str = "aarch64-unknown-linux-gnu";

const WITH_RDO: [&str; 6] = ["bc1", "bc2", "bc3", "bc4", "bc5", "bc7"];
const WITHOUT_RDO: [&str; 5] = ["bc6h", "astc4x4", "astc5x5", "astc6x6", "astc8x8"];
const QUALITIES: [&str; 5] = ["fastest", "fast", "balanced", "high", "best"];
const DRAWN_SIDE: u8 = 38;

pub fn require_tools() -> Result<()> {
    require("qemu-aarch64", "qemu-user")?;
    require("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu libc6-dev-arm64-cross")
}

pub fn check(toolchain: &Toolchain<'_>) -> Result<()> {
    let sh = toolchain.sh;
    sh.set_var("QEMU_LD_PREFIX", "/usr/aarch64-linux-gnu");

    toolchain.cargo("build", TARGET, &["bcn-cli"])?.arg("--no-default-features").run()?;

    let scratch = sh.create_temp_dir()?;
    let _inside = sh.push_dir(scratch.path());
    let (native, picture) = (program("bcn"), workspace_root().join("docs/images/courtyard.png"));
    // No side is a whole number of blocks, or of vectors of blocks.
    quietly(cmd!(sh, "{native} encode {picture} -o real.ktx2 -f rgba8 --max-size 77"))?;
    sh.write_file("alpha.tga", with_alpha())?;
    sh.write_file("sky.hdr", with_high_range())?;
    let bcn = toolchain.built(TARGET, "bcn");
    let lines =
        encodings().into_iter().map(|options| format!("encode -o out/ real.ktx2 {options}"));
    same_bytes::check(sh, "bcn", || cmd!(sh, "qemu-aarch64 {bcn}"), lines)
}

fn encodings() -> Vec<String> {
    let mut all = Vec::new();
    for &format in WITH_RDO.iter().chain(&WITHOUT_RDO) {
        let drawn = if format == "bc6h" { "sky.hdr" } else { "alpha.tga" };
        all.extend(QUALITIES.map(|quality| format!("{drawn} -f {format} -q {quality}")));
    }
    all.extend(WITH_RDO.map(|format| format!("alpha.tga -f {format} --rdo 2")));
    for mode in ["color", "linear", "normal", "cutout"] {
        all.push(format!("alpha.tga -f rgba8 -m {mode} --max-size 30 --zstd"));
    }
    all.push("alpha.tga -f bc1 -m cutout".into());
    all.push("sky.hdr -f rgba16f --max-size 30".into());
    all
}

/// Ramps that wrap around, which gives both smooth blocks and edges, and noise in one corner.
fn drawn_pixels() -> impl Iterator<Item = [u8; 4]> {
    let side = u32::from(DRAWN_SIDE);
    (0..side * side).map(move |at| match (at % side, at / side) {
        (24.., 24..) => at.wrapping_mul(0x9E37_79B9).to_le_bytes(),
        (x, y) => [128 + 5 * x, 9 * y, x * y, 7 * x + 11 * y].map(|value| value as u8),
    })
}

fn with_alpha() -> Vec<u8> {
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, DRAWN_SIDE, 0, DRAWN_SIDE, 0, 32, 8];
    header.into_iter().chain(drawn_pixels().flatten()).collect()
}

fn with_high_range() -> Vec<u8> {
    let header = format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {DRAWN_SIDE} +X {DRAWN_SIDE}\n");
    // A small red would be read as the mark of a run.
    let pixels = drawn_pixels().flat_map(|[r, g, b, scale]| [r | 128, g, b, 122 + scale / 16]);
    header.bytes().chain(pixels).collect()
}
