//! `rpack cat`.

use std::io::{Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use lysa_vfs::AssetPath;

use crate::open::open_pack;

/// Write files of a pack to stdout
#[derive(clap::Args)]
pub struct Arguments {
    /// An .rpack or a zip
    pack: PathBuf,
    /// The files' paths in the pack, with or without app://
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<String>,
}

pub fn run(arguments: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let archive = open_pack(&arguments.pack)?;
    let pack = arguments.pack.display();
    let mut buffer = vec![0; 256 << 10];
    for path in &arguments.paths {
        let mut stream =
            archive.vfs().open(AssetPath::clean(path)?).with_context(|| format!("in {pack}"))?;
        loop {
            match stream.read(&mut buffer).with_context(|| format!("in {pack}: {path}"))? {
                0 => break,
                count => stdout.write_all(&buffer[..count])?,
            }
        }
    }
    Ok(())
}
