//! Knowing what earlier builds left among the assets.
//!
//! A game may well ship a pack inside its pack: a mod, a bundle, a download. So a pack counts as an
//! earlier output only if most of its entries are files of the folder that is being packed.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use lysa_vfs::{AssetPath, AssetPathBuf};

use super::marks;
use super::reason::Reason;
use crate::archive::{Archive, ArchiveKind};

/// Only these are looked into, as opening every file would double the cost of a walk.
const PACK_EXTENSIONS: &[&str] = &["rpack", "skap", "zip", "data", "dat", "pak", "pack"];
/// A page's own images and scripts come before its packs.
const MAX_SEARCHED_LEN: u64 = 64 << 20;

/// Why the folder is no folder of assets, if a build has marked it.
pub(super) fn marked_folder(folder: &Path) -> Option<Reason> {
    let holds = |mark| folder.join(mark).is_file();
    if holds(marks::CACHE_LOCK) || holds(marks::CACHE_TAG) {
        Some(Reason::Cache)
    } else {
        holds(marks::LOOSE_LIST).then_some(Reason::Output)
    }
}

/// Those of `files`, which lie under `root`, that were built from the others.
pub(super) fn find(root: &Path, files: &[AssetPathBuf]) -> HashSet<AssetPathBuf> {
    let mut outputs = HashSet::new();
    let mut sources = None;
    for file in files {
        let is_any = |extensions: &[&str]| extensions.iter().any(|end| file.has_extension(end));
        if is_any(PACK_EXTENSIONS) {
            let Some(names) = entry_names(&file.to_disk_path(root)) else { continue };
            if is_built_from(&names, sources.get_or_insert_with(|| possible_names(files))) {
                outputs.insert(file.clone());
                outputs.extend(file.has_extension("data").then(|| catalog_beside(file)).flatten());
            }
        } else if is_any(&["html", "htm"]) && is_cooked_page(&file.to_disk_path(root))
            || is_any(&["json"]) && is_json_report(&file.to_disk_path(root))
        {
            outputs.insert(file.clone());
        }
    }
    outputs
}

fn catalog_beside(pack: &AssetPath) -> Option<AssetPathBuf> {
    pack.resolve(marks::CATALOG).ok()
}

/// `None` for a file that is no pack, and for a zip from another tool.
fn entry_names(file: &Path) -> Option<Vec<String>> {
    if let Ok(archive) = Archive::open(file) {
        let is_ours = archive.kind() != ArchiveKind::Zip
            || lysa_replace::Kind::ZIP.check_replaceable(file).is_ok();
        return is_ours.then(|| archive.entries().iter().map(|entry| entry.path.into()).collect());
    }
    let skap = skap::Reader::new(File::open(file).ok()?).ok()?;
    Some(skap.index().entries().map(|entry| entry.name.into()).collect())
}

/// What a build of the folder, or of one inside it, would call these files. Extensions are dropped,
/// as a cook changes those of models.
fn possible_names(files: &[AssetPathBuf]) -> HashSet<&str> {
    let stems = files.iter().map(|file| without_extension(file));
    let names = stems.flat_map(|stem| {
        stem.match_indices('/').map(|(slash, _)| &stem[slash + 1..]).chain([stem])
    });
    names.collect()
}

fn is_built_from(names: &[String], sources: &HashSet<&str>) -> bool {
    let paths = names.iter().filter_map(|name| AssetPath::clean(name).ok());
    let assets = paths.filter(|path| path.segments().all(|name| Reason::of_name(name).is_none()));
    let (known, total) = assets.fold((0, 0), |(known, total), path| {
        (known + usize::from(sources.contains(without_extension(&path))), total + 1)
    });
    2 * known >= total
}

fn without_extension(path: &AssetPath) -> &str {
    let extension_len = path.extension().map_or(0, |extension| extension.len() + 1);
    &path.as_str()[..path.as_str().len() - extension_len]
}

fn is_cooked_page(file: &Path) -> bool {
    let text = start_of(file, MAX_SEARCHED_LEN);
    text.contains(marks::REPORT_TITLE) || text.contains(marks::PAGE_BLOCK)
}

fn is_json_report(file: &Path) -> bool {
    let head = start_of(file, 32);
    head.trim_start_matches('{').trim_start().starts_with(marks::REPORT_FIRST_MEMBER) && {
        let text = start_of(file, MAX_SEARCHED_LEN);
        marks::REPORT_MEMBERS.iter().all(|member| text.contains(member))
    }
}

/// A file that cannot be read is left to the builder, which says why.
fn start_of(file: &Path, len: u64) -> String {
    let mut bytes = Vec::new();
    let _ = File::open(file).and_then(|file| file.take(len).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}
