//! Keeping one entry from replacing another on a disk that takes their names for the same.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::path::Path;

use lysa_vfs::{AssetPath, names};

/// The entries that are in the folder so far, by their folded names.
pub(super) struct Namesakes<'a> {
    folder: &'a Path,
    extracted: HashMap<String, Vec<&'a AssetPath>>,
}

impl<'a> Namesakes<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, extracted: HashMap::new() }
    }

    pub fn add(&mut self, path: &'a AssetPath) {
        self.extracted.entry(names::fold(path.as_str())).or_default().push(path);
    }

    /// Refuses a `path` that leads to an earlier entry's file. Only the disk can tell, as any system
    /// may mount one that ignores letter case.
    pub fn check(&self, path: &AssetPath, existed_before: bool) -> io::Result<()> {
        let target = path.to_disk_path(self.folder);
        if !target.is_file() {
            return Ok(());
        }
        let mut earlier = self.extracted.get(&names::fold(path.as_str())).into_iter().flatten();
        let is_target = |other: &&&AssetPath| {
            lysa_replace::check_is_no_input(&target, [other.to_disk_path(self.folder)]).is_err()
        };
        let other = match earlier.find(is_target) {
            Some(other) => other.as_str(),
            // Windows also knows a file by a short name, such as `LONGNA~1.TXT`.
            None if !existed_before => "another entry",
            None => return Ok(()),
        };
        let message = format!("on this disk it is the same file as {other}, which is kept");
        Err(io::Error::new(ErrorKind::AlreadyExists, message))
    }
}
