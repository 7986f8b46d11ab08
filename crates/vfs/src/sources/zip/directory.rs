//! Reads a zip's central directory and decides what may be mounted.

use std::collections::HashMap;
use std::io;

use rawzip::{ZipArchive, ZipFileHeaderRecord, ZipLocator};

use super::entry::{self, ZipEntry};
use crate::error::invalid_data;
use crate::path::{AssetPath, AssetPathBuf};
use crate::source::Kind;
use crate::sources::tree::DirectoryTree;
use crate::storage::Storage;

const LOCAL_HEADER_LEN: u64 = 30;
/// Where the end record says where the directory starts.
const DIRECTORY_OFFSET_FIELD: u64 = 16;

#[derive(Default)]
pub(super) struct Directory {
    pub entries: Vec<ZipEntry>,
    pub tree: DirectoryTree,
    /// What was mended or passed over.
    pub warnings: Vec<String>,
    /// The warning that the end record counts more entries than there are.
    pub shortfall: Option<String>,
    by_path: HashMap<AssetPathBuf, usize>,
    absolute_names: usize,
}

impl Directory {
    pub fn read(storage: Storage) -> io::Result<(ZipArchive<Storage>, Self)> {
        let mut buffer = vec![0; rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
        let len = storage.len();
        let archive = ZipLocator::new()
            .locate_in_reader(storage, &mut buffer, len)
            .map_err(|(_, error)| describe(error))?;
        refuse_inner_directory(&archive)?;

        let (mut directory, mut count) = (Self::default(), 0);
        let mut records = archive.entries(&mut buffer);
        while let Some(record) = records.next_entry().map_err(describe)? {
            directory.add(&record)?;
            count += 1;
        }
        directory.compare_counts(archive.entries_hint(), count);
        directory.refuse_overlaps(archive.directory_offset())?;
        directory.index();
        Ok((archive, directory))
    }

    /// With the entry's number.
    pub fn find(&self, path: &AssetPath) -> Option<(usize, &ZipEntry)> {
        self.by_path.get(path).map(|&number| (number, &self.entries[number]))
    }

    fn add(&mut self, record: &ZipFileHeaderRecord<'_>) -> io::Result<()> {
        let name = entry::name(record);
        let path = entry::clean_path(&name)?;
        if entry::is_folder(record, &name) {
            self.tree.insert(&path, Kind::Directory);
        } else if !path.is_root() {
            self.absolute_names += usize::from(name.starts_with(['/', '\\']));
            self.entries.push(ZipEntry::new(record, path)?);
        } else if record.uncompressed_size_hint() > 0 {
            self.warnings.push(format!("the entry {name:?} names no file, and is passed over"));
        }
        Ok(())
    }

    fn compare_counts(&mut self, declared: u64, count: u64) {
        // Writers without zip64 let the 16-bit count wrap around, or stop it at its highest.
        if ![count, count % (1 << 16), count.min(u16::MAX.into())].contains(&declared) {
            let warning = format!("the zip declares {declared} entries and holds {count}");
            self.shortfall = (declared > count).then(|| warning.clone());
            self.warnings.push(warning);
        }
    }

    /// Entries that share their bytes are how a small zip inflates to terabytes.
    fn refuse_overlaps(&mut self, directory_offset: u64) -> io::Result<()> {
        self.entries.sort_unstable_by_key(|entry| entry.header_offset);
        let limits =
            self.entries.iter().skip(1).map(|next| next.header_offset).chain([directory_offset]);
        for (entry, limit) in self.entries.iter().zip(limits) {
            let len = LOCAL_HEADER_LEN.saturating_add(entry.stored_len);
            if entry.header_offset.saturating_add(len) > limit {
                let path = &entry.path;
                return Err(invalid_data(format!(
                    "the zip entry {path:?} overlaps what follows it, so the zip is corrupt"
                )));
            }
        }
        Ok(())
    }

    fn index(&mut self) {
        self.entries.sort_by(|a, b| a.path.cmp(&b.path));
        self.entries.dedup_by(|later, first| {
            let is_twin = later.path == first.path;
            if is_twin && (later.len, later.crc32) != (first.len, first.crc32) {
                first.method = Err("it is stored twice, with different content".into());
            }
            is_twin
        });
        // In this order, what lies under a name is in the tree before the name itself is judged.
        let mut files = Vec::with_capacity(self.entries.len());
        for entry in self.entries.drain(..).rev() {
            if self.tree.stat(&entry.path).is_none() {
                self.tree.insert(&entry.path, Kind::File);
                files.push(entry);
            } else if entry.len > 0 {
                let path = entry.path;
                self.warnings
                    .push(format!("{path} is both a file and a folder; only the folder is served"));
            }
        }
        self.entries.extend(files.into_iter().rev());
        self.by_path = self.entries.iter().map(|entry| entry.path.clone()).zip(0..).collect();
        if self.absolute_names > 0 {
            self.warnings.push("names that start with / are served without it".into());
        }
    }
}

/// In a zip cut off after a zip stored in it, the last directory is the inner one's. That one does
/// not lie where it says, although the file starts like a zip.
fn refuse_inner_directory(archive: &ZipArchive<Storage>) -> io::Result<()> {
    let storage = archive.get_ref();
    let field = storage.read(archive.eocd_offset() + DIRECTORY_OFFSET_FIELD, 4)?;
    let says = |offset: u64| field[..] == offset.to_le_bytes()[..4];
    let offset = archive.directory_offset();
    let is_in_place = offset > 0 && (says(offset) || says(u32::MAX.into()));
    if !is_in_place && storage.head()?.starts_with(b"PK\x03\x04") {
        return Err(invalid_data("the zip is cut off or corrupt: its directory is another zip's"));
    }
    Ok(())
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
