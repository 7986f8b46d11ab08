//! Patterns for paths under an asset folder.

use std::fmt;
use std::str::FromStr;

use globset::{GlobBuilder, GlobSet};

/// A case-sensitive pattern for paths, from the top of the asset folder.
///
/// `*` matches within one name, `**` any number of folders, and `{a,b}` either text. Every other
/// character is itself. A pattern that matches a folder matches all that it holds.
///
/// ```
/// let sources: lysa_pack::Pattern = "**/*.{psd,blend}".parse()?;
/// assert!(sources.matches("levels/castle/gate.blend"));
/// assert!("concept-art".parse::<lysa_pack::Pattern>()?.matches("concept-art/boss.png"));
/// # Ok::<(), lysa_pack::PatternError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pattern {
    text: String,
    globs: GlobSet,
    covers_content: bool,
}

/// Why a text is not a [`Pattern`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the pattern {text:?} {problem}")]
pub struct PatternError {
    text: String,
    problem: &'static str,
}

impl Pattern {
    /// A pattern by the stricter rules of `asset-packs.json`: only `*` and `**` are special, and
    /// the whole path must match.
    pub fn exact(text: &str) -> Result<Self, PatternError> {
        let refuse = |problem| PatternError { text: text.into(), problem };
        if text.ends_with('/') {
            return Err(refuse("ends in /; add ** to match everything in the folder"));
        }
        check(text, &['/']).map_err(refuse)?;
        let globs = compile(&[escape(text, &['*'])]).map_err(refuse)?;
        Ok(Self { text: text.into(), globs, covers_content: false })
    }

    /// Whether it matches `path` or, unless it is [`exact`](Self::exact), a folder above it.
    pub fn matches(&self, path: &str) -> bool {
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        self.names(path) || self.covers_content && folders.any(|folder| self.names(folder))
    }

    /// The pattern as it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether it matches `path` itself.
    pub(super) fn names(&self, path: &str) -> bool {
        self.globs.is_match(path)
    }

    /// Whether it is about `folder` or its content in particular, as `.git/**` is about `.git`.
    pub(super) fn points_into(&self, folder: &str) -> bool {
        let inside = format!("{folder}/");
        self.matches(&inside) || plain_path(&self.text).starts_with(&inside)
    }

    /// False only if nothing under `folder` can match.
    pub(super) fn may_match_under(&self, folder: &str) -> bool {
        let fixed_start = plain_path(&self.text).split(['*', '{']).next().unwrap_or_default();
        let inside = format!("{folder}/");
        inside.starts_with(fixed_start) || fixed_start.starts_with(&inside)
    }
}

impl FromStr for Pattern {
    type Err = PatternError;

    fn from_str(text: &str) -> Result<Self, PatternError> {
        let refuse = |problem| PatternError { text: text.into(), problem };
        let path = plain_path(text);
        check(path, &['/', '{', ',', '}']).map_err(refuse)?;
        // Some tools put braces in file names, so they also stand for themselves.
        let readings = [escape(path, &['*']), escape(path, &['*', '{', '}'])];
        let has_choices = path.contains('{') && path.contains(',');
        let globs = compile(&readings[..1 + usize::from(has_choices)]).map_err(refuse)?;
        Ok(Self { text: text.into(), globs, covers_content: true })
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        (&self.text, self.covers_content) == (&other.text, other.covers_content)
    }
}

impl Eq for Pattern {}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Without what a shell's completion adds to a folder's name.
fn plain_path(text: &str) -> &str {
    let text = text.strip_prefix("./").unwrap_or(text);
    text.strip_suffix('/').unwrap_or(text)
}

fn check(path: &str, name_ends: &[char]) -> Result<(), &'static str> {
    if path.contains('\\') {
        Err("has a backslash; separate folders with /")
    } else if path.split('/').any(|name| matches!(name, "" | "." | "..")) {
        Err("must be a plain path from the asset folder, such as audio/**")
    } else if path.split(name_ends).any(|name| name.contains("**") && name != "**") {
        Err("has ** inside a name; it must stand alone, as in **/*.png")
    } else {
        Ok(())
    }
}

fn escape(path: &str, special: &[char]) -> String {
    let escaped = path.chars().flat_map(|character| {
        let is_literal = "?[]{}".contains(character) && !special.contains(&character);
        is_literal.then_some('\\').into_iter().chain([character])
    });
    escaped.collect()
}

fn compile(globs: &[String]) -> Result<GlobSet, &'static str> {
    let mut set = GlobSet::builder();
    for glob in globs {
        let mut builder = GlobBuilder::new(glob);
        builder.literal_separator(true).backslash_escape(true).empty_alternates(true);
        set.add(builder.build().map_err(|_| "has a { or } without its partner")?);
    }
    set.build().map_err(|_| "is too long")
}
