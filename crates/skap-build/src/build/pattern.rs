//! The path patterns of the pack manifest and the cook settings.

use std::fmt;
use std::str::FromStr;

/// A case-sensitive pattern for paths relative to the asset folder.
///
/// `*` matches within one name and `**` any number of folders; every other character is itself.
///
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    text: String,
    glob: glob::Pattern,
}

/// Why a text is not a [`Pattern`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the pattern {text:?} {problem}")]
pub struct PatternError {
    text: String,
    problem: &'static str,
}

impl Pattern {
    /// Whether the whole of `path` matches.
    pub fn matches(&self, path: &str) -> bool {
        let options =
            glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
        self.glob.matches_with(path, options)
    }

    /// The pattern as it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl FromStr for Pattern {
    type Err = PatternError;

    fn from_str(text: &str) -> Result<Self, PatternError> {
        let refuse = |problem| PatternError { text: text.to_owned(), problem };
        if text.contains('\\') {
            return Err(refuse("has a backslash; separate folders with /"));
        }
        if text.ends_with('/') {
            return Err(refuse("ends in /; add ** to match everything in the folder"));
        }
        if text.split('/').any(|name| matches!(name, "" | "." | "..")) {
            return Err(refuse("must be a plain path from the asset folder, such as audio/**"));
        }
        let literals: Vec<String> = text.split('*').map(glob::Pattern::escape).collect();
        let glob = glob::Pattern::new(&literals.join("*"))
            .map_err(|_| refuse("has ** inside a name; it must stand alone, as in **/*.png"))?;
        Ok(Self { text: text.to_owned(), glob })
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
