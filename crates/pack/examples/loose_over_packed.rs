//! A loose file overrides its packed copy, and the loading code never knows:
//! `cargo run -p lysa-pack --example loose_over_packed`.

use std::error::Error;
use std::fs;

use lysa_pack::PackBuilder;
use lysa_vfs::{DirSource, PackSource, Vfs};

fn main() -> Result<(), Box<dyn Error>> {
    let game = tempfile::tempdir()?;
    let (pack, mods) = (game.path().join("game.rpack"), game.path().join("mods"));
    PackBuilder::new()
        .add_bytes("text/intro.txt", "Once upon a time")
        .add_bytes("text/end.txt", "The end")
        .write(&pack)?;

    let vfs = Vfs::builder()
        .layer("mods", DirSource::optional(&mods))
        .layer("game.rpack", PackSource::open(pack)?)
        .build();
    println!("As shipped:");
    show_texts(&vfs)?;

    fs::create_dir_all(mods.join("text"))?;
    fs::write(mods.join("text/end.txt"), "To be continued")?;
    println!("With a loose file:");
    show_texts(&vfs)?;

    if let Err(error) = vfs.read("app://Text/End.txt") {
        println!("With a slip:\n  {error}");
    }
    Ok(())
}

fn show_texts(vfs: &Vfs) -> lysa_vfs::Result<()> {
    for path in vfs.walk("text")? {
        println!("  {path}, from {}: {}", vfs.origin(&path)?.layer, vfs.read_to_string(&path)?);
    }
    Ok(())
}
