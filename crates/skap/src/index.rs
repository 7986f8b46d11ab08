//! Each asset of a pack once, looked up by name.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::error::Fault;
use crate::{BuildVersion, Entry, Error, Info, Kind, Pack};

/// A pack's assets, without the records that are there only for Sparky's reader. It does not borrow the pack.
#[derive(Clone, Debug)]
pub struct Index {
    build_version: BuildVersion,
    /// In the file's order.
    assets: Vec<Asset>,
    /// Positions in `assets`, sorted by kind and name.
    by_name: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Asset {
    name: Box<str>,
    info: Info,
    offset: u64,
    size: u64,
    record_place: u64,
}

impl Asset {
    fn entry(&self) -> Entry<'_> {
        Entry { name: &self.name, info: self.info, offset: self.offset, size: self.size }
    }

    fn key(&self) -> (Kind, &str) {
        (self.info.kind(), &self.name)
    }
}

impl Index {
    /// Indexes a pack. It fails if two records of one kind have the same name and differ otherwise.
    pub fn new(pack: &Pack<'_>) -> Result<Self, Error> {
        let mut builder = IndexBuilder::default();
        pack.placed_records().for_each(|(entry, place)| builder.push(entry, place));
        builder.finish(pack.build_version())
    }

    /// When the pack was built.
    pub fn build_version(&self) -> BuildVersion {
        self.build_version
    }

    /// Each asset once, in the file's order.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'_>> {
        self.assets.iter().map(Asset::entry)
    }

    /// The asset of this kind with exactly this name.
    pub fn find(&self, kind: Kind, name: &str) -> Option<Entry<'_>> {
        let found = self
            .by_name
            .binary_search_by_key(&(kind, name), |&asset| self.assets[asset].key())
            .ok()?;
        Some(self.assets[self.by_name[found]].entry())
    }
}

#[derive(Default)]
pub(crate) struct IndexBuilder {
    records: Vec<Asset>,
}

impl IndexBuilder {
    pub fn push(&mut self, entry: Entry<'_>, record_place: u64) {
        // Padding is mostly one record many times over, which need not cost an allocation each.
        if self.records.last().is_none_or(|last| last.entry() != entry) {
            let Entry { name, info, offset, size } = entry;
            self.records.push(Asset { name: name.into(), info, offset, size, record_place });
        }
    }

    pub fn finish(self, build_version: BuildVersion) -> Result<Index, Error> {
        let mut assets = self.records;
        assets.sort_by(|a, b| a.key().cmp(&b.key()));
        if let Some([_, later]) =
            assets.array_windows().find(|[a, b]| a.key() == b.key() && a.entry() != b.entry())
        {
            return Err(Fault::Conflict.at(later.record_place));
        }
        assets.dedup_by(|later, earlier| later.key() == earlier.key());

        let music: Vec<Box<str>> = assets
            .iter()
            .filter(|asset| asset.info == Info::Music)
            .map(|asset| asset.name.clone())
            .collect();
        assets.retain(|asset| {
            asset.info.kind() != Kind::Sound || music.binary_search(&asset.name).is_err()
        });

        assets.sort_by_key(|asset| asset.record_place);
        let mut by_name: Vec<usize> = (0..assets.len()).collect();
        by_name.sort_by_key(|&asset| assets[asset].key());
        Ok(Index { build_version, assets, by_name })
    }
}
