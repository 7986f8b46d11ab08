//! Collects what an import leaves out or mends.

use std::cell::RefCell;
use std::fmt::Display;

use crate::scene::{Omission, OmissionKind};

/// Each thread has its own, and they are joined in the file's order, so reports never vary.
#[derive(Default)]
pub(crate) struct Notes(RefCell<Vec<Omission>>);

impl Notes {
    pub fn omit(&self, kind: OmissionKind, item: impl Into<String>) {
        self.0.borrow_mut().push(Omission { kind, item: item.into() });
    }

    /// `remedy` says what was wrong and what was done.
    pub fn mend(&self, json_path: impl Display, remedy: impl Display) {
        self.omit(OmissionKind::Mended, format!("{json_path}: {remedy}"));
    }

    pub fn append(&self, later: Self) {
        self.0.borrow_mut().extend(later.finish());
    }

    pub fn finish(self) -> Vec<Omission> {
        self.0.into_inner()
    }
}

/// What to call item `index` of one of the file's lists in a message.
pub(crate) fn label(name: Option<&str>, list: &str, index: usize) -> String {
    name.filter(|name| !name.is_empty()).map_or_else(|| format!("{list}[{index}]"), str::to_owned)
}
