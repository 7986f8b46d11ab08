//! Whether a pack among the assets was built from them.
//!
//! A game may well ship a pack inside its pack: a mod, a bundle, a download. An earlier output
//! differs from those in that it mirrors one folder: most of its entries are files there, and either
//! they are unchanged or they are most of that folder.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use lysa_rpack::{FRAMED_MAGIC, MAGIC};
use lysa_vfs::{AssetPath, AssetPathBuf};

use super::reason::Reason;
use crate::archive::{Archive, ArchiveKind};

/// This many entries, evenly spread, stand for a larger pack.
const SAMPLE_LEN: usize = 64;
const COMPARED_LEN: u64 = 1 << 20;

/// The files of a walk.
pub(super) struct Sources<'a> {
    root: &'a Path,
    /// Sorted.
    files: &'a [AssetPathBuf],
    /// Each ends in `/`, but for the root, which is empty.
    folders: BTreeSet<&'a str>,
}

/// One that the tools may have written.
pub(super) struct Pack {
    /// `None` for a `.skap`, which holds no file as it is.
    archive: Option<Archive>,
    /// Without those that a walk leaves out.
    names: Vec<String>,
}

impl<'a> Sources<'a> {
    pub fn new(root: &'a Path, files: &'a [AssetPathBuf]) -> Self {
        Self { root, files, folders: files.iter().flat_map(|file| folders_above(file)).collect() }
    }

    /// `is_cooked` says that the file has a name that a cook gives. Its models and images are then
    /// converted, so that only their names can match.
    pub fn are_origin_of(&self, file: &AssetPath, pack: &Pack, is_cooked: bool) -> bool {
        let is_converted = is_cooked || pack.archive.is_none();
        let is_zip = pack.archive.as_ref().is_some_and(|it| it.kind() == ArchiveKind::Zip);
        // People keep a bundle's folder beside its zip, and many bundles have the same names.
        let is_beside = |folder: &&str| {
            let parent = folder.trim_end_matches('/').trim_end_matches(|next| next != '/');
            !is_zip && file.as_str().starts_with(parent)
        };
        let beside = self.folders.iter().copied().filter(is_beside);
        folders_above(file).chain(beside).any(|folder| self.is_mirrored(folder, pack, is_converted))
    }

    fn is_mirrored(&self, folder: &str, pack: &Pack, is_converted: bool) -> bool {
        let sample = pack.names.iter().step_by(pack.names.len().div_ceil(SAMPLE_LEN).max(1));
        let (mut sampled, mut found, mut unchanged) = (0, 0, 0);
        for name in sample {
            sampled += 1;
            // A `.skap` for Sparky has a folder before every name.
            let unprefixed = name.split_once('/').filter(|_| pack.archive.is_none());
            let mut names = [name.as_str()].into_iter().chain(unprefixed.map(|(_, rest)| rest));
            let Some(source) = names.find_map(|name| self.source_of(&format!("{folder}{name}")))
            else {
                continue;
            };
            found += 1;
            unchanged +=
                usize::from(is_converted || pack.holds(name, &source.to_disk_path(self.root)));
        }
        let is_most = || 2 * pack.names.len() >= self.count_under(folder);
        2 * unchanged >= sampled || 2 * found >= sampled && is_most()
    }

    /// The file of this name, or the glTF file that a cook gives it to.
    fn source_of(&self, name: &str) -> Option<&AssetPathBuf> {
        let find = |name: &str| {
            self.files
                .binary_search_by(|file| file.as_str().cmp(name))
                .ok()
                .map(|at| &self.files[at])
        };
        find(name).or_else(|| {
            let stem = name.strip_suffix(".assets")?;
            find(&format!("{stem}.gltf")).or_else(|| find(&format!("{stem}.glb")))
        })
    }

    fn count_under(&self, folder: &str) -> usize {
        let first = self.files.partition_point(|file| file.as_str() < folder);
        self.files[first..].partition_point(|file| file.as_str().starts_with(folder))
    }
}

fn folders_above(file: &AssetPath) -> impl Iterator<Item = &str> {
    let path = file.as_str();
    [""].into_iter().chain(path.match_indices('/').map(|(slash, _)| &path[..=slash]))
}

impl Pack {
    /// `None` for a file whose `head` is no pack's, and for a zip from another tool.
    pub fn open(file: &Path, head: &[u8]) -> Option<Self> {
        let is_our_zip =
            || head.starts_with(b"PK") && lysa_replace::Kind::ZIP.check_replaceable(file).is_ok();
        let (mut names, archive): (Vec<String>, _) = if head.starts_with(&skap::MAGIC) {
            let skap = skap::Reader::new(File::open(file).ok()?).ok()?;
            (skap.index().entries().map(|entry| entry.name.into()).collect(), None)
        } else if head.starts_with(&MAGIC) || head.starts_with(&FRAMED_MAGIC) || is_our_zip() {
            let archive = Archive::open(file).ok()?;
            (archive.entries().into_iter().map(|entry| entry.path.into()).collect(), Some(archive))
        } else {
            return None;
        };
        names.retain(|name| name.split('/').all(|part| Reason::of_name(part).is_none()));
        Some(Self { archive, names })
    }

    /// Whether the entry has the length and the start of the file.
    fn holds(&self, name: &str, file: &Path) -> bool {
        let start = |reader: &mut dyn Read| {
            let mut bytes = Vec::new();
            reader.take(COMPARED_LEN).read_to_end(&mut bytes).ok().map(|_| bytes)
        };
        let compare = || {
            let mut entry =
                self.archive.as_ref()?.source().open(AssetPath::new(name).ok()?).ok()??;
            let mut file = File::open(file).ok()?;
            Some(
                entry.len() == file.metadata().ok()?.len()
                    && start(&mut entry)? == start(&mut file)?,
            )
        };
        compare() == Some(true)
    }
}
