//! Whether a pack among the assets was built from them.
//!
//! A game may well ship a pack inside its pack: a mod, a bundle, a download. An earlier output
//! differs from those in that it mirrors one folder: most of its entries are files there, and either
//! they are unchanged or they are most of that folder.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;

use lysa_vfs::{AssetPath, AssetPathBuf};

use super::reason::Reason;
use crate::archive::{Archive, ArchiveKind};

/// This many entries, evenly spread, stand for a larger pack.
const SAMPLE_LEN: usize = 64;

/// The files of a walk.
pub(super) struct Sources<'a> {
    root: &'a Path,
    /// Sorted.
    files: &'a [AssetPathBuf],
    /// Each ends in `/`, but for the root, which is empty.
    folders: BTreeSet<&'a str>,
}

struct Pack {
    is_zip: bool,
    /// Names, and lengths where those are the sources'.
    entries: Vec<(String, Option<u64>)>,
}

impl<'a> Sources<'a> {
    pub fn new(root: &'a Path, files: &'a [AssetPathBuf]) -> Self {
        Self { root, files, folders: files.iter().flat_map(|file| folders_above(file)).collect() }
    }

    pub fn are_origin_of(&self, file: &AssetPath) -> bool {
        let Some(mut pack) = Pack::open(&file.to_disk_path(self.root)) else { return false };
        pack.entries
            .retain(|(name, _)| name.split('/').all(|part| Reason::of_name(part).is_none()));
        // People keep a bundle's folder beside its zip, and many bundles have the same names.
        let is_beside = |folder: &&str| {
            let parent = folder.trim_end_matches('/').trim_end_matches(|next| next != '/');
            !pack.is_zip && file.as_str().starts_with(parent)
        };
        let beside = self.folders.iter().copied().filter(is_beside);
        folders_above(file).chain(beside).any(|folder| self.is_mirrored(folder, &pack))
    }

    fn is_mirrored(&self, folder: &str, pack: &Pack) -> bool {
        let sample = pack.entries.iter().step_by(pack.entries.len().div_ceil(SAMPLE_LEN).max(1));
        let (mut sampled, mut found, mut unchanged) = (0, 0, 0);
        for (name, len) in sample {
            sampled += 1;
            let Some(source) = self.source_of(&format!("{folder}{name}")) else { continue };
            let has_len =
                |len| fs::metadata(source.to_disk_path(self.root)).is_ok_and(|it| it.len() == len);
            found += 1;
            unchanged += usize::from(!source.as_str().ends_with(name) || len.is_none_or(has_len));
        }
        let is_most = || 2 * pack.entries.len() >= self.count_under(folder);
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
    /// `None` for a file that is no pack, and for a zip from another tool.
    fn open(file: &Path) -> Option<Self> {
        if let Ok(archive) = Archive::open(file) {
            let is_zip = archive.kind() == ArchiveKind::Zip;
            let entries = archive.entries().into_iter().map(|it| (it.path.into(), Some(it.len)));
            let is_ours = !is_zip || lysa_replace::Kind::ZIP.check_replaceable(file).is_ok();
            return is_ours.then(|| Self { is_zip, entries: entries.collect() });
        }
        let skap = skap::Reader::new(File::open(file).ok()?).ok()?;
        let entries = skap.index().entries().map(|entry| (entry.name.into(), None));
        Some(Self { is_zip: false, entries: entries.collect() })
    }
}
