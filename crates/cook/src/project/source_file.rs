//! What is known of one source without reading it again.

use std::fs::{self, Metadata};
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
    has_change_time: bool,
    /// Many models may share one image.
    pub hash: OnceLock<Hash>,
}

impl SourceFile {
    pub fn at(disk_path: &Path) -> Self {
        let metadata = fs::metadata(disk_path).ok();
        let stamp = metadata.as_ref().map(FileStamp::from);
        Self {
            stamp,
            is_settled: stamp.is_some_and(|it| it.is_settled()),
            has_change_time: metadata.as_ref().is_some_and(has_change_time),
            hash: OnceLock::new(),
        }
    }

    /// The stamp as the cache holds it, if no other content can ever have it.
    pub fn lasting_stamp(&self) -> Option<String> {
        let stamp = self.stamp.filter(|stamp| stamp.len() >= MIN_REMEMBERED_LEN)?;
        (self.is_settled && self.has_change_time).then(|| format!("{stamp:?}"))
    }
}

/// Whether the system notes each write with a time that no tool can set back. Disk images and some
/// network drives only repeat the time of modification, in whole seconds.
#[cfg(unix)]
fn has_change_time(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::ctime_nsec(metadata) != 0
}

#[cfg(not(unix))]
fn has_change_time(_: &Metadata) -> bool {
    false
}
