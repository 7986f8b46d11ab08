use std::fs::{self, Metadata};
use std::io;
use std::path::{self, Path, PathBuf};

use crate::names::windows_fault;
use crate::{AssetPath, Bytes, Error, Kind, Result, Source, Stat, Stream};

/// Loose files under a folder, which may change while the game runs.
///
/// Names match exactly on Windows and macOS too, so what loads loose also loads packed. A symbolic
/// link that leads out of the folder is an error unless [`follow_links`](Self::follow_links) is on.
#[derive(Clone, Debug)]
pub struct DirSource {
    root: PathBuf,
    follow_links: bool,
}

/// Why a [`DirSource`] does not serve something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SkipReason {
    /// Its name cannot be part of an [`AssetPath`].
    #[error("its name is not UTF-8, holds a backslash or looks like a drive or a URI")]
    BadName,
    /// Windows reaches it only by a special path. Other systems never give this reason.
    #[error("its name is a device's or ends in a dot or a space, which Windows does not allow")]
    ReservedName,
    /// It is a link that leads out of the folder.
    #[error("it is a symbolic link that leads out of the folder")]
    LinkOutside,
    /// It is a link to nothing.
    #[error("it is a broken symbolic link")]
    BrokenLink,
    /// It is a link to a folder that holds it.
    #[error("it is a symbolic link to a folder above it")]
    LinkCycle,
    /// It is a pipe, socket or device.
    #[error("it is not a regular file")]
    NotAFile,
}

impl SkipReason {
    /// How a user of the programs gets it served, where an option does that.
    pub fn remedy(self) -> Option<&'static str> {
        (self == Self::LinkOutside).then_some("allow it with --follow-links")
    }
}

type Served<T> = std::result::Result<T, SkipReason>;

impl DirSource {
    /// Fails unless `root` is a folder.
    pub fn new(root: impl AsRef<Path>) -> Result<Self> {
        let root = root.as_ref();
        match fs::metadata(root).map_err(|cause| Error::on_disk(root, cause))? {
            metadata if metadata.is_dir() => Ok(Self::optional(root)),
            _ => Err(Error::on_disk(root, io::ErrorKind::NotADirectory)),
        }
    }

    /// A folder that need not exist, such as one for overrides. It is empty until it appears.
    pub fn optional(root: impl AsRef<Path>) -> Self {
        // An absolute root keeps its meaning when the game changes its working directory.
        let root = path::absolute(&root).unwrap_or_else(|_| root.as_ref().into());
        Self { root, follow_links: false }
    }

    /// Whether to follow symbolic links that lead out of the folder. Links within it always work.
    #[must_use]
    pub fn follow_links(self, follow_links: bool) -> Self {
        Self { follow_links, ..self }
    }

    /// The folder, as an absolute path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Gives `visit` each raw name, whether it is a link, and what it is served as.
    pub(super) fn read_dir(
        &self,
        dir: &AssetPath,
        mut visit: impl FnMut(&Path, bool, Served<(&str, Kind)>),
    ) -> io::Result<()> {
        for entry in fs::read_dir(dir.to_disk_path(&self.root))? {
            let entry = entry?;
            let (raw_name, file_type) = (entry.file_name(), entry.file_type()?);
            let kind = match file_type.is_symlink() {
                true => self.follow(&entry.path())?.and_then(|target| kind_of(target.file_type())),
                false => kind_of(file_type),
            };
            let name = raw_name.to_str().filter(|name| dir.accepts_child(name));
            let served = match name {
                None => Err(SkipReason::BadName),
                Some(name) if is_reserved(name) => Err(SkipReason::ReservedName),
                Some(name) => kind.map(|kind| (name, kind)),
            };
            visit(raw_name.as_ref(), file_type.is_symlink(), served);
        }
        Ok(())
    }

    /// Goes down one segment at a time, so that no link and no other spelling slips through.
    fn locate(&self, path: &AssetPath) -> io::Result<Option<Stat>> {
        if path.segments().any(is_reserved) {
            return Ok(None);
        }
        let mut stat = Stat::directory();
        for step in path.folders().chain((!path.is_root()).then_some(path)) {
            let disk_path = step.to_disk_path(&self.root);
            let Some(mut metadata) = if_present(fs::symlink_metadata(&disk_path))? else {
                return Ok(None);
            };
            let ignores_case = cfg!(any(windows, target_vendor = "apple"));
            if ignores_case && !is_spelled_exactly(&disk_path, step.file_name(), &metadata)? {
                return Ok(None);
            }
            if metadata.is_symlink() {
                metadata = match self.follow(&disk_path)? {
                    Ok(target) => target,
                    Err(SkipReason::LinkOutside) => return Err(link_outside(step)),
                    Err(_) => return Ok(None),
                };
            }
            stat = match kind_of(metadata.file_type()) {
                Ok(Kind::File) => Stat::file(metadata.len()),
                Ok(Kind::Directory) => Stat::directory(),
                Err(_) => return Ok(None),
            };
        }
        Ok(Some(stat))
    }

    fn follow(&self, link: &Path) -> io::Result<Served<Metadata>> {
        let target = match fs::canonicalize(link) {
            Ok(target) => target,
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Err(error),
            Err(_) => return Ok(Err(SkipReason::BrokenLink)),
        };
        if !self.follow_links && !target.starts_with(fs::canonicalize(&self.root)?) {
            return Ok(Err(SkipReason::LinkOutside));
        }
        for folder in link.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.root)) {
            if fs::canonicalize(folder)?.starts_with(&target) {
                return Ok(Err(SkipReason::LinkCycle));
            }
        }
        fs::metadata(target).map(Ok)
    }

    fn with_file<T>(
        &self,
        path: &AssetPath,
        action: impl FnOnce(PathBuf) -> io::Result<T>,
    ) -> io::Result<Option<T>> {
        match self.locate(path)? {
            Some(stat) if stat.is_file() => if_present(action(path.to_disk_path(&self.root))),
            _ => Ok(None),
        }
    }
}

impl Source for DirSource {
    fn stat(&self, path: &AssetPath) -> io::Result<Option<Stat>> {
        self.locate(path)
    }

    fn open(&self, path: &AssetPath) -> io::Result<Option<Stream>> {
        self.with_file(path, Stream::open)
    }

    fn list(&self, dir: &AssetPath, visit: &mut dyn FnMut(&str, Kind)) -> io::Result<()> {
        if self.locate(dir)?.is_none_or(|stat| stat.is_file()) {
            return Ok(());
        }
        let listed = self.read_dir(dir, |_, _, served| {
            if let Ok((name, kind)) = served {
                visit(name, kind);
            }
        });
        if_present(listed).map(drop)
    }

    fn read(&self, path: &AssetPath) -> io::Result<Option<Bytes>> {
        self.with_file(path, |disk_path| fs::read(disk_path).map(Bytes::from))
    }

    fn disk_paths(&self, path: &AssetPath) -> Vec<PathBuf> {
        vec![path.to_disk_path(&self.root)]
    }
}

/// Windows would open a device, a data stream or another file under such a name.
fn is_reserved(name: &str) -> bool {
    cfg!(windows) && windows_fault(name).is_some()
}

fn kind_of(file_type: fs::FileType) -> Served<Kind> {
    match file_type {
        _ if file_type.is_file() => Ok(Kind::File),
        _ if file_type.is_dir() => Ok(Kind::Directory),
        _ => Err(SkipReason::NotAFile),
    }
}

/// Turns the errors that mean "no such file" into `None`. On the web, no file exists.
fn if_present<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    use io::ErrorKind::{InvalidFilename, NotADirectory, NotFound, Unsupported};
    match outcome {
        Err(error)
            if matches!(error.kind(), NotFound | NotADirectory | InvalidFilename | Unsupported) =>
        {
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}

/// Whether the folder's own record of the file's name is `name`.
fn is_spelled_exactly(file: &Path, name: &str, metadata: &Metadata) -> io::Result<bool> {
    // The system reports the stored spelling cheaply, but for a link it reports the target's.
    if !metadata.is_symlink()
        && let Ok(stored) = fs::canonicalize(file)
    {
        return Ok(stored.file_name().is_some_and(|stored| stored == name));
    }
    let mut siblings = fs::read_dir(file.parent().unwrap_or(file))?;
    Ok(siblings.any(|sibling| sibling.is_ok_and(|sibling| sibling.file_name() == name)))
}

fn link_outside(link: &AssetPath) -> io::Error {
    let message = format!(
        "{link} is a symbolic link that leads out of the folder; DirSource::follow_links allows that"
    );
    io::Error::new(io::ErrorKind::PermissionDenied, message)
}
