//! Noticing that a file has changed, without reading it.

use std::fs::{self, Metadata};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Longer than a tick of the clock that Linux, Windows and macOS take file times from.
const FINE_TICK: Duration = Duration::from_millis(25);
/// Longer than the two seconds of FAT, the coarsest file system.
const COARSE_TICK: Duration = Duration::from_secs(3);

/// How a file or folder looked at one moment. Two stamps differ if it was written in between, or
/// swapped for another of the same size and time, as `mv`, `cp -p` and `rsync -t` do.
///
/// On Unix, renaming or linking a file also changes its stamp.
///
/// ```
/// use lysa_vfs::FileStamp;
///
/// let file = tempfile::NamedTempFile::new()?;
/// let before = FileStamp::of(&file)?;
/// std::fs::write(&file, "saved")?;
/// assert_ne!(FileStamp::of(&file)?, before);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileStamp {
    len: u64,
    modified: Option<SystemTime>,
    identity: Identity,
}

/// What the tools that keep a file's time cannot keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Identity {
    inode: u64,
    /// The change time on Unix, and the creation time elsewhere.
    changed: Option<SystemTime>,
}

impl FileStamp {
    /// The stamp of what `path` leads to, through any links.
    pub fn of(path: impl AsRef<Path>) -> io::Result<Self> {
        fs::metadata(path).map(|metadata| Self::from(&metadata))
    }

    /// The file's length in bytes.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Whether the file held no bytes.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether any write from now on is sure to give another stamp. Until the file system's clock
    /// has ticked, one may not. Ask this straight after taking the stamp, before reading the file.
    pub fn is_settled(&self) -> bool {
        [self.modified, self.identity.changed].into_iter().flatten().all(|time| {
            let has_fractions =
                time.duration_since(UNIX_EPOCH).is_ok_and(|since| since.subsec_nanos() != 0);
            let distance = time.elapsed().unwrap_or_else(|future| future.duration());
            distance > if has_fractions { FINE_TICK } else { COARSE_TICK }
        })
    }
}

impl From<&Metadata> for FileStamp {
    fn from(metadata: &Metadata) -> Self {
        Self {
            len: metadata.len(),
            modified: metadata.modified().ok(),
            identity: identity(metadata),
        }
    }
}

#[cfg(unix)]
fn identity(metadata: &Metadata) -> Identity {
    use std::os::unix::fs::MetadataExt;
    let since_epoch = u64::try_from(metadata.ctime())
        .map(|seconds| Duration::new(seconds, metadata.ctime_nsec() as u32));
    let changed = since_epoch.ok().and_then(|since| UNIX_EPOCH.checked_add(since));
    Identity { inode: metadata.ino(), changed }
}

#[cfg(not(unix))]
fn identity(metadata: &Metadata) -> Identity {
    Identity { inode: 0, changed: metadata.created().ok() }
}
