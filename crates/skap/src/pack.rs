//! A pack that lies in memory.

#![deny(clippy::arithmetic_side_effects)]

use core::convert::Infallible;
use core::fmt;

use crate::entry::Record;
use crate::raw::RECORD_SIZE;
use crate::scan::{Input, Layout, Run, Stop, scan};
use crate::{BuildVersion, Entry, Error, Kind};

/// A checked view of a pack's bytes, which may lie at any address.
#[derive(Clone, Copy)]
pub struct Pack<'data> {
    data: &'data [u8],
    layout: Layout,
}

impl<'data> Pack<'data> {
    /// Checks the header and every record, without allocating and without touching a blob.
    pub fn parse(data: &'data [u8]) -> Result<Self, Error> {
        match scan(data, data.len() as u64, |_, _| ()) {
            Ok(layout) => Ok(Self { data, layout }),
            Err(Stop::Format(error)) => Err(error),
        }
    }

    /// When the pack was built.
    pub fn build_version(&self) -> BuildVersion {
        self.layout.build_version
    }

    /// Every record, in the file's order.
    ///
    /// That includes what is there only for Sparky's reader: the repeats that pad the index, and the audio record
    /// of each MP3 music. An `Index` lists each asset once.
    pub fn records(&self) -> impl Iterator<Item = Entry<'data>> + use<'data> {
        self.placed_records().map(|(entry, _)| entry)
    }

    /// Looks an asset up by going through the records. For many lookups, build an `Index`.
    pub fn find(&self, kind: Kind, name: &str) -> Option<Entry<'data>> {
        if kind == Kind::Sound && self.find(Kind::Music, name).is_some() {
            return None;
        }
        self.records().find(|entry| entry.kind() == kind && entry.name == name)
    }

    /// An entry's content, with no copy. This fails only for an entry of another pack.
    pub fn blob(&self, entry: &Entry<'_>) -> Result<&'data [u8], Error> {
        entry.check_inside(self.data.len() as u64).map_err(|fault| fault.at(0))?;
        Ok(&self.data[entry.offset as usize..][..entry.size as usize])
    }

    /// Every record, with where it starts in the file.
    pub(crate) fn placed_records(&self) -> impl Iterator<Item = (Entry<'data>, u64)> + use<'data> {
        let data = self.data;
        self.layout.runs.into_iter().flat_map(move |Run { table, start, count }| {
            let records: &[Record] = &data[start as usize..].as_chunks().0[..count as usize];
            let places = (start..).step_by(RECORD_SIZE);
            records
                .iter()
                .zip(places)
                .filter_map(move |(record, place)| Some((table.decode(record).ok()?.0, place)))
        })
    }
}

impl fmt::Debug for Pack<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pack")
            .field("length", &self.data.len())
            .field("layout", &self.layout)
            .finish()
    }
}

impl Input for &[u8] {
    type Error = Infallible;

    fn fill(&mut self, buffer: &mut [u8]) -> Result<(), Infallible> {
        let (next, rest) = self.split_at(buffer.len());
        buffer.copy_from_slice(next);
        *self = rest;
        Ok(())
    }
}
