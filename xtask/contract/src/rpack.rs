//! The contract of `.rpack`.

use std::io::{Cursor, Write};
use std::mem::offset_of;

use anyhow::Result;
use lysa_rpack::raw::{self, Header, Record, Seal};
use lysa_rpack::{Layout, Pack, Writer, to_vec};
use serde_json::{Value, json};
use zerocopy::FromBytes;

use crate::case::{Case, Format, golden, invalid, patched, pattern, variant_name};
use crate::json::hex;

pub const FORMAT: Format = Format { suffix: ".rpack", cases, describe };

const FILES: [(&str, &str); 2] = [("lib/main.lua", "print(1)\n"), ("res/café one.json", "{}")];
const FIRST: usize = raw::record_offset(0) as usize;
const SECOND: usize = raw::record_offset(1) as usize;
const END: usize = raw::record_offset(2) as usize;
const OFFSET: usize = offset_of!(Record, offset);
const SIZE: usize = offset_of!(Record, size);

fn describe(file: &[u8]) -> Result<Value, String> {
    let entries = Pack::parse(file).map_err(variant_name)?.entries().map(|(entry, data)| {
        json!({ "path": entry.path, "offset": entry.offset, "crc32": entry.crc32, "data": hex(data) })
    });
    Ok(json!({ "entries": entries.collect::<Value>() }))
}

/// With padding, an empty file, the longest path and shared data.
pub fn checked() -> Result<Vec<u8>> {
    let mut writer = Writer::new(Cursor::new(Vec::new()), 4, Layout::Checked)?;
    let first = writer.start_entry("shaders/ramp.spv")?;
    writer.write_all(&pattern(0, 21))?;
    writer.start_entry("res/empty")?;
    writer.start_entry(&"long/".repeat(52)[1..=lysa_rpack::MAX_PATH_LEN])?;
    writer.write_all(b"end")?;
    writer.share_entry("shaders/copy.spv", first)?;
    Ok(writer.finish()?.into_inner())
}

fn cases() -> Result<Vec<Case>> {
    let (plain, sealed) = (to_vec(&FILES, Layout::Reference)?, to_vec(&FILES, Layout::Checked)?);
    let set = |offset, value: u64| patched(&plain, offset, value.to_le_bytes());
    let from_blob =
        patched(&set(FIRST + OFFSET, 0), SECOND + OFFSET, (FILES[0].1.len() as u64).to_le_bytes());
    let repeated = to_vec(&[("a", "first"), ("a", "second"), ("last", "")], Layout::Reference)?;
    Ok(vec![
        golden("empty", to_vec(&FILES[..0], Layout::Reference)?),
        golden("reference", plain.clone()),
        golden("checked", checked()?),
        golden("offsets-from-the-blob", from_blob),
        golden("repeated-path", repeated),
        golden("later-checksum-version", with_seal_version(&sealed, 2)),
        golden(
            "data-that-spells-a-block",
            to_vec(&[("block", &sealed[END..])], Layout::Reference)?,
        ),
        invalid("wrong-magic", "NotAPack", patched(&plain, 5, b"Z")),
        invalid(
            "version-2",
            "UnsupportedVersion",
            patched(&plain, offset_of!(Header, version), [2]),
        ),
        invalid("281-byte-entries", "LaterEntryFormat", later_format()?),
        invalid("no-bytes", "CutOff", Vec::new()),
        invalid("cut-in-directory", "CutOff", plain[..END - 1].to_vec()),
        invalid("huge-count", "CutOff", patched(&plain, offset_of!(Header, count), [0xff; 4])),
        invalid("shorter-than-recorded", "CutOff", sealed[..sealed.len() - 1].to_vec()),
        invalid("empty-path", "BadPath", patched(&plain, SECOND, [0])),
        invalid("unterminated-path", "BadPath", patched(&plain, SECOND, [b'x'; 256])),
        invalid("path-not-utf8", "BadPath", patched(&plain, SECOND, [0xff])),
        invalid("cut-in-data", "PastEnd", plain[..plain.len() - 1].to_vec()),
        invalid("size-wraps", "PastEnd", set(SECOND + SIZE, u64::MAX)),
        invalid("data-in-directory", "InsideDirectory", set(SECOND + OFFSET, 20)),
        invalid("damaged-record", "DamagedRecord", patched(&sealed, SECOND, b"R")),
        invalid(
            "damaged-seal",
            "DamagedChecksums",
            patched(&sealed, END + offset_of!(Seal, file_len), [0]),
        ),
        invalid(
            "damaged-sums",
            "DamagedChecksums",
            patched(&sealed, END + size_of::<Seal>(), [0; 8]),
        ),
    ])
}

fn with_seal_version(sealed: &[u8], version: u32) -> Vec<u8> {
    let mut file = sealed.to_vec();
    let (seal, _) = Seal::mut_from_prefix(&mut file[END..]).expect("a seal lies there");
    seal.version.set(version);
    seal.own_crc.set(seal.compute_own_crc());
    file
}

/// One uncompressed entry.
fn later_format() -> Result<Vec<u8>> {
    let (_, data) = FILES[0];
    let start = (FIRST + size_of::<raw::LaterRecord>()) as u64;
    let head =
        patched(&to_vec(&FILES[..1], Layout::Reference)?, FIRST + OFFSET, start.to_le_bytes());
    Ok([&head[..SECOND], &(data.len() as u64).to_le_bytes(), &[0], data.as_bytes()].concat())
}
