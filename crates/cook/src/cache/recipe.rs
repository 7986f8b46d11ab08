//! All that decides a built thing's bytes, by name, so that a rebuild can say what changed.

use std::collections::BTreeMap;
use std::fmt::Debug;

use lysa_diagnostics::some_of;
use serde::{Deserialize, Serialize};

use crate::hash::Hash;

const MAKER_VERSION: &str = "the converter";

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

    pub fn version(self, version: String) -> Self {
        self.setting(MAKER_VERSION, version)
    }

    /// Adds every field of `options`, a struct that derives `Debug`, so that none can be forgotten.
    pub fn options(mut self, options: &dyn Debug) -> Self {
        let text = format!("{options:#?}");
        let mut field = "the kind of step";
        for line in text.lines().filter(|&line| line != "}") {
            // The struct's own fields are indented once, and what they hold further.
            let own_field = line.strip_prefix("    ").filter(|rest| !rest.starts_with(' '));
            let value;
            (field, value) = own_field.and_then(|it| it.split_once(": ")).unwrap_or((field, line));
            self.settings.entry(field.to_owned()).or_default().push_str(value.trim_start());
        }
        self
    }

    pub fn files<'a>(mut self, files: impl IntoIterator<Item = (&'a str, Hash)>) -> Self {
        self.files.extend(files.into_iter().map(|(path, hash)| (path.to_owned(), hash)));
        self
    }

    pub fn key(&self) -> Hash {
        Hash::of(&serde_json::to_vec(self).expect("a recipe has only text keys"))
    }

    /// How this differs from an earlier recipe for the same product. Empty if it does not.
    pub fn changes_since(&self, earlier: &Self) -> String {
        // Another version has other options too, which would only hide the cause.
        if self.settings.get(MAKER_VERSION) != earlier.settings.get(MAKER_VERSION) {
            return "the cache has it from another version of the converter".to_owned();
        }
        let mut changes = Vec::new();
        for (name, now) in &self.settings {
            let before = earlier.settings.get(name).map_or("nothing", String::as_str);
            if before != now {
                let [before, now] = [before, now].map(readable);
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

/// Turns `Some(Bc7,),` into `bc7`, as the settings file has it.
fn readable(debug: &str) -> String {
    let value = debug.trim_end_matches(',');
    let value = value.strip_prefix("Some(").and_then(|it| it.strip_suffix(",)")).unwrap_or(value);
    if value.contains('"') { value.to_owned() } else { value.to_lowercase() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Debug, Default)]
    struct Options {
        side: Option<u32>,
        scene: String,
        inner: Option<Box<Options>>,
    }

    #[test]
    fn another_converter_gives_another_key() {
        let [old, new] = ["1", "2"].map(|version| Recipe::new("a").version(version.into()));
        assert_ne!(old.key(), new.key());
        assert!(new.changes_since(&old).contains("another version"));
    }

    #[test]
    fn every_field_at_every_depth_is_in_the_key_and_named_when_it_changes() {
        let base = Options { inner: Some(Box::default()), ..Options::default() };
        let reason = |change: fn(&mut Options)| {
            let mut changed = base.clone();
            change(&mut changed);
            let [before, after] = [&base, &changed].map(|it| Recipe::new("a").options(it));
            assert_ne!(before.key(), after.key());
            after.changes_since(&before)
        };
        assert_eq!(reason(|it| it.side = Some(8)), "side changed from none to 8");
        assert_eq!(reason(|it| it.scene = "A: b".into()), r#"scene changed from "" to "A: b""#);
        assert!(
            reason(|it| it.inner.as_mut().unwrap().side = Some(8)).starts_with("inner changed")
        );
    }
}
