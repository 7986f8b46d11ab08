//! Makes names fit Lysa, changing as few as it can.

use std::collections::{HashMap, HashSet};

use lysa_assets_format::MAX_NAME_LEN;

use crate::loss::{LossKind, Losses};

/// A name to be fitted, and what Lysa needs of it.
pub(super) struct Request<'a> {
    pub name: &'a str,
    pub rule: Rule,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rule {
    /// It need only fit.
    Any,
    /// It must also be unique in its group. If it is empty, it becomes this number.
    Unique(usize),
    /// It must also be fit for a `/`-joined path.
    PathPart(usize),
}

/// Fits a group of names. Those that the source tells apart stay apart, and a name that needs no
/// change has first claim.
pub(super) fn fit(what: &str, requests: &[Request<'_>], losses: &mut Losses) -> Vec<String> {
    let mut names: Vec<String> = requests.iter().map(Request::legal).collect();
    if requests.iter().zip(&names).all(|(r, name)| r.rule == Rule::Any && r.name == name) {
        return names;
    }
    let exclusive: HashSet<&str> =
        requests.iter().filter(|r| r.rule != Rule::Any).map(|request| request.name).collect();
    let mut taken = Taken::default();
    let mut displaced = Vec::new();
    for (index, Request { name, .. }) in requests.iter().enumerate() {
        let keeps = *name == names[index]
            && (taken.names.insert(name.to_string())
                || name.is_empty()
                || !exclusive.contains(name));
        if !keeps {
            displaced.push(index);
        }
    }
    for index in displaced {
        names[index] = taken.claim(&names[index]);
        let (old, new) = (requests[index].name, &names[index]);
        if !old.is_empty() {
            losses.unshown(LossKind::Names, format!("{what} \"{old}\" to \"{new}\""));
        }
    }
    names
}

/// [`fit`] for names that need only fit.
pub(super) fn shorten<'a>(
    what: &str,
    names: impl IntoIterator<Item = &'a str>,
    losses: &mut Losses,
) -> Vec<String> {
    let requests: Vec<_> =
        names.into_iter().map(|name| Request { name, rule: Rule::Any }).collect();
    fit(what, &requests, losses)
}

/// As much of `name` as leaves room for `suffix`, then `suffix`.
pub(super) fn suffixed(name: &str, suffix: &str) -> String {
    name[..name.floor_char_boundary(MAX_NAME_LEN - suffix.len())].replace('\0', "_") + suffix
}

impl Request<'_> {
    fn legal(&self) -> String {
        let name = suffixed(self.name, "");
        match self.rule {
            Rule::Unique(number) | Rule::PathPart(number) if name.is_empty() => number.to_string(),
            Rule::PathPart(_) => name.replace(['/', ':'], "_"),
            _ => name,
        }
    }
}

#[derive(Default)]
struct Taken {
    names: HashSet<String>,
    /// The last number tried after each stem, so that many equal names take linear time.
    numbers: HashMap<String, usize>,
}

impl Taken {
    fn claim(&mut self, wanted: &str) -> String {
        const LONGEST_SUFFIX: usize = "~9999999".len();
        let stem = &wanted[..wanted.floor_char_boundary(MAX_NAME_LEN - LONGEST_SUFFIX)];
        let mut name = wanted.to_owned();
        while !self.names.insert(name.clone()) {
            let number = self.numbers.entry(stem.to_owned()).or_insert(1);
            *number += 1;
            name = suffixed(wanted, &format!("~{number}"));
        }
        name
    }
}
