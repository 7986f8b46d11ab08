//! `rpack web-module`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use lysa_lazy_packs::{JAVASCRIPT_MODULE, WASM_READER, WASM_READER_FILE_NAME};
use lysa_replace::{Kind, replace_file};

const DECODER: Kind = Kind::new("a WebAssembly module", |head| head.starts_with(b"\0asm"));

/// Print lysa-packs.js, the module that loads a cooked game in a browser
#[derive(clap::Args)]
pub struct Arguments {
    /// Instead write DIR/lysa-packs.wasm, which the module needs beside a compressed game.rpack
    #[arg(long, value_name = "DIR")]
    decoder: Option<PathBuf>,
}

pub fn run(Arguments { decoder }: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let Some(folder) = decoder else { return Ok(stdout.write_all(JAVASCRIPT_MODULE.as_bytes())?) };
    let path = folder.join(WASM_READER_FILE_NAME);
    DECODER.check_replaceable(&path)?;
    Ok(replace_file(&path, WASM_READER)?)
}
