//! The directories and clean names that a pack's stored paths imply.

use std::collections::HashMap;

use crate::path::{AssetPath, AssetPathBuf};
use crate::source::Kind;
use crate::sources::tree::DirectoryTree;

#[derive(Default)]
pub(super) struct Outline {
    pub tree: DirectoryTree,
    /// The stored paths of entries that are served under a cleaned one.
    pub aliases: HashMap<AssetPathBuf, String>,
    pub unreachable: Vec<String>,
}

impl<'a> FromIterator<&'a str> for Outline {
    fn from_iter<I: IntoIterator<Item = &'a str>>(stored_paths: I) -> Self {
        let mut outline = Self::default();
        stored_paths.into_iter().for_each(|stored| outline.add(stored));
        outline
    }
}

impl Outline {
    fn add(&mut self, stored: &str) {
        match AssetPath::new(stored) {
            Ok(path) if path == stored => self.tree.insert(path, Kind::File),
            _ => match AssetPath::clean(stored) {
                Ok(path) if !path.is_root() => {
                    self.tree.insert(&path, Kind::File);
                    self.aliases.entry(path).or_insert_with(|| stored.into());
                }
                _ => self.unreachable.push(stored.into()),
            },
        }
    }
}
