//! Which files name which others.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::fs;

use lysa_decode::ErrorKind;
use lysa_decode::links::{self, FileKind, Link};
use lysa_vfs::Bytes;
use lysa_vfs::text::is_git_lfs_pointer;
use rayon::prelude::*;

use crate::fault::{Fault, FaultKind};
use crate::sources::Sources;

/// Git LFS never writes a longer pointer.
const MAX_POINTER_SIZE: u64 = 1024;

#[derive(Debug, Default)]
pub(crate) struct Graph {
    files: BTreeMap<String, Node>,
    /// For each target, the files whose loaders read it.
    users: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Debug)]
struct Node {
    kind: FileKind,
    links: Vec<Link>,
}

type Reading = Result<Option<Node>, Box<Fault>>;

impl Graph {
    /// Lists the links of `assets`, which are sorted.
    pub fn read(sources: &Sources, assets: &[&str], faults: &mut Vec<Fault>) -> Self {
        let mut readings: BTreeMap<&str, Reading> =
            assets.par_iter().map(|&path| (path, read(sources, path, None))).collect();

        // A loader takes a tileset to be one whatever it is called, and however old its export.
        let mut pending: Vec<_> = readings.values().flat_map(typed_targets).collect();
        let mut seen = HashSet::new();
        while let Some((target, kind)) = pending.pop() {
            if let Some(reading) = readings.get_mut(target.as_str())
                && !matches!(reading, Ok(Some(node)) if node.kind == kind)
                && seen.insert(target.clone())
            {
                *reading = read(sources, &target, Some(kind));
                pending.extend(typed_targets(reading));
            }
        }

        let (mut graph, mut unreadable) = (Self::default(), Vec::new());
        for (path, reading) in readings {
            match reading {
                Ok(node) => graph.files.extend(node.map(|node| (path.to_owned(), node))),
                Err(fault) => unreadable.push(*fault),
            }
        }
        for (path, node) in &graph.files {
            for target in followed_targets(&node.links) {
                graph.users.entry(target.to_owned()).or_default().insert(path.clone());
            }
        }
        faults.extend(unreadable.into_iter().map(|fault| {
            let chain = Some(graph.chain_to(&fault.file)).filter(|chain| chain.len() > 1);
            fault.with_chain(chain.unwrap_or_default())
        }));
        graph
    }

    pub fn links(&self) -> impl Iterator<Item = (&str, &Link)> {
        self.files
            .iter()
            .flat_map(|(path, node)| node.links.iter().map(move |link| (&**path, link)))
    }

    pub fn pair_count(&self) -> usize {
        self.users.values().map(BTreeSet::len).sum()
    }

    pub fn is_linked(&self, path: &str) -> bool {
        self.users.contains_key(path)
    }

    pub fn kind_of(&self, path: &str) -> Option<FileKind> {
        self.files.get(path).map(|node| node.kind)
    }

    /// The files that the loader of `path` reads.
    pub fn targets_of(&self, path: &str) -> impl Iterator<Item = &str> {
        self.files.get(path).into_iter().flat_map(|node| followed_targets(&node.links))
    }

    /// A shortest chain of links from a file that nothing names down to `path`.
    pub fn chain_to(&self, path: &str) -> Vec<String> {
        let (mut queue, mut next_down) = (VecDeque::from([path]), BTreeMap::from([(path, None)]));
        // If the links only go in circles, the chain is `path` alone.
        let mut top = path;
        while let Some(file) = queue.pop_front() {
            let Some(users) = self.users.get(file) else {
                top = file;
                break;
            };
            for user in users {
                next_down.entry(user).or_insert_with(|| {
                    queue.push_back(user);
                    Some(file)
                });
            }
        }
        std::iter::successors(Some(top), |file| next_down[file]).map(str::to_owned).collect()
    }
}

fn followed_targets(links: &[Link]) -> impl Iterator<Item = &str> {
    links.iter().filter(|link| link.is_followed()).flat_map(|link| &link.target).map(|t| t.as_str())
}

fn typed_targets(reading: &Reading) -> impl Iterator<Item = (String, FileKind)> {
    let links = reading.iter().flatten().flat_map(|node| &node.links);
    links.filter_map(|link| Some((link.target.as_ref().ok()?.to_string(), link.kind.leads_to()?)))
}

fn read(sources: &Sources, path: &str, kind: Option<FileKind>) -> Reading {
    let may_have_links = kind.is_some() || links::may_have_links(path);
    if !may_have_links && sources.size(path) > MAX_POINTER_SIZE {
        return Ok(None);
    }
    let bytes = Bytes::from(fs::read(sources.disk_path(path)).map_err(|error| {
        Fault::error(FaultKind::Unreadable, path, format!("cannot be read: {error}"))
    })?);
    if is_git_lfs_pointer(&bytes) {
        let fault = Fault::error(FaultKind::LfsPointer, path, "is a Git LFS pointer, not the file");
        return Err(fault.with_fix("run `git lfs pull`, or check out with LFS turned on").into());
    }
    let kind = match kind.map_or_else(|| links::kind_of(path, &bytes), |kind| Ok(Some(kind))) {
        Ok(None) => return Ok(None),
        Ok(Some(kind)) => kind,
        // Only the game knows what it is: JSON with comments, perhaps.
        Err(error) => return Err(not_scanned(path, &error).into()),
    };
    match links::list(kind, path, &bytes) {
        Ok(links) => Ok(Some(Node { kind, links })),
        Err(error) if error.kind() == ErrorKind::FeatureOff => {
            let fix = "to have it checked, build with `--features fbx`, which needs a C compiler";
            Err(not_scanned(path, &error).with_fix(fix).into())
        }
        Err(error) => Err(Fault::error(FaultKind::Unreadable, path, cause(path, &error)).into()),
    }
}

fn not_scanned(path: &str, error: &lysa_decode::Error) -> Fault {
    let message = format!("was not scanned for links: {}", cause(path, error));
    Fault::warning(FaultKind::Unreadable, path, message)
}

/// The error without the file's name, which the fault gives.
fn cause(path: &str, error: &lysa_decode::Error) -> String {
    let text = error.to_string();
    text.strip_prefix(path).unwrap_or(&text).trim_start_matches([',', ':', ' ']).to_owned()
}
