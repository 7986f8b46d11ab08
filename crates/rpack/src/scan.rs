//! The one pass that validates a directory, whether it lies in memory or in a file.

#![deny(clippy::arithmetic_side_effects)]

use core::ops::Range;

use zerocopy::{FromBytes, Immutable, IntoBytes};

use crate::ParseError;
use crate::extents::Extents;
use crate::raw::{self, Header, LaterRecord, Record, Seal, Sums};

/// Few enough records to stay in the processor's cache between checksumming and reading them.
const BATCH: u32 = 256;

/// What kind of pack this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The number of entries.
    pub count: u32,
    /// The length of the file.
    pub len: u64,
    /// What the stored offsets count from: 0, or the end of the directory in a pack that follows
    /// Lysa's manual and not its builder. [`Entry::offset`](crate::Entry::offset) includes it.
    pub offset_base: u64,
    /// Whether the entries have checksums.
    pub has_checksums: bool,
    /// The length that the writer recorded, if it did. It is never more than `len`.
    pub recorded_len: Option<u64>,
}

/// A pack's bytes, a window at a time.
pub(crate) trait Input {
    type Error: From<ParseError>;

    fn len(&self) -> u64;

    /// The bytes of `range`, which lies within `len`.
    fn window(&mut self, range: Range<u64>) -> Result<&[u8], Self::Error>;

    /// `count` structs at `offset`, or an error if the file ends before they do.
    fn array<T>(&mut self, offset: u64, count: u32) -> Result<&[T], Self::Error>
    where
        T: FromBytes + Immutable,
    {
        let needed = offset.saturating_add(u64::from(count).saturating_mul(size_of::<T>() as u64));
        let cut_off = ParseError::CutOff { needed, len: self.len() };
        if needed > self.len() {
            return Err(cut_off.into());
        }
        <[T]>::ref_from_bytes(self.window(offset..needed)?).map_err(|_| cut_off.into())
    }

    /// The struct at `offset`, unless the file ends before it does.
    fn peek<T: FromBytes>(&mut self, offset: u64) -> Result<Option<T>, Self::Error> {
        let end = offset.saturating_add(size_of::<T>() as u64);
        if end > self.len() {
            return Ok(None);
        }
        Ok(T::read_from_bytes(self.window(offset..end)?).ok())
    }
}

impl Input for &[u8] {
    type Error = ParseError;

    fn len(&self) -> u64 {
        <[u8]>::len(self) as u64
    }

    fn window(&mut self, range: Range<u64>) -> Result<&[u8], ParseError> {
        Ok(&self[range.start as usize..range.end as usize])
    }
}

/// Receives the directory in order. It is sound only if the scan then succeeds.
pub(crate) trait Visitor {
    fn record(&mut self, _path: &str, _offset: u64, _size: u64) {}
    fn checksum(&mut self, _entry: u32, _data_crc: u32) {}
}

impl Visitor for () {}

pub(crate) fn scan<I: Input>(
    input: &mut I,
    visitor: &mut impl Visitor,
) -> Result<Summary, I::Error> {
    let header = read_header(input)?;
    let count = header.count.get();
    let seal = read_seal(input, count)?;
    let directory = scan_records(input, &header, visitor)?;
    let offset_base = directory.offset_base(count, input.len());

    let has_checksums = seal.is_some_and(|seal| seal.version.get() == raw::SEAL_VERSION);
    match seal {
        Some(seal) if has_checksums => {
            scan_checksums(input, count, &seal, visitor)?;
            if directory.crc != seal.directory_crc.get() {
                return Err(find_damaged_record(input, count)?.into());
            }
        }
        Some(_) => {}
        None => refuse_later_format(input, count, offset_base.is_ok())?,
    }
    let recorded_len = seal.map(|seal| seal.file_len.get());
    Ok(Summary { count, len: input.len(), offset_base: offset_base?, has_checksums, recorded_len })
}

pub(crate) fn read_header<I: Input>(input: &mut I) -> Result<Header, I::Error> {
    let start = input.window(0..input.len().min(raw::MAGIC.len() as u64))?;
    if start == raw::FRAMED_MAGIC {
        return Err(ParseError::Framed.into());
    }
    if !raw::MAGIC.starts_with(start) {
        return Err(ParseError::NotAPack.into());
    }
    let header = input.array::<Header>(0, 1)?[0];
    if header.version.get() != raw::VERSION {
        return Err(ParseError::UnsupportedVersion(header.version.get()).into());
    }
    let needed = raw::record_offset(header.count.get());
    if needed > input.len() {
        return Err(ParseError::CutOff { needed, len: input.len() }.into());
    }
    Ok(header)
}

/// The head of the checksum block, if the pack has one.
fn read_seal<I: Input>(input: &mut I, count: u32) -> Result<Option<Seal>, I::Error> {
    let Some(found) = input.peek::<Seal>(raw::record_offset(count))? else { return Ok(None) };
    // The checksum also identifies a block whose magic number is what was damaged.
    let sound_but_for_magic =
        Seal { magic: raw::SEAL_MAGIC, ..found }.compute_own_crc() == found.own_crc.get();
    let has_magic = found.magic == raw::SEAL_MAGIC;
    if !(has_magic || sound_but_for_magic) || first_entry_starts_at_directory_end(input, count)? {
        Ok(None)
    } else if !(has_magic && sound_but_for_magic) {
        Err(ParseError::DamagedChecksums.into())
    } else if found.file_len.get() > input.len() {
        Err(ParseError::CutOff { needed: found.file_len.get(), len: input.len() }.into())
    } else {
        Ok(Some(found))
    }
}

/// Then what looks like a checksum block is the content of a file.
fn first_entry_starts_at_directory_end<I: Input>(
    input: &mut I,
    count: u32,
) -> Result<bool, I::Error> {
    let first = input.peek::<Record>(raw::record_offset(0))?;
    Ok(first.is_some_and(|first| [0, raw::record_offset(count)].contains(&first.offset.get())))
}

/// Faults are kept for later, because the checksums or the later format explain them better.
struct Directory {
    crc: u32,
    extents: Extents,
    first_bad_path: Option<u32>,
}

impl Directory {
    fn offset_base(&self, count: u32, len: u64) -> Result<u64, ParseError> {
        match self.first_bad_path {
            Some(entry) => Err(ParseError::BadPath { entry }),
            None => self.extents.base(raw::record_offset(count), len),
        }
    }
}

fn scan_records<I: Input>(
    input: &mut I,
    header: &Header,
    visitor: &mut impl Visitor,
) -> Result<Directory, I::Error> {
    let mut crc = crc32fast::Hasher::new();
    crc.update(header.as_bytes());
    let (mut extents, mut first_bad_path) = (Extents::default(), None);
    for (first, count) in batches(header.count.get()) {
        let records = input.array::<Record>(raw::record_offset(first), count)?;
        crc.update(records.as_bytes());
        for (record, entry) in records.iter().zip(first..=u32::MAX) {
            let (offset, size) = (record.offset.get(), record.size.get());
            extents.add(entry, offset, size);
            match record.path_bytes().map(str::from_utf8) {
                Some(Ok(path)) if !path.is_empty() => visitor.record(path, offset, size),
                _ => first_bad_path = first_bad_path.or(Some(entry)),
            }
        }
    }
    Ok(Directory { crc: crc.finalize(), extents, first_bad_path })
}

fn scan_checksums<I: Input>(
    input: &mut I,
    total: u32,
    seal: &Seal,
    visitor: &mut impl Visitor,
) -> Result<(), I::Error> {
    let mut crc = crc32fast::Hasher::new();
    for (first, count) in batches(total) {
        let table = input.array::<Sums>(raw::sums_offset(total, first), count)?;
        crc.update(table.as_bytes());
        for (sums, entry) in table.iter().zip(first..=u32::MAX) {
            visitor.checksum(entry, sums.data_crc.get());
        }
    }
    if crc.finalize() != seal.table_crc.get() {
        return Err(ParseError::DamagedChecksums.into());
    }
    Ok(())
}

fn find_damaged_record<I: Input>(input: &mut I, count: u32) -> Result<ParseError, I::Error> {
    for entry in 0..count {
        let crc = crc32fast::hash(input.array::<Record>(raw::record_offset(entry), 1)?.as_bytes());
        if crc != input.array::<Sums>(raw::sums_offset(count, entry), 1)?[0].record_crc.get() {
            return Ok(ParseError::DamagedRecord { entry });
        }
    }
    Ok(ParseError::DamagedChecksums)
}

/// Both kinds of record start alike, so the first one and the 9 bytes after it give the answer.
fn refuse_later_format<I: Input>(input: &mut I, count: u32, parsed: bool) -> Result<(), I::Error> {
    let Some(first) = input.peek::<LaterRecord>(raw::record_offset(0))? else { return Ok(()) };
    let is_plausible = match first.compression {
        0 => first.stored_size == first.record.size,
        1 => first.stored_size.get() <= input.len(),
        _ => false,
    };
    let [unpadded_end, padded_end] = raw::LATER_RECORD_LENS
        .map(|size| size.saturating_mul(count.into()).saturating_add(raw::record_offset(0)));
    let offset = first.record.offset.get();
    let fits = offset == unpadded_end || offset == padded_end || (!parsed && offset > unpadded_end);
    if count > 0 && is_plausible && fits {
        return Err(ParseError::LaterEntryFormat.into());
    }
    Ok(())
}

/// The first index and the length of each batch.
fn batches(total: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..total)
        .step_by(BATCH as usize)
        .map(move |first| (first, total.saturating_sub(first).min(BATCH)))
}
