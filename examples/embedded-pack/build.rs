//! Packs `assets/` into Cargo's output folder whenever something in it changes.

use std::env;
use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo watches a folder's whole tree, so added and removed files count too.
    println!("cargo::rerun-if-changed=assets");
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or("Cargo did not set OUT_DIR")?);
    for warning in lysa_pack::pack_dir("assets", out_dir.join("assets.rpack"))?.warnings {
        println!("cargo::warning={warning}");
    }
    Ok(())
}
