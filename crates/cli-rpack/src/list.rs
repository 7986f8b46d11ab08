//! `rpack list`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use lysa_cli_support::{write_line, write_table};
use lysa_pack::ArchiveEntry;
use serde::Serialize;

use crate::open::open_pack;
use crate::output;

/// List the files of a pack, one path a line
#[derive(clap::Args)]
pub struct Arguments {
    /// An .rpack or a zip
    pack: PathBuf,
    /// Add each file's size, stored size, offset and checksum
    #[arg(short, long)]
    long: bool,
    /// Print all of that as JSON
    #[arg(long, conflicts_with = "long")]
    json: bool,
}

#[derive(Serialize)]
pub struct Row<'a> {
    path: &'a str,
    size: u64,
    stored_size: u64,
    offset: Option<u64>,
    crc32: Option<String>,
}

impl<'a> From<&ArchiveEntry<'a>> for Row<'a> {
    fn from(entry: &ArchiveEntry<'a>) -> Self {
        Self {
            path: entry.path,
            size: entry.len,
            stored_size: entry.stored_len,
            offset: entry.offset,
            crc32: entry.crc32.map(|crc| format!("{crc:08x}")),
        }
    }
}

pub fn run(arguments: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let archive = open_pack(&arguments.pack)?;
    let rows: Vec<Row<'_>> = archive.entries().iter().map(Row::from).collect();
    if arguments.json {
        output::json(stdout, &rows)
    } else if arguments.long {
        print_table(stdout, &rows)
    } else {
        Ok(rows.iter().try_for_each(|row| write_line(stdout, row.path))?)
    }
}

pub fn print_table(stdout: &mut dyn Write, rows: &[Row<'_>]) -> Result<()> {
    let cells = rows.iter().map(|row| {
        [
            row.size.to_string(),
            row.stored_size.to_string(),
            row.offset.map_or("-".into(), |offset| offset.to_string()),
            row.crc32.clone().unwrap_or("-".into()),
            row.path.into(),
        ]
    });
    Ok(write_table(stdout, [">Size", ">Stored", ">Offset", "CRC-32", "Path"], cells)?)
}
