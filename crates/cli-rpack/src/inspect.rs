//! `rpack inspect`: finds the file, tells its format by content, and hands it to that format's module.

mod assets;
mod catalog;
mod pack;
mod skap;

use std::io::{Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use lysa_lazy_packs::Catalog;
use lysa_pack::Archive;
use lysa_vfs::text;

use crate::open::open_pack;
use crate::subject::Subject;

const ARCHIVE_MAGICS: [&[u8]; 3] = [&lysa_rpack::MAGIC, &lysa_rpack::FRAMED_MAGIC, b"PK"];

/// Describe an .assets, .skap, .rpack, zip or packs.json, told by its content
///
/// For a file inside a pack, add its path there: `rpack inspect game.rpack res/ship.assets`.
#[derive(clap::Args)]
pub struct Arguments {
    /// The file, or the pack that holds it
    file: PathBuf,
    /// The file's path in that pack
    path: Option<String>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    /// Of an .assets, describe what Lysa sees and not the whole model
    #[arg(long)]
    lysa: bool,
}

pub fn run(arguments: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let Subject { name, on_disk, mut stream } =
        Subject::open(&arguments.file, arguments.path.as_deref())?;
    let mut head = Vec::new();
    stream.by_ref().take(64).read_to_end(&mut head).context(name.clone())?;

    if head.starts_with(&lysa_assets_format::raw::MAGIC) {
        let bytes = stream.into_bytes().context(name.clone())?;
        assets::print(&bytes, arguments.lysa, arguments.json, stdout).context(name)
    } else if ARCHIVE_MAGICS.iter().any(|magic| head.starts_with(magic)) {
        let archive = match on_disk {
            Some(path) => open_pack(&path)?,
            None => Archive::from_bytes(&name, stream.into_bytes().context(name.clone())?)?,
        };
        pack::print(&archive, arguments.json, stdout)
    } else if head.starts_with(&::skap::MAGIC) {
        skap::print(stream, arguments.json, stdout).context(name)
    } else if is_like_a_catalog(&head) {
        let bytes = stream.into_bytes().context(name.clone())?;
        let catalog =
            Catalog::parse(&bytes).context(format!("{name} is not a valid packs.json"))?;
        catalog::print(&catalog, arguments.json, stdout)
    } else {
        bail!("{name}: {}", explain_unknown(&head))
    }
}

/// JSON has no magic number, so this goes by the names of the first members.
fn is_like_a_catalog(head: &[u8]) -> bool {
    let text = String::from_utf8_lossy(head);
    text.trim_start_matches('\u{feff}').trim_start().starts_with('{') && text.contains("\"packs\"")
}

fn explain_unknown(head: &[u8]) -> &'static str {
    if head.is_empty() {
        "the file is empty"
    } else if text::is_git_lfs_pointer(head) {
        "it is a Git LFS pointer, not the file itself; run `git lfs pull`"
    } else if head.starts_with(b"glTF") {
        "it is a glTF file; convert it with gltf2lysa first"
    } else {
        "it is not an .assets, .skap, .rpack, zip or packs.json"
    }
}
