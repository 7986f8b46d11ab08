//! All that decides a built thing's bytes, by name, so that a rebuild can say what changed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Hash;
use crate::fault::some_of;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recipe {
    /// What is built, such as `models/ship.assets`.
    pub product: String,
    settings: BTreeMap<String, String>,
    files: BTreeMap<String, Hash>,
}

impl Recipe {
    pub fn new(product: &str) -> Self {
        let empty =
            Self { product: product.to_owned(), settings: BTreeMap::new(), files: BTreeMap::new() };
        empty.setting("the version of lysa-cook", env!("CARGO_PKG_VERSION"))
    }

    pub fn setting(mut self, name: &str, value: impl ToString) -> Self {
        self.settings.insert(name.to_owned(), value.to_string());
        self
    }

    pub fn files<'a>(mut self, files: impl IntoIterator<Item = (&'a str, Hash)>) -> Self {
        self.files.extend(files.into_iter().map(|(path, hash)| (path.to_owned(), hash)));
        self
    }

    pub fn key(&self) -> Hash {
        Hash::of(&super::to_json(self))
    }

    /// How this differs from an earlier recipe for the same product. Empty if it does not.
    pub fn changes_since(&self, earlier: &Self) -> String {
        let mut changes = Vec::new();
        for (name, now) in &self.settings {
            let before = earlier.settings.get(name).map_or("nothing", String::as_str);
            if before != now {
                changes.push(format!("{name} changed from {before} to {now}"));
            }
        }
        for (path, hash) in &self.files {
            match earlier.files.get(path) {
                None => changes.push(format!("{path} was added")),
                Some(before) if before != hash => changes.push(format!("{path} changed")),
                Some(_) => {}
            }
        }
        let removed = earlier.files.keys().filter(|path| !self.files.contains_key(*path));
        changes.extend(removed.map(|path| format!("{path} was removed")));
        some_of(&changes, 5)
    }
}
