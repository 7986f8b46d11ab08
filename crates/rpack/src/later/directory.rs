use alloc::boxed::Box;
use alloc::vec::Vec;

use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, IntoBytes};

use super::entry::Entry;
use super::error::{Error, MAX_COMPRESSED_FILE_LEN};
use crate::ParseError;
use crate::raw::{self, Footer, Header, LaterRecord};
use crate::scan::{Input, read_header};

/// The checked directory of a pack with later records. It holds no data and borrows nothing.
#[derive(Clone, Debug)]
pub struct Directory {
    slots: Vec<Slot>,
    /// The slots' numbers, sorted by path and then by number.
    by_path: Vec<u32>,
}

#[derive(Clone, Debug)]
struct Slot {
    path: Box<str>,
    /// Its path is left empty.
    entry: Entry<'static>,
}

impl Directory {
    /// Checks every path, range and size of a whole pack that lies in memory.
    pub fn parse(mut bytes: &[u8]) -> Result<Self, Error> {
        Self::from_input(&mut bytes)
    }

    /// Reads only the directory and the footer. A fault in them is an error of kind `InvalidData`.
    #[cfg(feature = "std")]
    pub fn read(reader: impl std::io::Read + std::io::Seek) -> std::io::Result<Self> {
        Self::from_input(&mut crate::seekable::Seekable::new(reader)?)
    }

    /// Every entry, in directory order.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'_>> + Clone {
        self.slots.iter().map(Slot::entry)
    }

    /// The first entry whose path is exactly `path`.
    pub fn find(&self, path: &str) -> Option<Entry<'_>> {
        self.find_numbered(path).map(|(_, entry)| entry)
    }

    /// [`find`](Self::find), with the entry's place in directory order.
    pub fn find_numbered(&self, path: &str) -> Option<(usize, Entry<'_>)> {
        let path_of = |number: u32| &*self.slots[number as usize].path;
        let first = self.by_path.partition_point(|&number| path_of(number) < path);
        let number = *self.by_path.get(first).filter(|&&number| path_of(number) == path)? as usize;
        Some((number, self.slots[number].entry()))
    }

    fn from_input<I: Input, E: From<I::Error> + From<Error>>(input: &mut I) -> Result<Self, E> {
        let header = read_header(input)?;
        // Nothing says whether the records are padded, and only the right guess parses.
        let [unpadded, padded] = raw::LATER_RECORD_LENS;
        let mut read = |record_len| read_records::<I, E>(input, &header, record_len);
        let (mut slots, crc) = read(unpadded).or_else(|error| read(padded).map_err(|_| error))?;
        read_footer::<I, E>(input, &mut slots, crc)?;
        let mut by_path: Vec<u32> = (0..header.count.get()).collect();
        by_path.sort_by_key(|&number| &slots[number as usize].path);
        Ok(Self { slots, by_path })
    }
}

/// Gives the entries, and the CRC of the file up to their end.
fn read_records<I: Input, E: From<I::Error> + From<Error>>(
    input: &mut I,
    header: &Header,
    record_len: u64,
) -> Result<(Vec<Slot>, crc32fast::Hasher), E> {
    const BATCH: u32 = 256;
    let (count, len) = (header.count.get(), input.len());
    let start_of = |number: u32| raw::record_offset(0) + u64::from(number) * record_len;
    let (mut slots, mut crc) = (Vec::new(), crc32fast::Hasher::new());
    crc.update(header.as_bytes());
    for first in (0..count).step_by(BATCH as usize) {
        let batch_len = (count - first).min(BATCH) * record_len as u32;
        let batch = input.array::<u8>(start_of(first), batch_len)?;
        crc.update(batch);
        let records = batch.chunks(record_len as usize).flat_map(LaterRecord::ref_from_prefix);
        for ((record, _), number) in records.zip(first..count) {
            slots.push(Slot::new(record, number, start_of(count), len)?);
        }
    }
    Ok((slots, crc))
}

/// Gives each entry its checksum, if our footer follows the data.
fn read_footer<I: Input, E: From<I::Error> + From<Error>>(
    input: &mut I,
    slots: &mut [Slot],
    mut crc: crc32fast::Hasher,
) -> Result<(), E> {
    let Some(footer_start) = input.len().checked_sub(size_of::<Footer>() as u64) else {
        return Ok(());
    };
    let footer = input.peek::<Footer>(footer_start)?;
    let Some(footer) = footer.filter(|footer| footer.magic == raw::FOOTER_MAGIC) else {
        // Lysa's packs end with their data, so what follows it is the rest of a footer.
        let ends = slots.iter().filter(|slot| slot.entry.stored_size > 0);
        let end = ends.map(|slot| slot.entry.offset + slot.entry.stored_size).max();
        let has_remnant = end.is_some_and(|end| end < input.len());
        return if has_remnant { Err(Error::DamagedDirectory.into()) } else { Ok(()) };
    };
    let table_start = footer_start.saturating_sub((slots.len() * size_of::<U32>()) as u64);
    let table = input.array::<U32>(table_start, slots.len() as u32)?;
    crc.update(table.as_bytes());
    if crc.finalize() == footer.crc.get() {
        slots.iter_mut().zip(table).for_each(|(slot, crc)| slot.entry.crc32 = Some(crc.get()));
        return Ok(());
    }
    // The footer is then that of a pack stored as the last entry.
    let ends_the_file = |slot: &Slot| slot.entry.offset + slot.entry.stored_size == input.len();
    if slots.iter().any(ends_the_file) { Ok(()) } else { Err(Error::DamagedDirectory.into()) }
}

impl Slot {
    fn new(later: &LaterRecord, entry: u32, directory_end: u64, len: u64) -> Result<Self, Error> {
        let path = later.record.path_bytes().and_then(|path| str::from_utf8(path).ok());
        let path = path.filter(|path| !path.is_empty()).ok_or(ParseError::BadPath { entry })?;
        let (offset, size) = (later.record.offset.get(), later.record.size.get());
        let stored_size = later.stored_size.get();
        let (is_compressed, is_possible) = match later.compression {
            0 => (false, size == stored_size),
            1 => {
                let most = lysa_frames::zstd::max_content_len(stored_size);
                (true, size <= most.min(MAX_COMPRESSED_FILE_LEN))
            }
            code => return Err(Error::UnknownCompression { entry, code }),
        };
        let end = offset.saturating_add(stored_size);
        if !is_possible {
            Err(Error::BadSize { entry, size, stored_size })
        } else if end > len {
            Err(ParseError::PastEnd { entry, end, len }.into())
        } else if stored_size > 0 && offset < directory_end {
            Err(ParseError::InsideDirectory { entry, offset }.into())
        } else {
            let entry = Entry { path: "", offset, size, stored_size, is_compressed, crc32: None };
            Ok(Self { path: path.into(), entry })
        }
    }

    fn entry(&self) -> Entry<'_> {
        Entry { path: &self.path, ..self.entry }
    }
}
