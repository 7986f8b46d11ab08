//! Checks the bytes that opening a pack does not touch.

use core::ops::Range;
use std::io::{self, Read, Seek};
use std::string::String;
use std::vec::Vec;

use crate::raw::{self, Seal};
use crate::scan::Input;
use crate::seekable::Seekable;
use crate::{Entry, Index};

const CHUNK: u64 = 256 << 10;

/// A fault that [`verify`] found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Damage {
    /// An entry's data does not match its checksum.
    #[error("{path}: its data is damaged (CRC-32 {found:08x}, expected {expected:08x})")]
    Data {
        /// The entry's path.
        path: String,
        /// The stored CRC-32.
        expected: u32,
        /// The CRC-32 of the data.
        found: u32,
    },
    /// The padding that starts at this offset is not all zeros.
    #[error("the padding at byte {0} is damaged")]
    Padding(u64),
    /// The file is this many bytes longer than it was written.
    #[error("{0} bytes were appended after the pack was built")]
    Appended(u64),
    /// The checksum block lies after more entries than the header counts.
    #[error("the entry count is damaged: the header says {stated}, the directory holds {actual}")]
    Count {
        /// The header's count.
        stated: u32,
        /// The number of records before the checksum block.
        actual: u32,
    },
}

/// Reads the pack that `index` was made from, in constant memory per entry, and returns every fault.
///
/// With checksums, this and [`Index::read`] together cover every byte of the file. Without them,
/// damage to the data cannot be seen.
pub fn verify(index: &Index, reader: impl Read + Seek) -> io::Result<Vec<Damage>> {
    let mut input = Seekable::new(reader)?;
    let summary = index.summary();
    let mut entries: Vec<Entry<'_>> = index.entries().collect();
    entries.sort_by_key(|entry| (entry.offset, entry.size));
    if !summary.has_checksums {
        let data_start = entries.first().map_or(summary.len, |entry| entry.offset);
        return Ok(find_true_count(&mut input, summary.count, data_start)?.into_iter().collect());
    }

    let mut damage = Vec::new();
    let mut position = raw::sums_offset(summary.count, summary.count);
    for sharing in entries.chunk_by(|a, b| (a.offset, a.size) == (b.offset, b.size)) {
        let data = sharing[0].offset..sharing[0].offset + sharing[0].size;
        let mut is_zero = true;
        stream(&mut input, position..data.start, |bytes| is_zero &= bytes.iter().all(|&b| b == 0))?;
        if !is_zero {
            damage.push(Damage::Padding(position));
        }
        position = position.max(data.end);

        let mut crc = crc32fast::Hasher::new();
        stream(&mut input, data, |bytes| crc.update(bytes))?;
        let found = crc.finalize();
        damage.extend(sharing.iter().filter_map(|entry| {
            let expected = entry.crc32.filter(|&expected| expected != found)?;
            Some(Damage::Data { path: entry.path.into(), expected, found })
        }));
    }
    let appended = summary.len - summary.recorded_len.unwrap_or(summary.len);
    damage.extend((appended > 0).then_some(Damage::Appended(appended)));
    Ok(damage)
}

/// A count made smaller hides the checksum block, which would pass for a pack without one.
fn find_true_count<I: Input>(
    input: &mut I,
    stated: u32,
    data_start: u64,
) -> Result<Option<Damage>, I::Error> {
    let candidates = (stated..=u32::MAX).skip(1);
    for actual in candidates.take_while(|&count| raw::record_offset(count) < data_start) {
        let seal = input.peek::<Seal>(raw::record_offset(actual))?;
        if seal.is_some_and(|seal| seal.magic == raw::SEAL_MAGIC) {
            return Ok(Some(Damage::Count { stated, actual }));
        }
    }
    Ok(None)
}

fn stream<I: Input>(
    input: &mut I,
    range: Range<u64>,
    mut visit: impl FnMut(&[u8]),
) -> Result<(), I::Error> {
    for start in range.clone().step_by(CHUNK as usize) {
        visit(input.window(start..range.end.min(start + CHUNK))?);
    }
    Ok(())
}
