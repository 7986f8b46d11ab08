//! A game in one file: `cargo run -p embedded-pack` works from any folder.

use lysa_vfs::{PackSource, Vfs};

static PACK: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/assets.rpack"));

fn main() -> lysa_vfs::Result<()> {
    // Reads are slices of the program's own image, so nothing is copied.
    let vfs = Vfs::new(PackSource::from_bytes(PACK)?);
    for path in vfs.walk("text")? {
        print!("{path}: {}", vfs.read_to_string(&path)?);
    }
    Ok(())
}
