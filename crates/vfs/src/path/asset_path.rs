//! The checked name, borrowed and owned.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use ref_cast::{RefCastCustom, ref_cast_custom};

use super::rules::{
    PathError, PathFault, find_fault, find_segment_fault, find_start_fault, without_scheme,
};

const DELETION_PREFIX: &str = ".wh.";

/// A checked name: UTF-8, relative, separated by `/`, with no `.`, `..` or empty segment, and no
/// backslash, NUL, drive or URI scheme. Letter case matters. The empty path is the root directory.
///
/// ```
/// use lysa_vfs::AssetPath;
///
/// let map = AssetPath::new("app://maps/town.tmj")?;
/// assert_eq!(map.resolve("../tiles/grass.png")?, "tiles/grass.png");
/// assert!(AssetPath::new(r".\maps\town.tmj").is_err());
/// assert_eq!(AssetPath::clean(r".\maps\town.tmj")?, "maps/town.tmj");
/// # Ok::<(), lysa_vfs::PathError>(())
/// ```
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash, RefCastCustom)]
#[repr(transparent)]
pub struct AssetPath(str);

/// An owned [`AssetPath`].
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetPathBuf(String);

impl AssetPath {
    /// Checks `name` strictly. A leading `app://` is dropped.
    #[inline]
    pub fn new(name: &str) -> Result<&Self, PathError> {
        let path = without_scheme(name);
        match find_fault(path) {
            None => Ok(Self::from_checked(path)),
            Some(fault) => Err(PathError { path: name.into(), fault }),
        }
    }

    /// The lenient form of [`new`](Self::new): backslashes become `/`, and `.`, `..` and empty
    /// segments are resolved. A name that is absolute or leaves the root is still refused.
    pub fn clean(name: &str) -> Result<AssetPathBuf, PathError> {
        let path = without_scheme(name).replace('\\', "/");
        Self::root().follow(&path).map_err(|fault| PathError { path: name.into(), fault })
    }

    /// The root directory.
    pub fn root() -> &'static Self {
        Self::from_checked("")
    }

    /// The path as text, without `app://`.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether this is the root directory.
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// The directory that holds this path. The root has none.
    pub fn parent(&self) -> Option<&Self> {
        let parent = self.0.rsplit_once('/').map_or("", |(parent, _)| parent);
        (!self.is_root()).then(|| Self::from_checked(parent))
    }

    /// The last segment; empty for the root.
    pub fn file_name(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, name)| name)
    }

    /// What follows the last dot of the file name, unless that dot starts the name.
    pub fn extension(&self) -> Option<&str> {
        let (stem, extension) = self.file_name().rsplit_once('.')?;
        (!stem.is_empty()).then_some(extension)
    }

    /// Whether the extension is `extension`, in either letter case.
    pub fn has_extension(&self, extension: &str) -> bool {
        self.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
    }

    /// The names between the slashes.
    pub fn segments(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split_terminator('/')
    }

    /// This path followed by the strictly checked `child`.
    pub fn join(&self, child: impl AsRef<str>) -> Result<AssetPathBuf, PathError> {
        Ok(self.join_checked(Self::new(child.as_ref())?.as_str()))
    }

    /// The file that `reference` names when it is written inside the file at this path.
    ///
    /// `.` and `..` are resolved. Absolute paths, drives, URIs, backslashes and references that
    /// leave the root are refused.
    pub fn resolve(&self, reference: &str) -> Result<AssetPathBuf, PathError> {
        let folder = self.parent().unwrap_or(self);
        folder.follow(reference).map_err(|fault| PathError { path: reference.into(), fault })
    }

    /// The rest of this path, if it is `dir` or lies under it, and that rest does not start like a
    /// drive or a URI.
    pub fn strip_prefix(&self, dir: &Self) -> Option<&Self> {
        let rest = self.0.strip_prefix(&dir.0)?;
        let rest = if dir.is_root() || rest.is_empty() { rest } else { rest.strip_prefix('/')? };
        find_start_fault(rest).is_none().then(|| Self::from_checked(rest))
    }

    /// This path under `folder`, with the system's separators. It never lies outside `folder`.
    pub fn to_disk_path(&self, folder: &Path) -> PathBuf {
        // Pushing each segment would let `a/C:x` replace the whole path on Windows.
        let mut path = folder.join("").into_os_string();
        path.push(self.0.replace('/', std::path::MAIN_SEPARATOR_STR));
        if self.is_root() { folder.into() } else { path.into() }
    }

    /// The name of the file with which a layer deletes this file or directory from the layers
    /// below it: `.wh.NAME` beside it, as in container images. Its content does not matter.
    ///
    /// ```
    /// let marker = lysa_vfs::AssetPath::new("levels/old.tmj")?.deletion_marker();
    /// assert_eq!(marker, "levels/.wh.old.tmj");
    /// # Ok::<(), lysa_vfs::PathError>(())
    /// ```
    pub fn deletion_marker(&self) -> AssetPathBuf {
        let (folder, name) = self.0.split_at(self.0.len() - self.file_name().len());
        AssetPathBuf([folder, DELETION_PREFIX, name].concat())
    }

    /// The name that a file called `file_name` deletes, if it is a
    /// [deletion marker](Self::deletion_marker).
    pub fn deleted_name(file_name: &str) -> Option<&str> {
        file_name.strip_prefix(DELETION_PREFIX).filter(|name| !name.is_empty())
    }

    /// The directories above this path, from the top down, without the root.
    pub(crate) fn folders(&self) -> impl Iterator<Item = &Self> {
        self.0.match_indices('/').map(|(end, _)| Self::from_checked(&self.0[..end]))
    }

    /// Whether `name` can be the name of a child of this directory.
    pub(crate) fn accepts_child(&self, name: &str) -> bool {
        let is_segment = !name.contains('/') && find_segment_fault(name).is_none();
        is_segment && !(self.is_root() && find_start_fault(name).is_some())
    }

    pub(crate) fn join_checked(&self, child: &str) -> AssetPathBuf {
        let separator = if self.is_root() || child.is_empty() { "" } else { "/" };
        AssetPathBuf([&self.0, separator, child].concat())
    }

    fn follow(&self, relative: &str) -> Result<AssetPathBuf, PathFault> {
        if let Some(fault) = find_start_fault(relative) {
            return Err(fault);
        }
        let mut segments: Vec<&str> = self.segments().collect();
        for segment in relative.split('/') {
            match segment {
                "" | "." => {}
                ".." => drop(segments.pop().ok_or(PathFault::LeavesRoot)?),
                name => segments.push(name),
            }
        }
        let path = segments.join("/");
        find_fault(&path).map_or(Ok(AssetPathBuf(path)), Err)
    }

    #[ref_cast_custom]
    fn from_checked(path: &str) -> &Self;
}

impl AssetPathBuf {
    /// Checks `name` strictly, as [`AssetPath::new`] does.
    pub fn new(name: impl AsRef<str>) -> Result<Self, PathError> {
        AssetPath::new(name.as_ref()).map(ToOwned::to_owned)
    }
}

impl Deref for AssetPathBuf {
    type Target = AssetPath;

    fn deref(&self) -> &AssetPath {
        AssetPath::from_checked(&self.0)
    }
}

impl Borrow<AssetPath> for AssetPathBuf {
    fn borrow(&self) -> &AssetPath {
        self
    }
}

impl ToOwned for AssetPath {
    type Owned = AssetPathBuf;

    fn to_owned(&self) -> AssetPathBuf {
        AssetPathBuf(self.0.into())
    }
}

impl From<&AssetPath> for AssetPathBuf {
    fn from(path: &AssetPath) -> Self {
        path.to_owned()
    }
}

impl From<AssetPathBuf> for String {
    fn from(path: AssetPathBuf) -> Self {
        path.0
    }
}

impl FromStr for AssetPathBuf {
    type Err = PathError;

    fn from_str(name: &str) -> Result<Self, PathError> {
        Self::new(name)
    }
}

macro_rules! act_as_text {
    ($($path:ty),*) => {$(
        impl AsRef<str> for $path {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl PartialEq<str> for $path {
            fn eq(&self, text: &str) -> bool {
                self.0 == *text
            }
        }

        impl PartialEq<&str> for $path {
            fn eq(&self, text: &&str) -> bool {
                self.0 == **text
            }
        }

        impl fmt::Display for $path {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)
            }
        }

        impl fmt::Debug for $path {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(&self.0, f)
            }
        }
    )*};
}

act_as_text!(AssetPath, AssetPathBuf);
