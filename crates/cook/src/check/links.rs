//! The rules for a link: it is portable, its target exists, and the target arrives in time.

use std::cell::{Cell, OnceCell};
use std::collections::{HashMap, HashSet};

use lysa_decode::links::{Link, LinkFault, LinkKind};
use lysa_diagnostics::{Fault, FaultKind, Severity};
use lysa_lazy_packs::BOOT;
use lysa_vfs::names::{fold, near_match};

use super::model_needs::ModelNeeds;
use super::names::{difference, file_name};
use crate::project::{MANIFEST_FILE_NAME, Project, SETTINGS_FILE_NAME};
use crate::report::Cause;
use crate::request::Scope;

/// A search for a misspelled name reads a whole folder, so only the first broken links get one.
const MAX_SPELLING_SEARCHES: usize = 20;

pub(super) fn check(project: &Project<'_>, scope: &Scope, faults: &mut Vec<Fault>) {
    let checker = Checker { project, index: OnceCell::new(), searches: Cell::new(0) };
    let mut needs = ModelNeeds::new(project, scope);
    // A map may name one template a thousand times.
    let mut seen = HashSet::new();
    for (owner, link) in project.graph.links() {
        // Of a model's two links to one file, one may be used and the other not.
        let field = (link.kind == LinkKind::GltfUri).then_some(&link.field);
        if !seen.insert((owner, &link.written, link.is_followed(), field)) {
            continue;
        }
        let target = link.target.as_ref().map(|target| target.as_str());
        let fault = match target {
            Err(problem) => Some(checker.unportable(owner, link, problem)),
            Ok(target) if !project.sources.contains(target) => {
                Some(checker.missing(owner, link, target))
            }
            Ok(target) if scope.lazy && link.is_followed() => {
                checker.cross_pack(owner, link, target)
            }
            Ok(_) => None,
        };
        faults.extend(fault.map(|mut fault| {
            let mut chain = project.graph.chain_to(owner);
            chain.push(target.unwrap_or(&link.written).to_owned());
            let is_unused = link.kind == LinkKind::GltfUri && needs.is_unused(owner, link);
            if is_unused {
                fault.message += "; the model does not use it";
            }
            let is_needed = link.is_followed() && !is_unused;
            let severity = if is_needed { Severity::Error } else { Severity::Warning };
            fault.with_chain(chain).with_severity(severity)
        }));
    }
}

struct Checker<'a> {
    project: &'a Project<'a>,
    /// Made only if there is a fault to explain.
    index: OnceCell<Index<'a>>,
    searches: Cell<usize>,
}

/// The first asset of each folded path and of each folded file name.
struct Index<'a> {
    by_path: HashMap<String, &'a str>,
    by_file_name: HashMap<String, &'a str>,
}

impl<'a> Checker<'a> {
    fn unportable(&self, owner: &str, link: &Link, problem: &LinkFault) -> Fault {
        let message = format!("{} is \"{}\": {problem}", link.field, link.written);
        let fix = match (problem, self.namesake(&link.written)) {
            (LinkFault::Path(_), Some(found)) => {
                format!("write \"{}\", if {found} is meant", relative(owner, found))
            }
            (LinkFault::Path(_), None) => {
                "put the file in the asset folder, and name it by a relative path with /".to_owned()
            }
            _ => "correct the link, or export the file again".to_owned(),
        };
        Fault::error(FaultKind::UnportableLink, owner, message).with_fix(fix)
    }

    fn missing(&self, owner: &str, link: &Link, target: &str) -> Fault {
        let (problem, fix) = if let Some(left_out) = self.project.sources.why_left_out(target) {
            let cure = match left_out.cause {
                Cause::Ignored => "narrow that pattern".into(),
                Cause::Settings => "link to a copy".into(),
                _ => format!("add {target:?} to \"include\" in {SETTINGS_FILE_NAME}"),
            };
            (format!("is not shipped: {}", left_out.reason), format!("{cure}, or remove the link"))
        } else if let Some(found) = self.index().by_path.get(&fold(target)) {
            let problem = format!("differs from {found} by {}", difference(target, found));
            (problem, format!("rename the file to {target}, or spell the link as the file is"))
        } else {
            let fix = match self.namesake(target).or_else(|| self.similar_sibling(target)) {
                Some(found) => format!("restore it or correct the link; is {found} meant?"),
                None => "restore it, or correct the link".into(),
            };
            ("does not exist".into(), fix)
        };
        let message = format!("{} points to {target}, which {problem}", link.field);
        Fault::error(FaultKind::MissingLink, owner, message).with_fix(fix)
    }

    fn cross_pack(&self, owner: &str, link: &Link, target: &str) -> Option<Fault> {
        let (own_pack, its_pack) = (self.project.pack_of(owner), self.project.pack_of(target));
        if [own_pack, BOOT].contains(&its_pack) {
            return None;
        }
        let message = format!(
            "is in the pack {own_pack}, but {} points to {target}, which is in the pack {its_pack}",
            link.field
        );
        let choice = if own_pack == BOOT { BOOT.into() } else { format!("{own_pack} or {BOOT}") };
        let fix = format!("in {MANIFEST_FILE_NAME}, give {target} to {choice}");
        Some(Fault::error(FaultKind::CrossPackLink, owner, message).with_fix(fix))
    }

    /// An asset that has the file name of `path`, in any folder and letter case.
    fn namesake(&self, path: &str) -> Option<&str> {
        self.index().by_file_name.get(&fold(file_name(path))).copied()
    }

    fn index(&self) -> &Index<'a> {
        self.index.get_or_init(|| {
            let last_to_first = self.project.assets.iter().rev();
            Index {
                by_path: last_to_first.clone().map(|&path| (fold(path), path)).collect(),
                by_file_name: last_to_first.map(|&path| (fold(file_name(path)), path)).collect(),
            }
        })
    }

    /// A file beside `target` whose name is a slip away, and which is not there for another link.
    fn similar_sibling(&self, target: &str) -> Option<&str> {
        if self.searches.replace(self.searches.get() + 1) >= MAX_SPELLING_SEARCHES {
            return None;
        }
        let (assets, folder) = (&self.project.assets, folder(target));
        let siblings = assets[assets.partition_point(|&path| path < folder)..]
            .iter()
            .take_while(|path| path.starts_with(folder))
            .filter(|path| !self.project.graph.is_linked(path));
        let name = near_match(file_name(target), siblings.clone().map(|p| &p[folder.len()..]))?;
        siblings.copied().find(|path| &path[folder.len()..] == name)
    }
}

/// With its closing `/`, unless it is the top.
fn folder(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// How the file `owner` would name `target`.
fn relative(owner: &str, target: &str) -> String {
    let from: Vec<&str> = folder(owner).split_terminator('/').collect();
    let to: Vec<&str> = target.split('/').collect();
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}
