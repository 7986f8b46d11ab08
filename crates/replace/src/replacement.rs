//! Writing a file so that its readers see the old one or the new one, and never a part.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Seek, SeekFrom, Write};
use std::path::{self, Component, Path, PathBuf, Prefix};

use crate::error::{Error, Result};
use crate::rename::rename;
use crate::unfinished::Unfinished;
use crate::write_behind::WriteBehind;

const BUFFER_LEN: usize = 256 << 10;
const MAX_LINKS: usize = 40;

/// Replaces `target` with `bytes` in one step, through a [`Replacement`].
pub fn replace_file(target: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut file = Replacement::create(&target)?;
    file.write_all(bytes.as_ref()).map_err(|cause| Error::new(target.as_ref(), cause))?;
    file.commit()
}

/// A buffered `Write + Seek` file beside its target, which replaces the target on
/// [`commit`](Self::commit). Dropping it leaves the folder as it was; on Linux, so does a kill.
///
/// The target keeps its permissions, and a new one gets the usual ones. A symbolic link stays a
/// link, and a device such as `/dev/null` or `NUL` is written in place. A program that has the old
/// file open goes on reading it; see [`rename`] for Windows.
///
/// ```no_run
/// use std::io::Write;
///
/// let mut file = lysa_replace::Replacement::create("scene.assets")?;
/// file.write_all(b"...")?;
/// file.commit()?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Replacement {
    // Dropped before `staging`, because Windows cannot remove an open file.
    file: BufWriter<File>,
    staging: Staging,
    /// As the caller wrote it, for messages.
    target: PathBuf,
    /// Where the target's links lead.
    destination: PathBuf,
    behind: Option<WriteBehind>,
}

#[derive(Debug)]
enum Staging {
    /// The file has no name yet, so the system removes it however the process ends.
    #[cfg(target_os = "linux")]
    Unnamed,
    Named(Unfinished),
    InPlace,
}

impl Replacement {
    /// Starts the new file. Call it before long work, to learn early that `target` is a folder, is
    /// read-only, or lies in a folder that is missing or cannot be written.
    pub fn create(target: impl AsRef<Path>) -> Result<Self> {
        let target = target.as_ref();
        let destination = follow_links(target);
        let (file, staging) =
            stage(target, &destination).map_err(|cause| Error::new(target, cause))?;
        let file = BufWriter::with_capacity(BUFFER_LEN, file);
        Ok(Self { file, staging, target: target.into(), destination, behind: None })
    }

    /// Saves the data on another thread while more is being made, so that [`commit`](Self::commit)
    /// waits only for the end. Where there are no threads, it changes nothing.
    #[must_use]
    pub fn write_behind(mut self) -> Self {
        if self.behind.is_none() && !matches!(self.staging, Staging::InPlace) {
            self.behind = WriteBehind::start(self.file.get_ref()).ok();
        }
        self
    }

    /// The path that will be replaced.
    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Flushes the data to the disk, then renames the file over the target.
    pub fn commit(self) -> Result<()> {
        self.finish(true)
    }

    /// Like [`commit`](Self::commit), but does not wait for the disk, so a power cut can leave the
    /// target incomplete. It is much faster for many small files that can be made again.
    pub fn commit_unsynced(self) -> Result<()> {
        self.finish(false)
    }

    fn finish(self, sync: bool) -> Result<()> {
        let Self { file, staging, target, destination, behind } = self;
        behind
            .map_or(Ok(()), WriteBehind::finish)
            .and_then(|()| publish(file, staging, &destination, sync))
            .map_err(|cause| Error::new(&target, cause))
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        if let Some(behind) = &mut self.behind {
            behind.wrote(written);
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for Replacement {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}

fn stage(target: &Path, destination: &Path) -> io::Result<(File, Staging)> {
    if is_windows_device(target) {
        // Windows 10 takes `aux.assets` for a serial port too, which nobody means.
        if target.extension().is_some() {
            let message = "Windows keeps this name for a device; name another file";
            return Err(io::Error::new(ErrorKind::InvalidFilename, message));
        }
        return Ok((File::options().write(true).open(target)?, Staging::InPlace));
    }
    let previous = match fs::metadata(target) {
        Ok(old) if old.is_dir() => {
            return Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder"));
        }
        Ok(old) if !old.is_file() => {
            return Ok((File::options().write(true).open(target)?, Staging::InPlace));
        }
        Ok(old) if old.permissions().readonly() => {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        Ok(old) => Some(old),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    if target.file_name().is_none() || target.to_string_lossy().ends_with(path::is_separator) {
        return Err(io::Error::new(ErrorKind::InvalidInput, "it is not the name of a file"));
    }
    let folder = folder_of(destination);
    let (file, staging) = create_in(folder).map_err(|cause| blame_folder(folder, &cause))?;
    if let Some(previous) = previous {
        // Some file systems have no permissions to set, which is no reason to fail.
        let _ = file.set_permissions(previous.permissions());
    }
    Ok((file, staging))
}

fn create_in(folder: &Path) -> io::Result<(File, Staging)> {
    #[cfg(target_os = "linux")]
    if let Some(file) = unnamed::create(folder) {
        return Ok((file, Staging::Unnamed));
    }
    let (file, path) = Unfinished::create(folder, |path| File::create_new(path))?;
    Ok((file, Staging::Named(path)))
}

fn publish(
    file: BufWriter<File>,
    staging: Staging,
    destination: &Path,
    sync: bool,
) -> io::Result<()> {
    let file = file.into_inner().map_err(io::IntoInnerError::into_error)?;
    if sync && !matches!(staging, Staging::InPlace) {
        file.sync_all()?;
    }
    let temporary = match staging {
        #[cfg(target_os = "linux")]
        Staging::Unnamed => {
            Unfinished::create(folder_of(destination), |path| unnamed::link(&file, path))?.1
        }
        Staging::Named(path) => path,
        Staging::InPlace => return Ok(()),
    };
    drop(file);
    // tempfile's `persist` bypasses std, and on Windows fails on long paths and open files.
    temporary.move_with(|path| rename(path, destination))
}

fn is_windows_device(target: &Path) -> bool {
    cfg!(windows)
        && path::absolute(target).is_ok_and(|path| match path.components().next() {
            Some(Component::Prefix(prefix)) => {
                matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
            }
            _ => false,
        })
}

fn blame_folder(folder: &Path, cause: &io::Error) -> io::Error {
    let folder = dunce::simplified(folder);
    let message = match cause.kind() {
        _ if !folder.exists() => {
            format!("the folder {} does not exist; create it", folder.display())
        }
        ErrorKind::NotFound => format!("the folder {} takes no new files", folder.display()),
        _ => format!("no file can be created in the folder {}: {cause}", folder.display()),
    };
    io::Error::new(cause.kind(), message)
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Unlike `canonicalize`, this works when the file at the end does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_path_buf();
    for _ in 0..MAX_LINKS {
        let Ok(next) = fs::read_link(&path) else { break };
        path = folder_of(&path).join(next);
    }
    path
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    /// `None` if the file system has no unnamed files, or there is no `/proc` to name one through.
    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?.into();
        handle_path(&file).exists().then_some(file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle_path(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn handle_path(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}
