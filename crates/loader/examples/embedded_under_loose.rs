//! A game ships its files inside the program, and an `assets` folder, if there is one, overrides them.

use std::io::Write;

use lysa_loader::BoxError;
use lysa_vfs::{DirSource, MemorySource, Vfs};

fn main() -> Result<(), BoxError> {
    run(&mut std::io::stdout())
}

pub(crate) fn run(out: &mut impl Write) -> Result<(), BoxError> {
    let embedded = MemorySource::from_files([
        ("text/intro.txt", "Once upon a time"),
        ("text/end.txt", "The end"),
    ])?;
    let vfs = Vfs::builder()
        .layer("loose", DirSource::optional("assets"))
        .layer("embedded", embedded)
        .build();

    writeln!(out, "{}", vfs.read_to_string("text/end.txt")?)?;
    let names: Vec<String> = vfs.files("text").into_iter().map(String::from).collect();
    writeln!(out, "[{}]", names.join(" "))?;
    writeln!(out, "{:?}", vfs.disk_path("text/end.txt").unwrap_or_default())?;
    Ok(())
}
