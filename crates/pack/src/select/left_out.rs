//! The account of what a walk did not take.

use std::collections::BTreeMap;
use std::fmt;

use lysa_vfs::Kind;
use lysa_words::counted;

use super::reason::Reason;

/// What does not ship, and why. It displays as a count, such as
/// `2 files and 1 folder left out (hidden: 2, version control: 1)`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LeftOut(BTreeMap<String, (Kind, Reason)>);

/// One item of a [`LeftOut`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Omission<'a> {
    /// From the top of the folder.
    pub path: &'a str,
    /// A directory stands for its content, which is not listed.
    pub kind: Kind,
    /// The rule that applied.
    pub reason: Reason,
}

impl LeftOut {
    /// Sorted by path.
    pub fn items(&self) -> impl ExactSizeIterator<Item = Omission<'_>> {
        self.0.iter().map(|(path, &(kind, reason))| Omission { path, kind, reason })
    }

    /// Whether everything was taken.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Why `path`, or a folder above it, was left out.
    pub fn reason(&self, path: &str) -> Option<Reason> {
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        folders.chain([path]).find_map(|path| self.0.get(path)).map(|&(_, reason)| reason)
    }

    pub(crate) fn insert(&mut self, path: impl Into<String>, kind: Kind, reason: Reason) {
        self.0.insert(path.into(), (kind, reason));
    }

    pub(crate) fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("nothing left out");
        }
        let (mut kinds, mut reasons) = (BTreeMap::new(), BTreeMap::new());
        for item in self.items() {
            *kinds.entry(item.kind).or_insert(0) += 1;
            *reasons.entry(item.reason).or_insert(0) += 1;
        }
        let kinds = kinds.into_iter().map(|(kind, count): (Kind, usize)| {
            counted(count, if kind == Kind::File { "file" } else { "folder" })
        });
        let reasons = reasons.iter().map(|(reason, count)| format!("{reason}: {count}"));
        let (kinds, reasons) = (Vec::from_iter(kinds), Vec::from_iter(reasons));
        write!(f, "{} left out ({})", kinds.join(" and "), reasons.join(", "))
    }
}
