//! What is known of one source without reading it again.

use std::path::Path;
use std::sync::OnceLock;

use lysa_vfs::FileStamp;

use crate::hash::Hash;

/// A shorter file is hashed in about the time that it takes to open it.
const MIN_REMEMBERED_LEN: u64 = 16 << 10;

#[derive(Debug)]
pub(super) struct SourceFile {
    /// `None` if the file went during the scan.
    pub stamp: Option<FileStamp>,
    pub is_settled: bool,
    /// Many models may share one image.
    pub hash: OnceLock<Hash>,
}

impl SourceFile {
    pub fn at(disk_path: &Path) -> Self {
        let stamp = FileStamp::of(disk_path).ok();
        Self { stamp, is_settled: stamp.is_some_and(|it| it.is_settled()), hash: OnceLock::new() }
    }

    /// The stamp as the cache holds it, if no other content can ever have it.
    pub fn lasting_stamp(&self) -> Option<String> {
        let stamp = self.stamp.filter(|stamp| stamp.len() >= MIN_REMEMBERED_LEN)?;
        (self.is_settled && stamp.has_change_time()).then(|| format!("{stamp:?}"))
    }
}
