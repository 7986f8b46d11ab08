//! The kinds of file that are no part of a game.

use std::fmt;

use lysa_vfs::AssetPath;

const VERSION_CONTROL: &[&str] =
    &[".git", ".svn", ".hg", ".bzr", ".jj", ".plastic", "CVS", "_darcs"];

/// In lower case, as Windows spells them in several ways.
const CLUTTER: &[&str] = &[
    ".ds_store",
    ".localized",
    ".directory",
    "__macosx",
    "icon\r",
    "thumbs.db",
    "ehthumbs.db",
    "desktop.ini",
    "$recycle.bin",
    "system volume information",
];

/// In lower case.
const BACKUP_ENDINGS: &[&str] = &[
    "~",
    ".bak",
    ".orig",
    ".rej",
    ".swp",
    ".swo",
    ".tmp",
    ".autosave",
    "-autosave.kra",
    ".blend@",
    "___jb_old___",
    "___jb_tmp___",
];

/// Why a file or folder does not ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// One of [`Filter::exclude`](crate::Filter::exclude) matches it.
    Excluded,
    /// Its name starts with a dot, as those of `.env` and `.vscode` do.
    Hidden,
    /// `.git` and its like.
    VersionControl,
    /// An editor's backup, autosave or lock.
    Backup,
    /// What a file manager leaves behind, such as `.DS_Store` and `Thumbs.db`.
    Clutter,
    /// A pack, page or report that was built from this folder.
    Output,
    /// A cook's cache, or any folder with a `CACHEDIR.TAG`.
    Cache,
    /// A symbolic link to what is left out for any other reason.
    Link,
}

impl Reason {
    /// What the last segment of a path tells. A deletion marker goes by the name that it deletes.
    ///
    /// ```
    /// use lysa_pack::Reason;
    ///
    /// assert_eq!(Reason::of_name("ship.blend1"), Some(Reason::Backup));
    /// assert_eq!(Reason::of_name("ship.blend"), None);
    /// ```
    pub fn of_name(name: &str) -> Option<Self> {
        let name = AssetPath::deleted_name(name).unwrap_or(name);
        let lower = name.to_ascii_lowercase();
        if VERSION_CONTROL.contains(&name) {
            Some(Self::VersionControl)
        } else if CLUTTER.contains(&lower.as_str()) || name.starts_with("._") {
            Some(Self::Clutter)
        } else if is_backup(&lower) {
            Some(Self::Backup)
        } else {
            name.starts_with('.').then_some(Self::Hidden)
        }
    }
}

fn is_backup(lower: &str) -> bool {
    let unnumbered = lower.trim_end_matches(|character: char| character.is_ascii_digit());
    let is_older_blend = unnumbered.ends_with(".blend") && unnumbered != lower;
    let is_emacs_autosave = lower.len() > 2 && lower.starts_with('#') && lower.ends_with('#');
    let is_lock = [".#", "~$", ".~lock."].iter().any(|start| lower.starts_with(start));
    // These are words too, so they count only after a file's own extension.
    let is_kept_copy = unnumbered.rsplit_once('.').is_some_and(|(name, ending)| {
        name.contains('.') && ["bak", "backup", "old", "save"].contains(&ending)
    });
    is_older_blend
        || is_kept_copy
        || is_emacs_autosave
        || is_lock
        || BACKUP_ENDINGS.iter().any(|ending| lower.ends_with(ending))
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Excluded => "excluded",
            Self::Hidden => "hidden",
            Self::VersionControl => "version control",
            Self::Backup => "editor backup",
            Self::Clutter => "file manager clutter",
            Self::Output => "earlier output",
            Self::Cache => "cache",
            Self::Link => "link to what is left out",
        })
    }
}
