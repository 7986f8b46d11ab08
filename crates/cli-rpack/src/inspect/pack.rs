//! What an `.rpack` or a zip holds.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use lysa_cli_support::{ByteSize, counted, write_table};
use lysa_pack::{Archive, ArchiveEntry, ArchiveKind};
use lysa_vfs::AssetPath;
use serde::Serialize;

use crate::list::{self, Row};
use crate::output;

#[derive(Serialize)]
struct Description<'a> {
    format: &'static str,
    file_bytes: u64,
    content_bytes: u64,
    checksums: bool,
    kinds: Vec<Kind>,
    entries: Vec<Row<'a>>,
}

/// All files of one extension.
#[derive(Serialize)]
struct Kind {
    extension: String,
    files: usize,
    bytes: u64,
}

pub fn print(archive: &Archive, json: bool, stdout: &mut dyn Write) -> Result<()> {
    let entries = archive.entries();
    let pack = Description {
        format: match archive.kind() {
            ArchiveKind::Zip => "zip",
            ArchiveKind::Framed => "framed rpack",
            ArchiveKind::LysaZstd => "lysa-zstd rpack",
            _ => "rpack",
        },
        file_bytes: archive.file_len(),
        content_bytes: entries.iter().fold(0, |sum, entry| entry.len.saturating_add(sum)),
        checksums: archive.has_checksums(),
        kinds: kinds(&entries),
        entries: entries.iter().map(Row::from).collect(),
    };
    if json {
        return output::json(stdout, &pack);
    }
    writeln!(
        stdout,
        "{}, {}: {} with {}, {} checksums\n",
        pack.format,
        ByteSize(pack.file_bytes),
        counted(entries.len(), "file"),
        ByteSize(pack.content_bytes),
        if pack.checksums { "with" } else { "no" },
    )?;
    let kinds = pack.kinds.iter();
    let rows = kinds.map(|kind| {
        [kind.extension.clone(), kind.files.to_string(), ByteSize(kind.bytes).to_string()]
    });
    write_table(stdout, ["Extension", ">Files", ">Size"], rows)?;
    writeln!(stdout)?;
    list::print_table(stdout, &pack.entries)
}

/// The largest first.
fn kinds(entries: &[ArchiveEntry<'_>]) -> Vec<Kind> {
    let mut totals = BTreeMap::<String, (usize, u64)>::new();
    for entry in entries {
        let path = AssetPath::clean(entry.path).unwrap_or_default();
        let (files, bytes) =
            totals.entry(path.extension().unwrap_or("").to_lowercase()).or_default();
        (*files, *bytes) = (*files + 1, bytes.saturating_add(entry.len));
    }
    let mut kinds: Vec<Kind> = totals
        .into_iter()
        .map(|(extension, (files, bytes))| Kind { extension, files, bytes })
        .collect();
    kinds.sort_by_key(|kind| Reverse(kind.bytes));
    kinds
}
