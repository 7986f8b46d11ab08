//! The rules for a link: it is portable, its target exists, and the target arrives in time.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use lysa_decode::links::{Link, LinkFault};
use lysa_lazy_packs::BOOT;
use lysa_vfs::names::{fold, near_match};

use super::Project;
use super::names::difference;
use crate::MANIFEST_FILE_NAME;
use crate::fault::{Fault, FaultKind, Severity};

pub(super) fn check(project: &Project<'_>, lazy: bool, faults: &mut Vec<Fault>) {
    let checker = Checker { project, by_file_name: OnceCell::new() };
    // A map may name one template a thousand times.
    let mut seen = HashSet::new();
    for (owner, link) in project.graph.links() {
        if !seen.insert((owner, &link.written, link.is_followed())) {
            continue;
        }
        let target = link.target.as_ref().map(|target| target.as_str());
        let fault = match target {
            Err(problem) => Some(checker.unportable(owner, link, problem)),
            Ok(target) if !project.is_asset(target) => Some(checker.missing(owner, link, target)),
            Ok(target) if lazy && link.is_followed() => checker.cross_pack(owner, link, target),
            Ok(_) => None,
        };
        faults.extend(fault.map(|fault| {
            let mut chain = project.graph.chain_to(owner);
            chain.push(target.unwrap_or(&link.written).to_owned());
            let severity = if link.is_followed() { Severity::Error } else { Severity::Warning };
            fault.with_chain(chain).with_severity(severity)
        }));
    }
}

struct Checker<'a> {
    project: &'a Project<'a>,
    /// The assets by folded file name. Made only if there is a fault to explain.
    by_file_name: OnceCell<HashMap<String, Vec<&'a str>>>,
}

impl Checker<'_> {
    fn unportable(&self, owner: &str, link: &Link, problem: &LinkFault) -> Fault {
        let message = format!("{} is \"{}\": {problem}", link.field, link.written);
        let fix = match (problem, self.namesakes(&link.written).first()) {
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
        let namesakes = self.namesakes(target);
        let (problem, fix) = if let Some(reason) = self.project.ignored.get(target) {
            (format!("is not shipped: {reason}"), "narrow that pattern, or remove the link".into())
        } else if let Some(found) = namesakes.iter().find(|found| fold(found) == fold(target)) {
            let problem = format!("differs from {found} by {}", difference(target, found));
            (problem, format!("rename the file to {target}, or spell the link as the file is"))
        } else {
            let fix = match namesakes.first().copied().or_else(|| self.similar_sibling(target)) {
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

    /// The assets that have the file name of `path`, in any folder and letter case.
    fn namesakes(&self, path: &str) -> &[&str] {
        let index = self.by_file_name.get_or_init(|| {
            let mut index: HashMap<_, Vec<_>> = HashMap::new();
            for &asset in &self.project.assets {
                index.entry(fold(file_name(asset))).or_default().push(asset);
            }
            index
        });
        index.get(&fold(file_name(path))).map_or(&[], Vec::as_slice)
    }

    /// A file beside `target` whose name is a slip away, and which is not there for another link.
    fn similar_sibling(&self, target: &str) -> Option<&str> {
        let (assets, folder) = (&self.project.assets, folder(target));
        let siblings = assets[assets.partition_point(|&path| path < folder)..]
            .iter()
            .take_while(|path| path.starts_with(folder))
            .filter(|path| !self.project.graph.is_linked(path));
        let name = near_match(file_name(target), siblings.clone().map(|p| &p[folder.len()..]))?;
        siblings.copied().find(|path| &path[folder.len()..] == name)
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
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
