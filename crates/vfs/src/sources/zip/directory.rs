//! Reads a zip's central directory and decides what may be mounted.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;

use rawzip::{
    CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipFileHeaderRecord, ZipLocator,
};

use crate::error::invalid_data;
use crate::storage::Storage;
use crate::{AssetPath, AssetPathBuf, DirectoryTree, Kind, MAX_ZIP_LEVELS};

/// Deflate cannot code more than 258 bytes in two bits.
const MAX_DEFLATE_RATIO: u64 = 1032;
const LOCAL_HEADER_LEN: u64 = 30;

/// Bytes 128 to 255 of the code page that zips use when they are not UTF-8.
const CP437: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
                     └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

/// A file in a zip.
#[derive(Clone, Debug)]
pub struct ZipEntry {
    /// Its cleaned name.
    pub path: AssetPathBuf,
    /// Its length after inflating.
    pub len: u64,
    /// Its length in the zip.
    pub stored_len: u64,
    /// Deflated, or else stored as it is.
    pub is_deflated: bool,
    /// The CRC-32 of its content.
    pub crc32: u32,
    pub(super) wayfinder: ZipArchiveEntryWayfinder,
    header_offset: u64,
}

#[derive(Default)]
pub(super) struct Directory {
    pub entries: Vec<ZipEntry>,
    pub tree: DirectoryTree,
    by_path: HashMap<AssetPathBuf, usize>,
}

impl Directory {
    pub fn read(storage: Storage) -> io::Result<(ZipArchive<Storage>, Self)> {
        let mut buffer = vec![0; rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
        let len = storage.len();
        let locator = ZipLocator::new();
        let archive = locator
            .locate_in_reader(storage, &mut buffer, len)
            .map_err(|(_, error)| describe(error))?;

        let (mut directory, mut count, mut lists_offset_zero) = (Self::default(), 0_u64, false);
        let mut records = archive.entries(&mut buffer);
        while let Some(record) = records.next_entry().map_err(describe)? {
            directory.add(&record)?;
            count += 1;
            lists_offset_zero |= record.local_header_offset() == 0;
        }
        // Writers without zip64 let the 16-bit count wrap around.
        let declared = archive.entries_hint();
        if declared != count && declared != count % (1 << 16) {
            let message =
                format!("the zip is corrupt: it declares {declared} entries and holds {count}");
            return Err(invalid_data(message));
        }
        // In a zip cut off just after a zip stored in it, the last directory is the inner one's.
        if !lists_offset_zero && archive.get_ref().head()?.starts_with(b"PK\x03\x04") {
            return Err(invalid_data(
                "the zip is cut off or corrupt: its directory lacks its first entry",
            ));
        }
        directory.refuse_overlaps(archive.directory_offset())?;
        directory.index()?;
        Ok((archive, directory))
    }

    pub fn find(&self, path: &AssetPath) -> Option<&ZipEntry> {
        self.by_path.get(path).map(|&number| &self.entries[number])
    }

    fn add(&mut self, record: &ZipFileHeaderRecord<'_>) -> io::Result<()> {
        let name = record.file_path();
        let path = clean_name(name.as_ref())?;
        if path.segments().nth(MAX_ZIP_LEVELS).is_some() {
            return Err(invalid_data(format!(
                "the zip entry \"{path:.60}...\" is deeper than the limit of {MAX_ZIP_LEVELS} levels"
            )));
        }
        if matches!(name.as_ref().last(), Some(b'/' | b'\\')) {
            self.tree.insert(&path, Kind::Directory);
            return Ok(());
        }
        let entry = ZipEntry {
            path,
            len: record.uncompressed_size_hint(),
            stored_len: record.compressed_size_hint(),
            is_deflated: record.compression_method() == CompressionMethod::DEFLATE,
            crc32: record.crc32(),
            wayfinder: record.wayfinder(),
            header_offset: record.local_header_offset(),
        };
        if let Some(fault) = find_fault(record, &entry) {
            return Err(refusal(&entry, &fault));
        }
        self.tree.insert(&entry.path, Kind::File);
        self.entries.push(entry);
        Ok(())
    }

    /// Entries that share their bytes are how a small zip inflates to terabytes.
    fn refuse_overlaps(&mut self, directory_offset: u64) -> io::Result<()> {
        self.entries.sort_unstable_by_key(|entry| entry.header_offset);
        let limits =
            self.entries.iter().skip(1).map(|next| next.header_offset).chain([directory_offset]);
        for (entry, limit) in self.entries.iter().zip(limits) {
            if entry.header_offset.saturating_add(LOCAL_HEADER_LEN).saturating_add(entry.stored_len)
                > limit
            {
                return Err(refusal(entry, "overlaps what follows it, so the zip is corrupt"));
            }
        }
        Ok(())
    }

    fn index(&mut self) -> io::Result<()> {
        self.entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        self.by_path.reserve(self.entries.len());
        for (number, entry) in self.entries.iter().enumerate() {
            if self.tree.stat(&entry.path).is_some() {
                return Err(refusal(entry, "is both a file and a folder"));
            }
            if self.by_path.insert(entry.path.clone(), number).is_some() {
                return Err(refusal(entry, "is stored twice"));
            }
        }
        Ok(())
    }
}

fn find_fault(record: &ZipFileHeaderRecord<'_>, entry: &ZipEntry) -> Option<String> {
    let method = record.compression_method();
    let is_size_possible = match entry.is_deflated {
        true => entry.len <= entry.stored_len.saturating_mul(MAX_DEFLATE_RATIO),
        false => entry.len == entry.stored_len,
    };
    if record.flags().is_encrypted() {
        Some("is encrypted".into())
    } else if record.mode().is_symlink() {
        Some("is a symbolic link".into())
    } else if !entry.is_deflated && method != CompressionMethod::STORE {
        Some(format!("uses method {method}; only stored and deflated entries can be read"))
    } else if !is_size_possible {
        Some(format!("claims {} bytes, which its {} cannot hold", entry.len, entry.stored_len))
    } else {
        None
    }
}

fn refusal(entry: &ZipEntry, fault: &str) -> io::Error {
    invalid_data(format!("the zip entry {:?} {fault}", entry.path))
}

/// Many tools write UTF-8 without saying so, and Windows PowerShell writes backslashes.
pub(super) fn clean_name(name: &[u8]) -> io::Result<AssetPathBuf> {
    let from_cp437 = |&byte: &u8| match byte.checked_sub(128) {
        Some(high) => CP437.chars().nth(high.into()),
        None => Some(char::from(byte)),
    };
    let name = str::from_utf8(name)
        .map_or_else(|_| name.iter().filter_map(from_cp437).collect(), Cow::Borrowed);
    AssetPath::clean(&name).map_err(|error| invalid_data(format!("the zip entry {error}")))
}

pub(super) fn describe(error: rawzip::Error) -> io::Error {
    match error.into_kind() {
        rawzip::ErrorKind::IO(cause) if cause.kind() != io::ErrorKind::UnexpectedEof => cause,
        rawzip::ErrorKind::MissingEndOfCentralDirectory => {
            invalid_data("the zip is cut off, or is not a zip: no directory is at its end")
        }
        other => invalid_data(format!(
            "the zip is cut off or corrupt: {}",
            other.to_string().to_lowercase()
        )),
    }
}
