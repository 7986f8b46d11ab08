//! A folder of loose files over a pack of the same folder, and one file decoded on a worker.

use std::fs;
use std::io::Write;

use lysa_loader::{BoxError, Loader};
use lysa_vfs::Vfs;

fn main() -> Result<(), BoxError> {
    run(&mut std::io::stdout())
}

pub(crate) fn run(out: &mut impl Write) -> Result<(), BoxError> {
    let scratch = tempfile::tempdir()?;
    let (folder, pack) = (scratch.path().join("assets"), scratch.path().join("example.rpack"));
    fs::create_dir_all(folder.join("text"))?;
    fs::write(folder.join("text/intro.txt"), "Once upon a time")?;
    fs::write(
        &pack,
        lysa_rpack::to_vec(&[("text/intro.txt", "Once upon a time")], Default::default())?,
    )?;

    let vfs = Vfs::mount([folder, pack])?;
    writeln!(out, "{}", vfs.read_to_string("text/intro.txt")?)?;
    let names: Vec<String> = vfs.files("").into_iter().map(String::from).collect();
    writeln!(out, "[{}]", names.join(" "))?;

    let loader = Loader::new(vfs, 0);
    let upper =
        loader.load("text/intro.txt", |bytes| str::from_utf8(&bytes).map(str::to_uppercase));
    writeln!(out, "{}", upper.wait()?)?;
    Ok(())
}
