//! The trait behind every layer.

use std::fmt::Debug;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use crate::{AssetPath, Bytes, Stream};

/// Whether a name is a file or a directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// It can be read.
    File,
    /// It can be listed.
    Directory,
}

/// What a source knows about a name without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stat {
    /// File or directory.
    pub kind: Kind,
    /// A file's length in bytes, after any decompression; 0 for a directory.
    pub len: u64,
}

impl Stat {
    /// A file of `len` bytes.
    pub const fn file(len: u64) -> Self {
        Self { kind: Kind::File, len }
    }

    /// A directory.
    pub const fn directory() -> Self {
        Self { kind: Kind::Directory, len: 0 }
    }

    /// Whether it is a file.
    pub fn is_file(&self) -> bool {
        self.kind == Kind::File
    }
}

/// A read-only tree of files: one layer of a [`Vfs`](crate::Vfs).
///
/// `Ok(None)` means "not here" and falls through to the next layer. An `Err` never does. Paths
/// arrive checked, and must be matched exactly, letter case included.
///
/// [`DirectoryTree`](crate::DirectoryTree) supplies the directories for a flat list of names, and
/// `conformance::check` tests an implementation.
pub trait Source: Debug + Send + Sync + 'static {
    /// What `path` is. The root and every directory above a file must be reported as directories.
    fn stat(&self, path: &AssetPath) -> io::Result<Option<Stat>>;

    /// Opens the file at `path`. A directory gives `None`. For data in memory, use `Stream::from`.
    fn open(&self, path: &AssetPath) -> io::Result<Option<Stream>>;

    /// Calls `visit` once with the name of each child of `dir`, in any order; never, if `dir` is
    /// missing or a file.
    fn list(&self, dir: &AssetPath, visit: &mut dyn FnMut(&str, Kind)) -> io::Result<()>;

    /// The whole file at `path`. By default it is read through [`open`](Self::open).
    fn read(&self, path: &AssetPath) -> io::Result<Option<Bytes>> {
        self.open(path)?.map(Stream::into_bytes).transpose()
    }

    /// Where on disk a loose file for `path` lies or could appear, best first: what a watcher
    /// polls. Sources that never change have none, which is the default.
    fn disk_paths(&self, _path: &AssetPath) -> Vec<PathBuf> {
        Vec::new()
    }
}

macro_rules! forward_source {
    ($($pointer:ident),*) => {$(
        impl<S: Source + ?Sized> Source for $pointer<S> {
            fn stat(&self, path: &AssetPath) -> io::Result<Option<Stat>> {
                S::stat(self, path)
            }

            fn open(&self, path: &AssetPath) -> io::Result<Option<Stream>> {
                S::open(self, path)
            }

            fn list(&self, dir: &AssetPath, visit: &mut dyn FnMut(&str, Kind)) -> io::Result<()> {
                S::list(self, dir, visit)
            }

            fn read(&self, path: &AssetPath) -> io::Result<Option<Bytes>> {
                S::read(self, path)
            }

            fn disk_paths(&self, path: &AssetPath) -> Vec<PathBuf> {
                S::disk_paths(self, path)
            }
        }
    )*};
}

forward_source!(Arc, Box);
