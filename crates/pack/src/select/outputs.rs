//! Knowing what earlier builds left among the assets.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use lysa_vfs::AssetPathBuf;

use super::marks;
use super::origin::Sources;
use super::reason::Reason;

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

/// Those of the sorted `files`, which lie under `root`, that were built from the others. `seen` has
/// the excluded files too, as an older pack may hold what must not ship today.
pub(super) fn find(
    root: &Path,
    files: &[AssetPathBuf],
    seen: &[AssetPathBuf],
) -> HashSet<AssetPathBuf> {
    let mut outputs = HashSet::new();
    let mut sources = None;
    for file in files {
        let is_any = |extensions: &[&str]| extensions.iter().any(|end| file.has_extension(end));
        if is_any(PACK_EXTENSIONS) {
            let has_catalog =
                || file.resolve(marks::CATALOG).is_ok_and(|it| seen.binary_search(&it).is_ok());
            let is_cooked = file.file_name() == marks::EAGER_PACK
                || file.has_extension("data") && has_catalog();
            let sources =
                sources.get_or_insert_with(|| [files, seen].map(|it| Sources::new(root, it)));
            if sources.iter().any(|sources| sources.are_origin_of(file, is_cooked)) {
                let companions =
                    [marks::CATALOG, marks::WASM_READER].into_iter().filter(|_| is_cooked);
                outputs
                    .extend(companions.flat_map(|name| file.resolve(name)).chain([file.clone()]));
            }
        } else if is_any(&["html", "htm"]) && is_cooked_page(&file.to_disk_path(root))
            || is_any(&["json"]) && is_json_report(&file.to_disk_path(root))
            || is_any(&["patch", "rpatch", "diff"])
                && start_of(&file.to_disk_path(root), 6).ends_with("\u{fffd}PATCH")
        {
            outputs.insert(file.clone());
        }
    }
    outputs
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
