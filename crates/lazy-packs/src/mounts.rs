//! The one layer through which all of a lazy build's files are read.

use std::collections::HashMap;
use std::io;
use std::sync::OnceLock;

use lysa_vfs::{
    AssetPath, AssetPathBuf, Bytes, DirectoryTree, Kind, NotLoaded, PackSource, Source, Stat,
    Stream,
};

use crate::{Catalog, Error, PackInfo};

/// Knows every name from the start, and serves each pack's files once that pack is mounted.
#[derive(Debug, Default)]
pub(crate) struct Mounts {
    slots: Vec<Slot>,
    slot_of_path: HashMap<AssetPathBuf, usize>,
    tree: DirectoryTree,
}

#[derive(Debug)]
struct Slot {
    name: String,
    pack: OnceLock<PackSource>,
}

impl Mounts {
    pub fn new(catalog: &Catalog) -> Self {
        let mut mounts = Self::default();
        for (number, pack) in catalog.packs().iter().enumerate() {
            mounts.slots.push(Slot { name: pack.name.clone(), pack: OnceLock::new() });
            for path in pack.paths.iter().flat_map(AssetPathBuf::new) {
                mounts.tree.insert(&path, Kind::File);
                mounts.slot_of_path.insert(path, number);
            }
        }
        mounts
    }

    pub fn mount(&self, info: &PackInfo, bytes: Bytes) -> Result<(), Error> {
        let pack = PackSource::from_bytes(bytes)
            .map_err(|cause| Error::Mount { file: info.file_name(), cause })?;
        if let Some(slot) = self.slots.iter().find(|slot| slot.name == info.name) {
            slot.pack.get_or_init(|| pack);
        }
        Ok(())
    }

    fn ask<T>(
        &self,
        path: &AssetPath,
        question: fn(&PackSource, &AssetPath) -> io::Result<Option<T>>,
    ) -> io::Result<Option<T>> {
        let Some(&number) = self.slot_of_path.get(path) else { return Ok(None) };
        let Slot { name, pack } = &self.slots[number];
        question(pack.get().ok_or_else(|| NotLoaded::new(name))?, path)
    }
}

impl Source for Mounts {
    fn stat(&self, path: &AssetPath) -> io::Result<Option<Stat>> {
        Ok(self.ask(path, PackSource::stat)?.or_else(|| self.tree.stat(path)))
    }

    fn open(&self, path: &AssetPath) -> io::Result<Option<Stream>> {
        self.ask(path, Source::open)
    }

    fn list(&self, dir: &AssetPath, visit: &mut dyn FnMut(&str, Kind)) -> io::Result<()> {
        self.tree.list(dir, visit);
        Ok(())
    }

    fn read(&self, path: &AssetPath) -> io::Result<Option<Bytes>> {
        self.ask(path, PackSource::read)
    }
}
