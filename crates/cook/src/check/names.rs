//! File names that would not survive packing, or a checkout on another system.

use std::collections::BTreeMap;

use lysa_diagnostics::{Fault, FaultKind};
use lysa_rpack::MAX_PATH_LEN;
use lysa_vfs::names::{collisions, windows_fault};

pub(crate) fn check(paths: &[&str], faults: &mut Vec<Fault>) {
    for path in paths.iter().filter(|path| path.len() > MAX_PATH_LEN) {
        let message = format!("the path has {} bytes, and a pack holds {MAX_PATH_LEN}", path.len());
        faults.push(Fault::error(FaultKind::FileName, path, message).with_fix("shorten it"));
    }
    for (path, fault) in BTreeMap::from_iter(paths.iter().filter_map(|path| refused_part(path))) {
        let fix = "rename it: it loads from a pack, but cannot be checked out or extracted there";
        faults.push(Fault::warning(FaultKind::FileName, path, fault).with_fix(fix));
    }
    for (first, second) in collisions(paths.iter().copied()) {
        let message = format!("differs from {first} only by {}", difference(first, second));
        let fix = "rename one of them: a checkout on Windows or macOS may hold only one";
        faults.push(Fault::error(FaultKind::NameClash, second, message).with_fix(fix));
    }
}

/// The file or the topmost folder of `path` that Windows refuses, and why.
fn refused_part(path: &str) -> Option<(&str, &'static str)> {
    let mut parts = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
    parts.find_map(|part| Some((part, windows_fault(file_name(part))?)))
}

/// How two names differ, given that they fold to the same.
pub(super) fn difference(one: &str, other: &str) -> &'static str {
    match one.to_lowercase() == other.to_lowercase() {
        true => "letter case",
        false => "Unicode form (one has composed accents, NFC, and one decomposed, NFD)",
    }
}

/// The last name of a path, however it is separated.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
