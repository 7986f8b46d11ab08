//! Merged directories.

use std::collections::BTreeMap;
use std::io;

use super::{Layer, Search, Vfs};
use crate::names::near_match;
use crate::{AssetPath, AssetPathBuf, Error, Kind, Result};

/// A child of a directory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// Its full path.
    pub path: AssetPathBuf,
    /// File or directory.
    pub kind: Kind,
}

/// Decides whether a layer's failure ends a listing.
type OnError<'a> = &'a mut dyn FnMut(Error) -> Result<()>;

impl Vfs {
    /// The children of a directory, merged over all layers and sorted. `""` is the root, and a
    /// trailing `/` is allowed.
    pub fn list(&self, dir: impl AsRef<str>) -> Result<Vec<Entry>> {
        let dir = self.directory(dir.as_ref())?;
        let children = self.children(dir, &mut Err)?.into_iter();
        Ok(children.map(|(name, kind)| Entry { path: dir.join_checked(&name), kind }).collect())
    }

    /// The full paths of all visible files under a directory, sorted. Any failure is an error.
    pub fn walk(&self, dir: impl AsRef<str>) -> Result<Vec<AssetPathBuf>> {
        self.files_under(self.directory(dir.as_ref())?, &mut Err)
    }

    /// The lenient form of [`walk`](Self::walk): the name is cleaned first, and a directory that
    /// is missing or cannot be read contributes nothing.
    pub fn files(&self, dir: impl AsRef<str>) -> Vec<AssetPathBuf> {
        let Ok(dir) = AssetPath::clean(dir.as_ref()) else { return Vec::new() };
        self.files_under(&dir, &mut |_| Ok(())).unwrap_or_default()
    }

    fn directory<'a>(&self, name: &'a str) -> Result<&'a AssetPath> {
        let trimmed =
            name.strip_suffix('/').filter(|rest| !rest.is_empty() && !rest.ends_with('/'));
        let dir = AssetPath::new(trimmed.unwrap_or(name))?;
        if !dir.is_root() && self.stat(dir)?.is_file() {
            return Err(Error::io(dir.as_str(), io::ErrorKind::NotADirectory));
        }
        Ok(dir)
    }

    fn files_under(&self, dir: &AssetPath, on_error: OnError<'_>) -> Result<Vec<AssetPathBuf>> {
        let (mut files, mut pending) = (Vec::new(), vec![dir.to_owned()]);
        while let Some(dir) = pending.pop() {
            for (name, kind) in self.children(&dir, on_error)? {
                match kind {
                    Kind::File => files.push(dir.join_checked(&name)),
                    Kind::Directory => pending.push(dir.join_checked(&name)),
                }
            }
        }
        files.sort_unstable();
        Ok(files)
    }

    pub(super) fn children(&self, dir: &AssetPath, on_error: OnError<'_>) -> Result<Children> {
        let mut children = Children::new();
        for layer in &*self.layers {
            match layer.add_children(dir, &mut children) {
                Ok(Lower::Visible) => {}
                Ok(Lower::Hidden) => break,
                Err(error) => on_error(error)?,
            }
        }
        Ok(children)
    }

    /// An existing path like `path`, found by correcting one segment after another.
    pub(super) fn similar_name(&self, path: &AssetPath) -> Option<String> {
        let mut found = AssetPathBuf::default();
        for segment in path.segments() {
            let as_written = found.join_checked(segment);
            found = match self.exists(&as_written) {
                Ok(true) => as_written,
                _ => {
                    let siblings = self.children(&found, &mut |_| Ok(())).ok()?;
                    found.join_checked(near_match(segment, siblings.keys())?)
                }
            };
        }
        (*found != *path).then(|| found.into())
    }
}

type Children = BTreeMap<String, Kind>;

/// Whether the layers beneath one can still add to a directory.
enum Lower {
    Visible,
    Hidden,
}

impl Layer {
    fn add_children(&self, dir: &AssetPath, children: &mut Children) -> Result<Lower> {
        match self.obstacle::<()>(dir)? {
            Some(Search::Directory) => {}
            Some(_) => return Ok(Lower::Hidden),
            None if self.kind(dir)? == Some(Kind::File) => return Ok(Lower::Hidden),
            None => return Ok(Lower::Visible),
        }
        let mut add = |name: &str, kind| {
            // A faulty source must not be able to make a path that breaks the rules.
            if dir.accepts_child(name) {
                children.entry(name.into()).or_insert(kind);
            }
        };
        self.source.list(dir, &mut add).map_err(|cause| Error::in_layer(dir, &self.name, cause))?;
        Ok(Lower::Visible)
    }
}
