//! File names that would not survive packing, or a checkout on another system.

use lysa_diagnostics::{Fault, FaultKind};
use lysa_rpack::MAX_PATH_LEN;
use lysa_vfs::names::collisions;

pub(crate) fn check(paths: &[&str], faults: &mut Vec<Fault>) {
    for path in paths.iter().filter(|path| path.len() > MAX_PATH_LEN) {
        let message = format!("the path has {} bytes, and a pack holds {MAX_PATH_LEN}", path.len());
        faults.push(Fault::error(FaultKind::FileName, path, message).with_fix("shorten it"));
    }
    for (first, second) in collisions(paths.iter().copied()) {
        let message = format!("differs from {first} only by {}", difference(first, second));
        let fix = "rename one of them: a checkout on Windows or macOS may hold only one";
        faults.push(Fault::error(FaultKind::NameClash, second, message).with_fix(fix));
    }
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
