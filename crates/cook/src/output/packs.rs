//! Writing the packs whose files have changed.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

use lysa_diagnostics::{Doing, Error};
use lysa_lazy_packs::{
    Catalog, EAGER_FILE_NAME, GAME, PackInfo, WASM_READER, WASM_READER_FILE_NAME,
};
use lysa_pack::{COMPRESSION_VERSION, Format, PackBuilder};
use lysa_replace::Replacement;
use lysa_vfs::FileStamp;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::draft::{Contents, Draft, Entry};
use super::shares::{self, Share};
use crate::cache::{Cache, DAMAGED, Recipe};
use crate::hash::Hash;
use crate::project::Project;
use crate::report::{Mode, Rebuilt};
use crate::request::{Compression, Request};
use crate::step::{CacheRepair, Product};

pub(crate) struct Packer<'a> {
    pub project: &'a Project<'a>,
    pub request: &'a Request,
    pub cache: &'a Arc<Cache>,
    /// Whether the cache outlives this build, so that compressed frames are worth storing.
    pub keeps_frames: bool,
    pub repair: &'a CacheRepair<'a>,
}

/// What the cache keeps about a pack. The pack itself is in the previous output, if anywhere.
#[derive(Serialize, Deserialize)]
struct Record {
    hash: Hash,
    bytes: u64,
    /// Only a catalog needs it.
    sha256: Option<String>,
    shares: HashMap<String, Share>,
    /// A file that still has this stamp is the very one that was hashed.
    stamp: Option<String>,
}

impl Packer<'_> {
    /// One pack of everything, or one for each of the manifest's and their catalog. Compressed packs
    /// in a form that is made for the web come with the decoder that the JavaScript module needs.
    pub(super) fn write(
        &self,
        draft: &Draft<'_>,
        products: &[Product<'_>],
        mode: Mode,
    ) -> Result<Contents, Error> {
        let lazy = mode == Mode::Lazy;
        let mut members: HashMap<&str, Vec<&Product>> = HashMap::new();
        for product in products {
            let pack = if lazy { self.project.pack_of(product.step.source) } else { GAME };
            members.entry(pack).or_default().push(product);
        }
        let names = if lazy { self.project.pack_names() } else { vec![GAME] };
        let packs = names.par_iter().map(|&name| {
            let members = members.get(name).map_or(&[][..], Vec::as_slice);
            let paths = members.iter().map(|product| product.path().into());
            let info = PackInfo::new(name, 0, "", paths.collect());
            let file = if lazy { info.file_name() } else { EAGER_FILE_NAME.to_owned() };
            Ok((info, self.pack(draft, &file, members, lazy)?))
        });

        let (mut contents, mut infos) = (Contents::default(), Vec::new());
        for (mut info, (record, entry, reason)) in packs.collect::<Result<Vec<_>, Error>>()? {
            (info.size, info.sha256) = (record.bytes, record.sha256.unwrap_or_default());
            infos.push(info);
            let what = entry.file.name.clone();
            contents.rebuilt.extend(reason.map(|reason| Rebuilt { what, reason }));
            contents.entries.push(entry);
            contents.shares.extend(record.shares);
        }
        if lazy {
            let catalog = Catalog::new(infos)
                .map_err(|error| Error::refused(Catalog::FILE_NAME.as_ref(), error.to_string()))?;
            contents.entries.push(draft.put(Catalog::FILE_NAME, catalog.to_json().as_bytes())?);
        }
        // One that somebody has put beside an eager pack is served from there, so it is renewed.
        let is_beside = |name| draft.previous.is_some_and(|folder| folder.join(name).is_file());
        let was_asked_for = is_beside(WASM_READER_FILE_NAME) && is_beside(EAGER_FILE_NAME);
        let is_for_web = lazy || self.request.page().is_some() || was_asked_for;
        if is_for_web && self.request.compression() != Compression::None {
            contents.entries.push(draft.put(WASM_READER_FILE_NAME, WASM_READER)?);
        }
        Ok(contents)
    }

    /// Gives the reason too, if the pack had to be written.
    fn pack(
        &self,
        draft: &Draft<'_>,
        file: &str,
        members: &[&Product<'_>],
        lazy: bool,
    ) -> Result<(Record, Entry, Option<String>), Error> {
        let recipe = Recipe::new(file)
            .setting("compression", format_args!("{:?}", self.request.compression()))
            .setting("the compressor", COMPRESSION_VERSION)
            .files(members.iter().map(|product| (product.path(), product.file.hash)));
        let mut reason = self.cache.advance_to(&recipe)?;
        if let Some(mut record) = self.cache.recall::<Record>(&recipe) {
            let is_known = |stamp| record.stamp == Some(format!("{stamp:?}"));
            if let Some(same) = draft.find_same(file, record.hash, is_known) {
                if !is_known(same.stamp) {
                    record.stamp = lasting(same.stamp);
                    self.cache.remember(&recipe, &record)?;
                }
                let entry = Entry::new(file, record.bytes, Some(same));
                return Ok((record, entry, None));
            }
            reason.get_or_insert("the output lacks it, or has other bytes".into());
        }
        let record = self.write_pack(&draft.place(file)?, members, lazy)?;
        self.cache.remember(&recipe, &record)?;
        let entry = Entry::new(file, record.bytes, None);
        Ok((record, entry, reason.or(Some(DAMAGED.into()))))
    }

    fn write_pack(
        &self,
        path: &Path,
        members: &[&Product<'_>],
        lazy: bool,
    ) -> Result<Record, Error> {
        let stop = &self.request.stop;
        let repair = || -> Result<bool, Error> {
            let repairs = members.par_iter().map(|product| self.repair.ensure_whole(product));
            repairs.try_reduce(|| false, |one, other| Ok(one || other))
        };
        let report = if self.request.compression() == Compression::None {
            repair()?;
            self.emit(path, members)?
        } else {
            // A compressor reads only the files whose frames it lacks, and checks their hashes.
            match self.emit(path, members) {
                Err(_) if repair()? => self.emit(path, members)?,
                outcome => outcome?,
            }
        };
        let mut copies = members.iter().filter(|product| product.step.is_copy());
        copies.try_for_each(|product| self.project.sources.ensure_unchanged(product.path()))?;

        let open = || File::open(path).map(|file| BufReader::new(stop.guard(file)));
        let measure = || PackInfo::measure(GAME, open()?, Vec::new());
        let (hash, info) =
            rayon::join(|| Hash::of_file(path, stop), || lazy.then(measure).transpose());
        let shares = shares::measure(path, self.request.compression(), &report.files, members);
        Ok(Record {
            hash: hash.doing("read", path)?,
            bytes: report.len,
            sha256: info.doing("read", path)?.map(|info| info.sha256),
            shares: shares.doing("read", path)?,
            stamp: FileStamp::of(path).ok().and_then(lasting),
        })
    }

    fn emit(&self, path: &Path, members: &[&Product<'_>]) -> Result<lysa_pack::Report, Error> {
        let mut pack = PackBuilder::new();
        pack.format(match self.request.compression() {
            Compression::None => Format::Rpack,
            Compression::Framed => Format::Framed,
            Compression::LysaZstd => Format::LysaZstd,
        });
        if self.keeps_frames {
            pack.cache(self.cache.clone());
        }
        for Product { step, file, .. } in members {
            pack.add_hashed_file(&step.product, &file.disk_path, *file.hash.as_bytes());
        }
        let mut output = Replacement::create(path)?.write_behind();
        let report = pack.write_to(self.request.stop.guard(&mut output))?;
        output.commit()?;
        Ok(report)
    }
}

/// The stamp as a record holds it, unless a write could still leave it as it is.
fn lasting(stamp: FileStamp) -> Option<String> {
    stamp.is_settled().then(|| format!("{stamp:?}"))
}
