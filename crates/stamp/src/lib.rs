//! Noticing that a file has changed, without reading it.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

#[cfg(windows)]
mod windows;

/// Longer than a tick of the clock that Linux, Windows and macOS take file times from.
const FINE_TICK: Duration = Duration::from_millis(25);
/// Longer than the two seconds of FAT, the coarsest file system.
const COARSE_TICK: Duration = Duration::from_secs(3);

/// How a file or folder looked at one moment. Two stamps differ if it was written in between, or
/// swapped for another of the same size and time, as `mv`, `cp -p` and `rsync -t` do.
///
/// Renaming or linking a file may also change its stamp.
///
/// ```
/// use lysa_stamp::FileStamp;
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
    is_file: bool,
    modified: Option<SystemTime>,
    identity: Identity,
}

/// What the tools that keep a file's time cannot keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Identity {
    inode: u64,
    /// The change time, or the creation time where the file system keeps none.
    changed: Option<SystemTime>,
}

impl FileStamp {
    /// The stamp of what `path` leads to, through any links.
    pub fn of(path: impl AsRef<Path>) -> io::Result<Self> {
        cfg_select! {
            windows => Self::of_open(&windows::open_to_look(path.as_ref())?),
            _ => path.as_ref().metadata().map(|metadata| Self::new(&metadata)),
        }
    }

    /// The stamp of an open file.
    pub fn of_open(file: &File) -> io::Result<Self> {
        let stamp = Self::new(&file.metadata()?);
        // Windows hands a file's creation time on to the one that is renamed over it.
        #[cfg(windows)]
        if let changed @ Some(_) = windows::change_time(file) {
            return Ok(Self { identity: Identity { changed, ..stamp.identity }, ..stamp });
        }
        Ok(stamp)
    }

    fn new(metadata: &Metadata) -> Self {
        Self {
            len: metadata.len(),
            is_file: metadata.is_file(),
            modified: metadata.modified().ok(),
            identity: identity(metadata),
        }
    }

    /// Whether it was a regular file.
    pub fn is_file(&self) -> bool {
        self.is_file
    }

    /// The file's length in bytes.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Whether the file held no bytes.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// A looser test than `==`, which holds after a rename, a new link or a change of permissions.
    pub fn has_length_and_time_of(&self, other: &Self) -> bool {
        (self.len, self.modified) == (other.len, other.modified)
    }

    /// Whether the system notes each write with a time that no tool can set back. Tools can on
    /// Windows. Disk images and some network drives only repeat the time of modification, in whole
    /// seconds.
    pub fn has_change_time(&self) -> bool {
        cfg!(unix) && self.identity.changed.is_some_and(has_fractions)
    }

    /// Whether any write from now on is sure to give another stamp. Until the file system's clock
    /// has ticked, one may not. Ask this straight after taking the stamp, before reading the file.
    pub fn is_settled(&self) -> bool {
        [self.modified, self.identity.changed].into_iter().flatten().all(|time| {
            let distance = time.elapsed().unwrap_or_else(|future| future.duration());
            distance > if has_fractions(time) { FINE_TICK } else { COARSE_TICK }
        })
    }
}

fn has_fractions(time: SystemTime) -> bool {
    time.duration_since(UNIX_EPOCH).is_ok_and(|since| since.subsec_nanos() != 0)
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
