//! Writes a build's files into a new folder, taking from the previous output whatever is the same.

mod ownership;
mod page;
mod tags;
mod workshop;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use lysa_lazy_packs::{Catalog, EAGER_FILE_NAME, GAME, PackInfo};
use lysa_pack::{Format, PackBuilder, replace_file};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use ownership::replaceable_files;
pub(crate) use page::{Page, data_url};
pub(crate) use workshop::{Workshop, is_workshop_name};

use crate::cache::{Cache, DAMAGED, Hash, Recipe};
use crate::check::Project;
use crate::error::{Doing, Error};
use crate::mender::Mender;
use crate::report::{OutputFile, Rebuilt};
use crate::sources::Stamp;

/// One file of the game as it is shipped.
#[derive(Debug)]
pub(crate) struct Item<'a> {
    pub path: &'a str,
    pub pack: &'a str,
    /// In the asset folder, or in the cache if it was converted.
    pub disk_path: PathBuf,
    pub hash: Hash,
    pub bytes: u64,
    pub source_bytes: u64,
}

/// What was written.
#[derive(Debug, Default)]
pub(crate) struct Written {
    pub files: Vec<OutputFile>,
    /// The files inside the page, if there is one.
    pub blocks: Vec<OutputFile>,
    pub rebuilt: Vec<Rebuilt>,
    /// The names of the files that the previous output has too, with the same content.
    pub reused: BTreeSet<String>,
}

pub(crate) struct Writer<'a> {
    pub project: &'a Project<'a>,
    pub cache: &'a Cache,
    pub mender: &'a Mender<'a>,
    pub previous: &'a Path,
    pub folder: &'a Path,
}

#[derive(Serialize, Deserialize)]
struct PackRecord {
    hash: Hash,
    bytes: u64,
    /// Only a catalog needs it.
    sha256: Option<String>,
    /// A file that still has this stamp is the very one that was written, and needs no hashing.
    stamp: Option<Stamp>,
}

impl Writer<'_> {
    pub fn loose(&self, items: &[Item<'_>]) -> Result<Written, Error> {
        let mut written = Written::default();
        for item in items {
            let path = self.folder.join(item.path);
            fs::create_dir_all(path.parent().unwrap_or(&path))
                .doing("create a folder for", &path)?;
            let is_reused = self.reuse(item.path, item.hash, None);
            if !is_reused {
                self.mender.ensure_whole(item)?;
                fs::copy(&item.disk_path, &path).doing("write", &path)?;
            }
            written.add(item.path, item.bytes, is_reused);
        }
        let list: serde_json::Value = items.iter().map(|item| item.path).collect();
        self.text(ownership::LOOSE_LIST, &format!("{list:#}\n"), &mut written)?;
        Ok(written)
    }

    /// One pack of everything, or one for each of the manifest's and their catalog.
    pub fn packs(&self, items: &[Item<'_>], lazy: bool) -> Result<Written, Error> {
        let mut written = Written::default();
        let names = if lazy { self.project.pack_names() } else { vec![GAME] };
        let packs = names.par_iter().map(|&name| {
            let members: Vec<&Item> = items.iter().filter(|i| !lazy || i.pack == name).collect();
            let mut info =
                PackInfo::new(name, 0, "", members.iter().map(|i| i.path.into()).collect());
            let file = if lazy { info.file_name() } else { EAGER_FILE_NAME.to_owned() };
            let (record, reason) = self.pack(&file, &members, lazy)?;
            (info.size, info.sha256) = (record.bytes, record.sha256.unwrap_or_default());
            Ok((info, file, reason))
        });
        let mut infos = Vec::new();
        for (info, file, reason) in packs.collect::<Result<Vec<_>, Error>>()? {
            written.add(&file, info.size, reason.is_none());
            written.rebuilt.extend(reason.map(|reason| Rebuilt { what: file, reason }));
            infos.push(info);
        }
        if lazy {
            let catalog = Catalog::new(infos)
                .map_err(|error| Error::refused(Catalog::FILE_NAME.as_ref(), error.to_string()))?;
            self.text(Catalog::FILE_NAME, &catalog.to_json(), &mut written)?;
        }
        Ok(written)
    }

    /// The same files as [`Self::packs`] writes, inside `page`.
    pub fn page(&self, items: &[Item<'_>], lazy: bool, page: &Page) -> Result<Written, Error> {
        let scratch = tempfile::tempdir_in(self.folder).doing("write in", self.folder)?;
        let blocks = Writer { folder: scratch.path(), ..*self }.packs(items, lazy)?.files;
        let path = self.folder.join(&page.file_name);
        let names = blocks.iter().map(|block| block.name.as_str());
        let bytes = page.write(&path, scratch.path(), names).doing("write", &path)?;

        let hash = Hash::of_file(&path).doing("read", &path)?;
        let is_same = hash.is_of_file(&self.previous.join(&page.file_name));
        let mut written = Written { blocks, ..Written::default() };
        written.add(&page.file_name, bytes, is_same);
        let reason = "the output has no page of this source with these packs".to_owned();
        written
            .rebuilt
            .extend((!is_same).then(|| Rebuilt { what: page.file_name.clone(), reason }));
        Ok(written)
    }

    /// Gives the reason too, if the pack had to be written.
    fn pack(
        &self,
        file: &str,
        members: &[&Item<'_>],
        lazy: bool,
    ) -> Result<(PackRecord, Option<String>), Error> {
        let recipe = Recipe::new(file).files(members.iter().map(|item| (item.path, item.hash)));
        let change = self.cache.advance_to(&recipe)?;
        let reason = match self.cache.recall::<PackRecord>(&recipe) {
            Some(record) if self.reuse(file, record.hash, record.stamp) => {
                return Ok((record, None));
            }
            Some(_) => change.unwrap_or_else(|| "the output lacks it, or has other bytes".into()),
            None => change.unwrap_or_else(|| DAMAGED.into()),
        };
        let path = self.folder.join(file);
        members.par_iter().try_for_each(|item| self.mender.ensure_whole(item))?;
        write_pack(&path, members)?;
        let mut copies = members.iter().filter(|item| self.project.is_asset(item.path));
        copies.try_for_each(|item| self.project.sources.ensure_unchanged(item.path))?;

        let measure = || PackInfo::measure(GAME, BufReader::new(File::open(&path)?), Vec::new());
        let (hash, info) = rayon::join(|| Hash::of_file(&path), || lazy.then(measure).transpose());
        let record = PackRecord {
            hash: hash.doing("read", &path)?,
            bytes: fs::metadata(&path).doing("read", &path)?.len(),
            sha256: info.doing("read", &path)?.map(|info| info.sha256),
            stamp: Some(Stamp::of(&path)).filter(Stamp::is_settled),
        };
        self.cache.remember(&recipe, &record)?;
        Ok((record, Some(reason)))
    }

    fn text(&self, name: &str, text: &str, written: &mut Written) -> Result<(), Error> {
        let is_reused = self.reuse(name, Hash::of(text.as_bytes()), None);
        if !is_reused {
            replace_file(self.folder.join(name), text)?;
        }
        written.add(name, text.len() as u64, is_reused);
        Ok(())
    }

    /// Takes over the previous output's file if it has this hash. A link keeps its time, so that
    /// neither a running game nor a sync to a server sees a change.
    fn reuse(&self, name: &str, hash: Hash, stamp: Option<Stamp>) -> bool {
        let (old, new) = (self.previous.join(name), self.folder.join(name));
        let is_taken = fs::hard_link(&old, &new).is_ok() || fs::copy(&old, &new).is_ok();
        // The link is checked, not the original, which another build may replace at any time.
        let is_same = is_taken && (stamp == Some(Stamp::of(&new)) || hash.is_of_file(&new));
        if !is_same {
            let _ = fs::remove_file(new);
        }
        is_same
    }
}

impl Written {
    fn add(&mut self, name: &str, bytes: u64, is_reused: bool) {
        self.files.push(OutputFile { name: name.to_owned(), bytes });
        self.reused.extend(is_reused.then(|| name.to_owned()));
    }
}

fn write_pack(path: &Path, members: &[&Item<'_>]) -> Result<(), Error> {
    let mut pack = PackBuilder::new();
    for item in members {
        pack.add_file(item.path, &item.disk_path);
    }
    pack.format(Format::Rpack).write(path)?;
    Ok(())
}
