use std::collections::{BTreeMap, HashMap};

use crate::{AssetPath, AssetPathBuf, Kind, Stat};

/// The directories that a flat list of file paths implies, for sources that store no directories.
///
/// Where one path is both a file and a directory, the file is listed.
#[derive(Clone, Debug, Default)]
pub struct DirectoryTree {
    children: HashMap<AssetPathBuf, BTreeMap<Box<str>, Kind>>,
}

impl DirectoryTree {
    /// Adds a path and the directories above it.
    pub fn insert(&mut self, path: &AssetPath, kind: Kind) {
        if kind == Kind::Directory && !self.children.contains_key(path) {
            self.children.insert(path.to_owned(), BTreeMap::new());
        }
        let (mut path, mut kind) = (path, kind);
        while let Some(parent) = path.parent() {
            if let Some(siblings) = self.children.get_mut(parent) {
                let listed = siblings.entry(path.file_name().into()).or_insert(kind);
                *listed = kind.min(*listed);
                return;
            }
            self.children.insert(parent.to_owned(), [(path.file_name().into(), kind)].into());
            (path, kind) = (parent, Kind::Directory);
        }
    }

    /// What [`Source::stat`](crate::Source::stat) answers for a path that is not a file.
    pub fn stat(&self, path: &AssetPath) -> Option<Stat> {
        (path.is_root() || self.children.contains_key(path)).then_some(Stat::directory())
    }

    /// Does the work of [`Source::list`](crate::Source::list).
    pub fn list(&self, dir: &AssetPath, visit: &mut dyn FnMut(&str, Kind)) {
        self.children.get(dir).into_iter().flatten().for_each(|(name, &kind)| visit(name, kind));
    }
}

impl<'a> FromIterator<&'a AssetPath> for DirectoryTree {
    fn from_iter<I: IntoIterator<Item = &'a AssetPath>>(files: I) -> Self {
        let mut tree = Self::default();
        files.into_iter().for_each(|file| tree.insert(file, Kind::File));
        tree
    }
}
