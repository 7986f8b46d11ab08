//! Knowing what earlier builds left among the assets.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use lysa_vfs::{AssetPath, AssetPathBuf};
use memchr::memmem;

use super::marks;
use super::origin::{Pack, Sources};
use super::reason::Reason;

/// Nobody names a pack or a report so. These are most of a game, and to look into them would double the cost of
/// a walk.
const ASSET_EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "bmp", "tga", "webp", "ktx2", "dds", "hdr", "exr", "svg", //
    "psd", "ase", "aseprite", "ttf", "otf", "woff", "woff2", "mp4", "webm", //
    "wav", "ogg", "opus", "mp3", "flac", "gltf", "glb", "fbx", "obj", "mtl", "blend", //
    "xml", "txt", "md", "csv", "ini", "toml", "yaml", "yml", "lua", "js", "css", //
    "tmx", "tsx", "tx", "tmj", "tsj", "tj", "ldtk", "ldtkl", "atlas", //
    "spv", "dxil", "glsl", "hlsl", "wgsl", "vert", "frag",
];
/// Enough for every magic number, and for a report's first member.
const HEAD_LEN: u64 = 32;
/// A page's own images and scripts come before its packs.
const MAX_SEARCHED_LEN: u64 = 64 << 20;

/// Why a folder is no folder of assets, if a build has marked it. `holds` knows its files' names.
pub(super) fn marked_folder(holds: impl Fn(&str) -> bool) -> Option<Reason> {
    if holds(marks::CACHE_LOCK) || holds(marks::CACHE_TAG) {
        Some(Reason::Cache)
    } else {
        holds(marks::LOOSE_LIST).then_some(Reason::Output)
    }
}

/// Those of the sorted `files`, which lie under `root`, that were built from the others. `seen` has
/// the excluded files too, as an older pack may hold what must not ship today.
pub(super) fn find(
    root: &Path,
    files: &[AssetPathBuf],
    seen: &[AssetPathBuf],
) -> HashSet<AssetPathBuf> {
    let sources = LazyCell::new(|| [files, seen].map(|it| Sources::new(root, it)));
    let mut outputs = HashSet::new();
    for file in files.iter().filter(|file| !has_extension(file, ASSET_EXTENSIONS)) {
        let disk_path = file.to_disk_path(root);
        if has_extension(file, &["html", "htm"]) {
            outputs.extend(is_cooked_page(&disk_path).then(|| file.clone()));
            continue;
        }
        let head = start_of(&disk_path, HEAD_LEN);
        if head.starts_with(&marks::PATCH) || is_json_report(&disk_path, &head) {
            outputs.insert(file.clone());
        } else if let Some(pack) = Pack::open(&disk_path, &head) {
            let is_cooked = has_cooked_name(file, seen);
            if sources.iter().any(|sources| sources.are_origin_of(file, &pack, is_cooked)) {
                let companions = [marks::CATALOG, marks::WASM_READER].into_iter();
                outputs.extend(companions.filter(|_| is_cooked).flat_map(|it| file.resolve(it)));
                outputs.insert(file.clone());
            }
        }
    }
    outputs
}

fn has_extension(file: &AssetPath, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|it| it.eq_ignore_ascii_case(own)))
}

fn has_cooked_name(pack: &AssetPath, seen: &[AssetPathBuf]) -> bool {
    let has_catalog =
        || pack.resolve(marks::CATALOG).is_ok_and(|it| seen.binary_search(&it).is_ok());
    pack.file_name() == marks::EAGER_PACK || pack.has_extension("data") && has_catalog()
}

fn is_cooked_page(file: &Path) -> bool {
    let page = start_of(file, MAX_SEARCHED_LEN);
    contains(&page, marks::REPORT_TITLE) || contains(&page, marks::PAGE_BLOCK)
}

fn is_json_report(file: &Path, head: &[u8]) -> bool {
    let members = head.strip_prefix(b"{").unwrap_or_default().trim_ascii_start();
    members.starts_with(marks::REPORT_FIRST_MEMBER.as_bytes()) && {
        let report = start_of(file, MAX_SEARCHED_LEN);
        marks::REPORT_MEMBERS.iter().all(|member| contains(&report, member))
    }
}

fn contains(bytes: &[u8], text: &str) -> bool {
    memmem::find(bytes, text.as_bytes()).is_some()
}

/// A file that cannot be read is left to the builder, which says why.
fn start_of(file: &Path, len: u64) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(HEAD_LEN as usize);
    let _ = File::open(file).and_then(|file| file.take(len).read_to_end(&mut bytes));
    bytes
}
