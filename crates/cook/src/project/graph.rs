//! Which files name which others.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fs;
use std::iter::successors;

use lysa_decode::ErrorKind;
use lysa_decode::links::{self, FileKind, Link};
use lysa_diagnostics::{Fault, FaultKind};
use lysa_vfs::text::is_git_lfs_pointer;
use lysa_vfs::{AssetPath, Bytes};
use rayon::prelude::*;

use super::sources::Sources;

/// Git LFS never writes a longer pointer.
const MAX_POINTER_SIZE: u64 = 1024;
/// Every fault has a chain, so longer ones would make the output grow with the square.
const MAX_CHAIN_LEN: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Graph {
    files: BTreeMap<String, Node>,
    /// For each target, the files whose loaders read it.
    users: BTreeMap<String, BTreeSet<String>>,
    /// For each target, the user that is the fewest links away from a file that nothing names.
    reached_from: HashMap<String, String>,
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
        graph.trace_chains();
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

    /// Whether `path` is of a kind that has links, and they could be listed.
    pub fn has_links_of(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    /// The files that the loader of `path` reads.
    pub fn targets_of(&self, path: &str) -> impl Iterator<Item = &str> {
        self.files.get(path).into_iter().flat_map(|node| followed_targets(&node.links))
    }

    /// A shortest chain of links from a file that nothing names down to `path`, or the end of a
    /// long one. If the links only go in circles, it is `path` alone.
    pub fn chain_to(&self, path: &str) -> Vec<String> {
        let upwards =
            successors(Some(path), |&file| self.reached_from.get(file).map(String::as_str));
        let mut chain: Vec<String> = upwards.take(MAX_CHAIN_LEN).map(str::to_owned).collect();
        chain.reverse();
        chain
    }

    /// One search from all the files that nothing names, which serves every chain.
    fn trace_chains(&mut self) {
        let tops = self.files.keys().map(String::as_str).filter(|path| !self.is_linked(path));
        let (mut queue, mut reached_from) = (tops.collect::<VecDeque<_>>(), HashMap::new());
        while let Some(file) = queue.pop_front() {
            for target in self.targets_of(file) {
                reached_from.entry(target.to_owned()).or_insert_with(|| {
                    queue.push_back(target);
                    file.to_owned()
                });
            }
        }
        self.reached_from = reached_from;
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
    if path.rsplit('/').next().and_then(AssetPath::deleted_name).is_some() {
        return Ok(None);
    }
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
