//! One checking pass over a pack's index, shared by the readers of memory and of streams.

#![deny(clippy::arithmetic_side_effects)]

use zerocopy::{FromZeros, IntoBytes};

use crate::entry::{Entry, Record, Table, check_blob};
use crate::error::Fault;
use crate::raw::{self, BLOCK_HEADER_SIZE, BlockHeader, HEADER_SIZE, Header, RECORD_SIZE};
use crate::{BuildVersion, Error};

/// Where a pack's bytes come from.
pub(crate) trait Input {
    type Error;

    /// Fills `buffer` with the next bytes. The scan never asks for more than the length that it was given.
    fn fill(&mut self, buffer: &mut [u8]) -> Result<(), Self::Error>;
}

/// Why a scan stopped.
pub(crate) enum Stop<E> {
    Input(E),
    Format(Error),
}

impl<E> From<Error> for Stop<E> {
    fn from(error: Error) -> Self {
        Self::Format(error)
    }
}

/// A run of records.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub table: Table,
    pub start: u64,
    pub count: u64,
}

/// What a scan found.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub build_version: BuildVersion,
    pub runs: [Run; 3],
}

/// Checks the index of a pack of `length` bytes, and shows each record to `visit` with its place in the file.
pub(crate) fn scan<I: Input>(
    input: I,
    length: u64,
    visit: impl FnMut(Entry<'_>, u64),
) -> Result<Layout, Stop<I::Error>> {
    let mut scanner = Scanner { input, length, visit, position: 0, nearest: None, overrun: None };
    let header = scanner.header()?;
    let build_version = BuildVersion::from_raw(header.build_version.get());
    match scanner.index(&header) {
        Ok(runs) => Ok(Layout { build_version, runs }),
        Err(Stop::Format(_)) if build_version.has_seconds() => Err(Fault::Carbon.at(0).into()),
        Err(stop) => Err(stop),
    }
}

struct Scanner<I, V> {
    input: I,
    length: u64,
    visit: V,
    position: u64,
    /// The lowest blob offset so far, and the place of its record.
    nearest: Option<(u64, u64)>,
    /// The first blob past the end. It waits for the index block, which can tell a cut from a wrong record.
    overrun: Option<Error>,
}

impl<I: Input, V: FnMut(Entry<'_>, u64)> Scanner<I, V> {
    fn header(&mut self) -> Result<Header, Stop<I::Error>> {
        let mut header = Header::new_zeroed();
        let present = self.read_available(header.as_mut_bytes())?;
        if header.as_bytes().starts_with(b"version https://git-lfs") {
            return Err(Fault::LfsPointer.at(0).into());
        }
        if !header.magic.iter().take(present).eq(raw::MAGIC.iter().take(present)) {
            return Err(Fault::BadMagic.at(0).into());
        }
        if present < HEADER_SIZE {
            return Err(Fault::Short { needed: HEADER_SIZE as u64, length: self.length }
                .at(0)
                .into());
        }
        if header.version != raw::VERSION {
            return Err(Fault::Version(header.version).at(0).into());
        }
        Ok(header)
    }

    fn index(&mut self, header: &Header) -> Result<[Run; 3], Stop<I::Error>> {
        let (image_count, audio_count) = (header.image_count.get(), header.audio_count.get());
        self.check_room(u128::from(image_count).saturating_add(audio_count.into()), 0)?;
        let images = self.run(Table::Images, image_count)?;
        let audio = self.run(Table::Audio, audio_count)?;
        let block = self.block()?;
        if let Some(overrun) = self.overrun {
            return Err(overrun.into());
        }
        let index_end = block.start.saturating_add(block.count.saturating_mul(RECORD_SIZE as u64));
        match self.nearest {
            Some((offset, place)) if offset < index_end => {
                Err(Fault::InsideIndex { offset, index_end }.at(place).into())
            }
            _ => Ok([images, audio, block]),
        }
    }

    /// The index block's records; none if the pack has no block.
    fn block(&mut self) -> Result<Run, Stop<I::Error>> {
        let place = self.position;
        let absent = Run { table: Table::Block, start: place, count: 0 };
        // Pixels can spell anything, so the magic counts only in a gap before the first blob.
        if self.nearest.is_some_and(|(offset, _)| offset <= place) {
            return Ok(absent);
        }
        let mut header = BlockHeader::new_zeroed();
        let present = self.read_available(header.as_mut_bytes())?;
        if header.magic != raw::BLOCK_MAGIC {
            return if self.nearest.is_some() {
                Ok(absent)
            } else {
                Err(Fault::NoIndex.at(place).into())
            };
        }
        let short = |needed| Fault::Short { needed, length: self.length }.at(place).into();
        if present < BLOCK_HEADER_SIZE {
            return Err(short(place.saturating_add(BLOCK_HEADER_SIZE as u64)));
        }
        if header.version.get() != raw::BLOCK_VERSION {
            return Err(Fault::BlockVersion(header.version.get()).at(place).into());
        }
        if header.file_length.get() > self.length {
            return Err(short(header.file_length.get()));
        }
        self.check_room(header.record_count.get().into(), place)?;
        self.run(Table::Block, header.record_count.get().into())
    }

    fn run(&mut self, table: Table, count: u64) -> Result<Run, Stop<I::Error>> {
        let start = self.position;
        let mut record: Record = [0; RECORD_SIZE];
        for _ in 0..count {
            let place = self.position;
            self.read_available(&mut record)?;
            let (entry, stored) = table.decode(&record).map_err(|fault| fault.at(place))?;
            if let Err(fault) = check_blob(entry.offset, stored, self.length) {
                self.overrun.get_or_insert(fault.at(place));
            }
            if self.nearest.is_none_or(|(offset, _)| entry.offset < offset) {
                self.nearest = Some((entry.offset, place));
            }
            (self.visit)(entry, place);
        }
        Ok(Run { table, start, count })
    }

    fn check_room(&self, records: u128, place: u64) -> Result<(), Error> {
        if records.saturating_mul(RECORD_SIZE as u128) > self.remaining().into() {
            return Err(Fault::Counts { records, length: self.length }.at(place));
        }
        Ok(())
    }

    /// Fills as much of `buffer` as the file has left, and says how much that was.
    fn read_available(&mut self, buffer: &mut [u8]) -> Result<usize, Stop<I::Error>> {
        let count =
            usize::try_from(self.remaining()).map_or(buffer.len(), |left| left.min(buffer.len()));
        self.input.fill(&mut buffer[..count]).map_err(Stop::Input)?;
        self.position = self.position.saturating_add(count as u64);
        Ok(count)
    }

    fn remaining(&self) -> u64 {
        self.length.saturating_sub(self.position)
    }
}
