//! One record of a zip's central directory: its name, and whether it can be served.

use std::borrow::Cow;
use std::io;

use rawzip::extra_fields::ExtraFieldId;
use rawzip::{ZipArchiveEntryWayfinder, ZipFileHeaderRecord};

use super::method::Method;
use crate::error::invalid_data;
use crate::path::{AssetPath, AssetPathBuf, MAX_ZIP_LEVELS};

/// Bytes 128 to 255 of the code page that zips use when they are not UTF-8.
const CP437: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
                     └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";
const UNICODE_PATH: ExtraFieldId = ExtraFieldId::new(0x7075);
const DOS_DIRECTORY: u32 = 0x10;
const UNIX_TYPE: u32 = 0o170_000;
const UNIX_DIRECTORY: u32 = 0o040_000;

/// A file in a zip.
#[derive(Clone, Debug)]
pub struct ZipEntry {
    /// Its cleaned name.
    pub path: AssetPathBuf,
    /// Its length after inflating.
    pub len: u64,
    /// Its length in the zip.
    pub stored_len: u64,
    /// The CRC-32 of its content.
    pub crc32: u32,
    /// How to read it, or else why it cannot be read.
    pub(super) method: Result<Method, Box<str>>,
    pub(super) wayfinder: ZipArchiveEntryWayfinder,
    pub(super) header_offset: u64,
    /// To compare with the name in the local header.
    pub(super) name_hash: u32,
}

impl ZipEntry {
    pub(super) fn new(record: &ZipFileHeaderRecord<'_>, path: AssetPathBuf) -> io::Result<Self> {
        let (method, stored_len) = (Method::of(record), record.compressed_size_hint());
        // Where a stored entry's two lengths differ, the checksum tells whether this one is right.
        let len =
            if method == Ok(Method::Store) { stored_len } else { record.uncompressed_size_hint() };
        if method.as_ref().is_ok_and(|method| len > stored_len.saturating_mul(method.max_ratio())) {
            return Err(invalid_data(format!(
                "the zip entry {path:?} claims {len} bytes, which its {stored_len} cannot hold"
            )));
        }
        Ok(Self {
            path,
            len,
            stored_len,
            crc32: record.crc32(),
            method,
            wayfinder: record.wayfinder(),
            header_offset: record.local_header_offset(),
            name_hash: name_hash(record.file_path().as_ref()),
        })
    }
}

/// Some tools mark a folder only by its attributes, with no slash after its name.
pub(super) fn is_folder(record: &ZipFileHeaderRecord<'_>, name: &str) -> bool {
    let attributes = record.external_attributes();
    let is_marked =
        attributes & DOS_DIRECTORY != 0 || (attributes >> 16) & UNIX_TYPE == UNIX_DIRECTORY;
    name.ends_with(['/', '\\']) || is_marked && record.uncompressed_size_hint() == 0
}

/// Many tools write UTF-8 without saying so, and others put it in a field of its own.
pub(super) fn name<'a>(record: &'a ZipFileHeaderRecord<'_>) -> Cow<'a, str> {
    let raw = record.file_path().as_bytes();
    let from_cp437 = |&byte: &u8| match byte.checked_sub(128) {
        Some(high) => CP437.chars().nth(high.into()),
        None => Some(char::from(byte)),
    };
    let text = unicode_path(record, raw).or_else(|| str::from_utf8(raw).ok());
    text.map_or_else(|| raw.iter().filter_map(from_cp437).collect(), Cow::Borrowed)
}

/// The field holds the old name's CRC-32, which tells when another tool has renamed the entry.
fn unicode_path<'a>(record: &'a ZipFileHeaderRecord<'_>, raw_name: &[u8]) -> Option<&'a str> {
    let (_, field) = record.extra_fields().find(|(id, _)| *id == UNICODE_PATH)?;
    let (crc, name) = field.strip_prefix(&[1])?.split_first_chunk()?;
    let is_current = u32::from_le_bytes(*crc) == crc32fast::hash(raw_name);
    str::from_utf8(name).ok().filter(|name| is_current && !name.is_empty())
}

/// Leading slashes are dropped, as `unzip` does, and Windows PowerShell's backslashes are turned.
pub(super) fn clean_path(name: &str) -> io::Result<AssetPathBuf> {
    let path = AssetPath::clean(name.trim_start_matches(['/', '\\']))
        .map_err(|error| invalid_data(format!("the zip entry {error}")))?;
    if path.segments().nth(MAX_ZIP_LEVELS).is_some() {
        return Err(invalid_data(format!(
            "the zip entry \"{path:.60}...\" is deeper than the limit of {MAX_ZIP_LEVELS} levels"
        )));
    }
    Ok(path)
}

pub(super) fn name_hash(raw_name: &[u8]) -> u32 {
    let turned = raw_name.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte });
    turned.fold(0, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
}
