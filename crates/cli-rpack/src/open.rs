//! Opening a pack for a command.

use std::path::Path;

use lysa_cli_support::tell;
use lysa_pack::{Archive, Result};

/// Opens the pack, and warns of its flaws.
pub fn open_pack(path: &Path) -> Result<Archive> {
    let archive = Archive::open(path)?;
    tell("warning", archive.warnings().iter().map(|flaw| format!("{}: {flaw}", path.display())));
    Ok(archive)
}
