//! What a symbolic link really ships.

use std::io;
use std::path::Path;

use super::outputs::marked_folder;
use super::reason::Reason;

/// Where a path leads once all links are followed.
pub(super) struct Target {
    /// From the top of the folder. `None` if it lies outside.
    pub path: Option<String>,
    /// Whether a rule would leave it out, were the walk to come upon it.
    pub is_ruled_out: bool,
}

impl Target {
    /// `is_included` says whether a path under `root` is taken in spite of the rules.
    pub fn of(link: &Path, root: &Path, is_included: impl Fn(&str) -> bool) -> io::Result<Self> {
        let (target, root) = (link.canonicalize()?, root.canonicalize()?);
        let by_name = |path: &Path| Reason::of_name(&path.file_name()?.to_string_lossy());
        let from_root = |path: &Path| {
            let names = path.strip_prefix(&root).ok()?.iter().map(|name| name.to_string_lossy());
            Some(Vec::from_iter(names).join("/"))
        };
        let Some(path) = from_root(&target) else {
            // Build systems and package stores keep ordinary files under hidden folders.
            return Ok(Self { path: None, is_ruled_out: by_name(&target).is_some() });
        };
        // The folders that hold the link too have been judged already.
        let own_folder = link.parent().unwrap_or(link).canonicalize()?;
        let is_new = |step: &&Path| *step != root && !own_folder.starts_with(step);
        // Including a folder lifts the rules of those above it too.
        let is_ruled_out = (target.ancestors().take_while(is_new))
            .take_while(|step| !from_root(step).is_some_and(|step| is_included(&step)))
            .any(|step| {
                by_name(step).or_else(|| marked_folder(|mark| step.join(mark).is_file())).is_some()
            });
        Ok(Self { path: Some(path), is_ruled_out })
    }

    /// Of what lies in a linked folder and is no link itself, so that its own name is judged anyway.
    pub fn child(&self, name: &str) -> Self {
        let path = self.path.as_ref().map(|folder| format!("{folder}/{name}"));
        Self { path, is_ruled_out: false }
    }
}
