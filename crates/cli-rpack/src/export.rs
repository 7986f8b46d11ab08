//! `rpack export`: an `.assets` file back to glTF.

use std::io::{Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use lysa_assets_format::raw::MAGIC;
use lysa_cli_support::{ByteSize, Kind, Overwrite, tell, write_line, wrong_usage};

use crate::subject::Subject;

/// Write the whole model of an .assets file as binary glTF, with PNG images
///
/// For a file inside a pack, add its path there: `rpack export game.rpack res/ship.assets -o ship.glb`.
#[derive(clap::Args)]
pub struct Arguments {
    /// The .assets file, or the pack that holds it
    file: PathBuf,
    /// The file's path in that pack
    path: Option<String>,
    /// The .glb file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn run(arguments: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let Arguments { file, path, output, overwrite } = arguments;
    if output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gltf")) {
        wrong_usage("the export is binary glTF, so name it .glb");
    }
    let Subject { name, mut stream, .. } = Subject::open(file, path.as_deref())?;
    let mut head = Vec::new();
    stream.by_ref().take(MAGIC.len() as u64).read_to_end(&mut head).context(name.clone())?;
    ensure!(
        head == MAGIC,
        "{name} is not an .assets file; for one inside a pack, add the path there"
    );
    let mut glb = overwrite.create(output, Kind::GLB, [file])?;
    let bytes = stream.into_bytes().context(name.clone())?;
    let export = lysa_convert::export(&bytes).context(name)?;
    tell("warning", &export.warnings);
    glb.write_all(&export.glb).with_context(|| output.display().to_string())?;
    glb.commit()?;
    let len = ByteSize(export.glb.len() as u64);
    Ok(write_line(stdout, format_args!("{}: {len}", output.display()))?)
}
