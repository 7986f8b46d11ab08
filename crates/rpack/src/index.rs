//! An owned, compact directory with hashed lookup.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::scan::{Input, Visitor, scan};
use crate::{Entry, ParseError, Summary};

/// A pack's directory, checked as by [`Pack::parse`](crate::Pack::parse), with lookup in constant
/// time. It holds no data and borrows nothing, and takes about 100 bytes an entry plus the paths.
#[derive(Clone)]
pub struct Index {
    summary: Summary,
    slots: Slots,
    /// Copies of the slots, not their numbers, which saves each lookup a cache miss.
    by_path: HashTable<Slot>,
    hasher: DefaultHashBuilder,
}

impl Index {
    /// Indexes a whole pack that lies in memory.
    pub fn parse(mut bytes: &[u8]) -> Result<Self, ParseError> {
        Self::from_input(&mut bytes)
    }

    /// Reads only the directory of a pack. A fault in it is an error of kind `InvalidData` that
    /// names the entry.
    #[cfg(feature = "std")]
    pub fn read(reader: impl std::io::Read + std::io::Seek) -> std::io::Result<Self> {
        let mut input = crate::seekable::Seekable::new(reader)?;
        Self::from_input(&mut input).map_err(|error| input.name_the_entry(error))
    }

    fn from_input<I: Input>(input: &mut I) -> Result<Self, I::Error> {
        let mut slots = Slots::default();
        let summary = scan(input, &mut slots)?;
        let hasher = DefaultHashBuilder::default();
        let mut by_path = HashTable::with_capacity(slots.slots.len());
        for slot in &slots.slots {
            let path = slots.path(slot);
            let same_path = |other: &Slot| slots.path(other) == path;
            let rehash = |other: &Slot| hasher.hash_one(slots.path(other));
            by_path.entry(hasher.hash_one(path), same_path, rehash).or_insert(*slot);
        }
        Ok(Self { summary, slots, by_path, hasher })
    }

    /// What kind of pack this is.
    pub fn summary(&self) -> Summary {
        self.summary
    }

    /// Every entry, in directory order.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'_>> {
        self.slots.slots.iter().map(|slot| self.entry(slot))
    }

    /// The first entry whose path is exactly `path`.
    #[inline]
    pub fn find(&self, path: &str) -> Option<Entry<'_>> {
        self.find_numbered(path).map(|(_, entry)| entry)
    }

    /// [`find`](Self::find), with the entry's place in directory order.
    #[inline]
    pub fn find_numbered(&self, path: &str) -> Option<(usize, Entry<'_>)> {
        let same_path = |slot: &Slot| self.slots.path(slot) == path;
        let slot = self.by_path.find(self.hasher.hash_one(path), same_path)?;
        Some((slot.number as usize, self.entry(slot)))
    }

    #[inline]
    fn entry(&self, slot: &Slot) -> Entry<'_> {
        Entry {
            path: self.slots.path(slot),
            offset: slot.offset + self.summary.offset_base,
            size: slot.size,
            crc32: self.summary.has_checksums.then_some(slot.crc32),
        }
    }
}

impl fmt::Debug for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Index").field(&self.summary).finish()
    }
}

#[derive(Clone, Default)]
struct Slots {
    /// All paths, end to end.
    paths: String,
    slots: Vec<Slot>,
}

#[derive(Clone, Copy)]
struct Slot {
    offset: u64,
    size: u64,
    /// The path's start above its length, which fits a byte, so that two slots fit a cache line.
    path: u64,
    number: u32,
    crc32: u32,
}

impl Slots {
    #[inline]
    fn path(&self, slot: &Slot) -> &str {
        let start = (slot.path >> 8) as usize;
        &self.paths[start..start + usize::from(slot.path as u8)]
    }
}

impl Visitor for Slots {
    fn record(&mut self, path: &str, offset: u64, size: u64) {
        let place = (self.paths.len() as u64) << 8 | path.len() as u64;
        self.slots.push(Slot {
            offset,
            size,
            path: place,
            number: self.slots.len() as u32,
            crc32: 0,
        });
        self.paths.push_str(path);
    }

    fn checksum(&mut self, entry: u32, data_crc: u32) {
        if let Some(slot) = self.slots.get_mut(entry as usize) {
            slot.crc32 = data_crc;
        }
    }
}
