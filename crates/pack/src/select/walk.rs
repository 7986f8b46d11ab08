//! Going through the folders, and judging each path by the rules and the patterns.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use lysa_vfs::{AssetPath, AssetPathBuf, Child, DirSource, Kind, Scan};

use super::left_out::LeftOut;
use super::link::Target;
use super::outputs::marked_folder;
use super::pattern::Pattern;
use super::reason::Reason;
use crate::error::{Error, Result};

/// All paths are from `root`.
pub(super) struct Walk<'a> {
    root: &'a Path,
    exclude: &'a [Pattern],
    include: &'a [Pattern],
    /// The folders that are entered only to look for what `include` names.
    ruled_out: HashMap<String, Reason>,
    /// For each link, and for all that lies in a linked folder.
    targets: HashMap<String, Target>,
    pub left_out: LeftOut,
}

impl<'a> Walk<'a> {
    pub fn new(root: &'a Path, exclude: &'a [Pattern], include: &'a [Pattern]) -> Self {
        let (ruled_out, targets, left_out) = Default::default();
        Self { root, exclude, include, ruled_out, targets, left_out }
    }

    /// Everything in the folders that it enters. No file is judged yet.
    pub fn scan(&mut self, folders: &[(&AssetPath, DirSource)]) -> Result<Scan> {
        let mut all = Scan::default();
        for (top, dir) in folders {
            self.scan_source(top, dir, &mut all)?;
        }
        all.files.sort_unstable();
        all.files.dedup();
        all.skipped.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        Ok(all)
    }

    /// Counts the file as left out if it says no.
    pub fn takes(&mut self, file: &str, by_content: Option<Reason>) -> bool {
        let reason = match self.is_excluded(file) {
            true => Some(Reason::Excluded),
            false => self.reason_against(file, by_content),
        };
        reason.map(|reason| self.left_out.insert(file, Kind::File, reason)).is_none()
    }

    /// Removes the `outputs` from `files`, and the links to them.
    pub fn leave_out_outputs(
        &mut self,
        outputs: &HashSet<AssetPathBuf>,
        files: &mut Vec<AssetPathBuf>,
    ) {
        let outputs: HashSet<&str> = outputs.iter().map(|file| file.as_str()).collect();
        files.retain(|file| {
            let (file, target) = (file.as_str(), self.target_path(file.as_str()));
            let is_output = outputs.contains(file) || target.is_some_and(|it| outputs.contains(it));
            !is_output || self.takes(file, Some(Reason::Output))
        });
    }

    fn scan_source(&mut self, top: &AssetPath, dir: &DirSource, all: &mut Scan) -> Result<()> {
        let mut pending = vec![(AssetPathBuf::default(), top.to_owned())];
        while let Some((in_source, folder)) = pending.pop() {
            let listing = dir.scan_folder(&in_source)?;
            let holds = |name: &str| {
                let is_it = |it: &Child| it.kind == Kind::File && it.path.file_name() == name;
                listing.children.iter().any(is_it)
            };
            let mark = marked_folder(holds).filter(|_| !in_source.is_root());
            if mark.is_some() && !self.enters(folder.as_str(), mark) {
                continue;
            }
            for child in listing.children {
                let Ok(path) = top.join(&child.path) else { continue };
                self.note_target(&folder, &path, child.is_link)?;
                match child.kind {
                    Kind::File => all.files.push(path),
                    _ if self.enters(path.as_str(), None) => pending.push((child.path, path)),
                    _ => {}
                }
            }
            all.skipped.extend(listing.skipped.into_iter().map(|mut item| {
                item.path = Path::new(top.as_str()).join(item.path);
                item
            }));
        }
        Ok(())
    }

    fn note_target(&mut self, folder: &AssetPath, path: &AssetPath, is_link: bool) -> Result<()> {
        let target = if is_link {
            let link = path.to_disk_path(self.root);
            let target = Target::of(&link, self.root, |path| self.is_included(path));
            Some(target.map_err(|cause| Error::read(&link, cause))?)
        } else {
            self.targets.get(folder.as_str()).map(|folder| folder.child(path.file_name()))
        };
        self.targets.extend(target.map(|target| (path.to_string(), target)));
        Ok(())
    }

    fn enters(&mut self, folder: &str, by_content: Option<Reason>) -> bool {
        let Some(reason) = self.reason_against(folder, by_content) else { return true };
        let is_needed = self.include.iter().any(|pattern| pattern.may_match_under(folder));
        if is_needed {
            self.ruled_out.insert(folder.into(), reason);
        } else {
            self.left_out.insert(folder, Kind::Directory, reason);
        }
        is_needed
    }

    fn reason_against(&self, path: &str, by_content: Option<Reason>) -> Option<Reason> {
        if self.target_path(path).is_some_and(|target| self.is_excluded(target)) {
            // No wildcard undoes an exclusion.
            let is_spelled_out = self.include.iter().any(|pattern| pattern.as_str() == path);
            return (!is_spelled_out).then_some(Reason::Link);
        }
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let by_target = || self.targets.get(path)?.is_ruled_out.then_some(Reason::Link);
        let inherited = self.ruled_out.get(folder).copied();
        let reason = inherited.or(by_content).or_else(|| Reason::of_name(name)).or_else(by_target);
        reason.filter(|_| !self.is_included(path))
    }

    fn target_path(&self, path: &str) -> Option<&str> {
        self.targets.get(path)?.path.as_deref()
    }

    fn is_excluded(&self, path: &str) -> bool {
        self.exclude.iter().any(|pattern| pattern.matches(path))
    }

    fn is_included(&self, path: &str) -> bool {
        self.include.iter().any(|pattern| pattern.names(path))
    }
}
