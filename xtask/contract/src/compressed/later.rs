//! The contract of the pack with Lysa's later record.

use std::io::{Cursor, Write};

use anyhow::Result;
use lysa_rpack::later::{Directory, Error, Writer};
use serde_json::{Value, json};

use super::zstandard::{SCRIPT_FRAME, script};
use crate::case::{Case, Format, golden, invalid, patched, variant_name};
use crate::json::hex;

pub const FORMAT: Format = Format { suffix: ".rpack-later", cases, describe };

const FIRST: usize = 14;
const RECORD_LEN: usize = 281;
const DATA: usize = FIRST + 3 * RECORD_LEN;
const FOOTER_LEN: usize = 3 * 4 + 12;

fn describe(pack: &[u8]) -> Result<Value, String> {
    let kind = |error| match error {
        Error::Pack(error) => variant_name(error),
        error => variant_name(error),
    };
    let directory = Directory::parse(pack).map_err(kind)?;
    let entries = directory.entries().map(|entry| {
        let data = entry.decode(&pack[entry.offset as usize..][..entry.stored_size as usize]);
        Ok(json!({ "path": entry.path, "data": hex(&data.map_err(kind)?) }))
    });
    Ok(json!({ "entries": entries.collect::<Result<Value, String>>()? }))
}

/// A compressed entry, one that shares its data, and a stored one.
fn ours() -> Result<Vec<u8>> {
    let mut writer = Writer::new(Cursor::new(Vec::new()), 3)?;
    writer.write_all(SCRIPT_FRAME)?;
    writer.end_entry("lib/main.lua", script().len() as u64, crc32fast::hash(&script()))?;
    writer.share_entry("lib/same.lua", 0)?;
    writer.write_all(b"{}")?;
    writer.end_entry("res/café one.json", 2, crc32fast::hash(b"{}"))?;
    Ok(writer.finish()?.into_inner())
}

/// `pack`, which has no footer, with 7 more bytes in each record.
fn padded(pack: &[u8]) -> Result<Vec<u8>> {
    let mut padded = pack[..FIRST].to_vec();
    for record in pack[FIRST..DATA].chunks(RECORD_LEN) {
        let offset = u64::from_le_bytes(record[256..264].try_into()?) + 3 * 7;
        padded.extend(patched(record, 256, offset.to_le_bytes()).into_iter().chain([0; 7]));
    }
    Ok([&padded, &pack[DATA..]].concat())
}

fn cases() -> Result<Vec<Case>> {
    let sealed = ours()?;
    let bare = sealed[..sealed.len() - FOOTER_LEN].to_vec();
    Ok(vec![
        golden("with-footer", sealed.clone()),
        golden("without-footer", bare.clone()),
        golden("288-byte-records", padded(&bare)?),
        invalid("cut-in-data", "PastEnd", bare[..bare.len() - 1].to_vec()),
        invalid("cut-in-footer", "DamagedDirectory", sealed[..sealed.len() - 1].to_vec()),
        invalid("unknown-compression", "UnknownCompression", patched(&bare, FIRST + 280, [2])),
        invalid("impossible-size", "BadSize", patched(&bare, FIRST + 268, [1])),
        invalid("damaged-record", "DamagedDirectory", patched(&sealed, FIRST, b"R")),
        invalid("damaged-frame", "Compressed", patched(&bare, DATA + 14, b"R")),
        invalid("damaged-stored-data", "DamagedData", patched(&sealed, bare.len() - 1, b"R")),
    ])
}
