//! The borrowed view of a pack in memory.

use core::fmt;

use zerocopy::FromBytes;

use crate::raw::{self, Record, Sums};
use crate::scan::scan;
use crate::{ParseError, Summary};

/// One resource, as the directory describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// The path as it is stored, which need not be clean or unique.
    pub path: &'a str,
    /// Where the data starts, from the start of the file.
    pub offset: u64,
    /// The length of the data.
    pub size: u64,
    /// The CRC-32 of the data, if the pack has checksums.
    pub crc32: Option<u32>,
}

/// A pack in memory whose directory has been checked, so that reading it cannot fail.
///
/// Lookups here scan the directory. For many of them, build an `Index`.
#[derive(Clone, Copy)]
pub struct Pack<'data> {
    bytes: &'data [u8],
    records: &'data [Record],
    sums: &'data [Sums],
    summary: Summary,
}

impl<'data> Pack<'data> {
    /// Checks the header, every path and range, and the directory's checksum if there is one.
    /// The resources' data is not touched.
    pub fn parse(bytes: &'data [u8]) -> Result<Self, ParseError> {
        let summary = scan(&mut { bytes }, &mut ())?;
        let count = summary.count;
        let records = &bytes[raw::record_offset(0) as usize..raw::record_offset(count) as usize];
        let sums = match summary.has_checksums {
            true => {
                &bytes[raw::sums_offset(count, 0) as usize..raw::sums_offset(count, count) as usize]
            }
            false => &[],
        };
        Ok(Self {
            bytes,
            records: FromBytes::ref_from_bytes(records).unwrap_or_default(),
            sums: FromBytes::ref_from_bytes(sums).unwrap_or_default(),
            summary,
        })
    }

    /// What kind of pack this is.
    pub fn summary(&self) -> Summary {
        self.summary
    }

    /// Each entry with its data, in directory order.
    pub fn entries(
        &self,
    ) -> impl ExactSizeIterator<Item = (Entry<'data>, &'data [u8])> + use<'data> {
        let pack = *self;
        pack.records.iter().enumerate().map(move |(number, record)| {
            let path = record.path_bytes().and_then(|path| str::from_utf8(path).ok());
            let entry = Entry {
                path: path.unwrap_or_default(),
                offset: record.offset.get() + pack.summary.offset_base,
                size: record.size.get(),
                crc32: pack.sums.get(number).map(|sums| sums.data_crc.get()),
            };
            (entry, &pack.bytes[entry.offset as usize..][..entry.size as usize])
        })
    }

    /// The data of the first entry whose path is exactly `path`.
    pub fn get(&self, path: &str) -> Option<&'data [u8]> {
        self.entries().find(|(entry, _)| entry.path == path).map(|(_, data)| data)
    }

    /// Whether an entry's path is exactly `path`.
    pub fn contains(&self, path: &str) -> bool {
        self.get(path).is_some()
    }

    /// Whether an entry's path starts with the text `prefix`.
    pub fn contains_prefix(&self, prefix: &str) -> bool {
        self.entries().any(|(entry, _)| entry.path.starts_with(prefix))
    }
}

impl fmt::Debug for Pack<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pack").field(&self.summary).finish()
    }
}
