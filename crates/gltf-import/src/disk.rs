//! Side files from a folder, and from nowhere else.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::blob::Blob;

/// Opens a model's side files on disk, refusing any outside a root folder, so that a downloaded
/// model cannot pull other files of the machine into what is built from it.
///
/// ```no_run
/// use lysa_gltf_import::{Blob, DiskFiles, Options, import};
///
/// let files = DiskFiles::beside("art/ship.gltf")?;
/// let scene = import(Blob::open("art/ship.gltf")?, |path| files.open(path), &Options::default())?;
/// # Ok::<(), lysa_gltf_import::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DiskFiles {
    folder: PathBuf,
    /// Canonical paths.
    roots: Vec<PathBuf>,
}

impl DiskFiles {
    /// Serves the files under the folder of `model`.
    ///
    /// # Errors
    ///
    /// If `model` does not exist.
    pub fn beside(model: impl AsRef<Path>) -> io::Result<Self> {
        let model = model.as_ref();
        let folder = model.parent().unwrap_or(model).to_owned();
        let mut roots = vec![listable(&folder).canonicalize()?];
        // Sandboxed build systems present every input as a link into the real folder.
        roots.extend(model.canonicalize()?.parent().map(Path::to_owned));
        Ok(Self { folder, roots })
    }

    /// Also serves the files under `root`.
    ///
    /// # Errors
    ///
    /// If `root` is not a folder.
    pub fn with_root(mut self, root: impl AsRef<Path>) -> io::Result<Self> {
        let root = root.as_ref().canonicalize()?;
        if !root.is_dir() {
            return Err(ErrorKind::NotADirectory.into());
        }
        self.roots.push(root);
        Ok(self)
    }

    /// Opens `path`, which is relative to the model's folder. Accents match whether they are stored
    /// composed or, as macOS does, decomposed.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::NotFound`], suggesting any such file in another letter case or beside the
    /// model, or [`ErrorKind::PermissionDenied`] for a file outside the roots.
    pub fn open(&self, path: &str) -> io::Result<Blob> {
        let exact = Some(self.folder.join(path)).filter(|file| file.exists());
        let file = exact
            .or_else(|| Some(self.folder.join(self.respell(path, composed)?)))
            .ok_or_else(|| self.not_found(path))?;
        if !self.is_inside(&file)? {
            let cause = "it lies outside the model's folder; name a folder that holds it as the root \
                         (--root DIR)";
            return Err(io::Error::new(ErrorKind::PermissionDenied, cause));
        }
        Blob::open(file)
    }

    fn is_inside(&self, file: &Path) -> io::Result<bool> {
        let real = file.canonicalize()?;
        Ok(self.roots.iter().any(|root| real.starts_with(root)))
    }

    fn not_found(&self, path: &str) -> io::Error {
        let near_match = |path, advice| {
            let near = self.respell(path, |name| composed(name).to_lowercase())?;
            Some(format!("no such file; did you mean \"{}\"? {advice}", near.display()))
        };
        // Exporters often leave in the folder that the file had on the artist's machine.
        let cause = near_match(path, "Letter case matters")
            .or_else(|| near_match(path.rsplit_once('/')?.1, "It lies beside the model"));
        io::Error::new(ErrorKind::NotFound, cause.unwrap_or_else(|| "no such file".to_owned()))
    }

    /// The spelling on disk of a path whose names are compared through `fold`.
    fn respell(&self, path: &str, fold: fn(&str) -> String) -> Option<PathBuf> {
        Path::new(path).components().try_fold(PathBuf::new(), |found, part| {
            let folder = self.folder.join(&found);
            Some(match part {
                Component::Normal(name) if !folder.join(name).exists() => {
                    found.join(entry_like(&folder, name, fold)?)
                }
                _ => found.join(part),
            })
        })
    }
}

fn entry_like(folder: &Path, name: &OsStr, fold: fn(&str) -> String) -> Option<OsString> {
    let wanted = fold(name.to_str()?);
    let names = fs::read_dir(listable(folder)).ok()?.flatten().map(|entry| entry.file_name());
    names.filter(|name| name.to_str().is_some_and(|name| fold(name) == wanted)).min()
}

fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// The parent of a bare file name is empty, which the system does not take for the current folder.
fn listable(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}
