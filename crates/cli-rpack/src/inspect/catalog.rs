//! The packs that a lazy build's `packs.json` lists.

use std::io::Write;

use anyhow::Result;
use lysa_cli_support::{ByteSize, counted, write_table};
use lysa_lazy_packs::{Catalog, PackInfo};
use serde_json::{Value, json};

use crate::output;

pub fn print(catalog: &Catalog, json: bool, stdout: &mut dyn Write) -> Result<()> {
    let packs = catalog.packs();
    if json {
        let describe = |PackInfo { name, size, sha256, paths, .. }: &PackInfo| json!({ "name": name, "size": size, "sha256": sha256, "paths": paths });
        let packs: Value = packs.iter().map(describe).collect();
        return output::json(stdout, &json!({ "format": "catalog", "packs": packs }));
    }
    writeln!(stdout, "catalog of a lazy build: {}\n", counted(packs.len(), "pack"))?;
    let rows = packs.iter().map(|pack| {
        let (files, size) = (pack.paths.len().to_string(), ByteSize(pack.size).to_string());
        [pack.name.clone(), files, size, pack.sha256.clone()]
    });
    Ok(write_table(stdout, ["Pack", ">Files", ">Size", "SHA-256"], rows)?)
}
