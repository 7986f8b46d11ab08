//! Which sources are converted, which are shipped as they are, and which are left out.

use std::collections::{BTreeMap, BTreeSet};

use lysa_decode::links::FileKind;

use crate::check::{Project, check_names};
use crate::fault::{Fault, FaultKind};

#[derive(Debug)]
pub(crate) struct Plan<'a> {
    /// Each converted model's source, by the path that it is shipped under.
    pub models: BTreeMap<String, &'a str>,
    pub copies: Vec<&'a str>,
    /// Each with the reason.
    pub left_out: BTreeMap<&'a str, String>,
}

impl<'a> Plan<'a> {
    pub fn new(project: &'a Project<'a>, convert: bool, faults: &mut Vec<Fault>) -> Self {
        let is_model = |path: &&str| {
            project.graph.kind_of(path) == Some(FileKind::Gltf)
                && !is_in_bundle(path)
                && project.settings.converts(path)
        };
        let sources: BTreeSet<&str> =
            project.assets.iter().copied().filter(|path| convert && is_model(path)).collect();

        let mut left_out = project.ignored.clone();
        left_out.extend(consumed(project, &sources));
        let copies: Vec<&str> =
            project.assets.iter().copied().filter(|path| !left_out.contains_key(path)).collect();

        let mut models = BTreeMap::new();
        for source in sources {
            let path = converted_path(source);
            let shipped = copies.binary_search(&path.as_str()).map(|at| copies[at]).ok();
            if let Some(other) = shipped.or(models.get(&path).copied()) {
                let message = format!("would be converted to {path}, which {other} also gives");
                let fault = Fault::error(FaultKind::NameClash, source, message);
                faults.push(fault.with_fix("rename, remove or ignore one of the two"));
            }
            models.insert(path, source);
        }
        let plan = Self { models, copies, left_out };
        plan.check_new_names(faults);
        plan
    }

    /// Conversion can make a path too long, or like another. The sources' own were checked before.
    fn check_new_names(&self, faults: &mut Vec<Fault>) {
        let paths: Vec<&str> =
            self.copies.iter().copied().chain(self.models.keys().map(String::as_str)).collect();
        let mut found = Vec::new();
        check_names(&paths, &mut found);
        faults.extend(found.into_iter().filter(|fault| self.models.contains_key(&fault.file)));
    }
}

/// The converted `models` and their side files, less any that something shipped still needs.
fn consumed<'a>(project: &'a Project<'a>, models: &BTreeSet<&'a str>) -> BTreeMap<&'a str, String> {
    let mut consumed = BTreeMap::new();
    for &model in models {
        let inputs = project.graph.targets_of(model).chain([model]);
        consumed.extend(
            inputs.map(|input| (input, format!("it is a source of {}", converted_path(model)))),
        );
    }
    consumed.retain(|path, _| !project.settings.keeps(path) && !is_in_bundle(path));

    let mut needed: Vec<&str> = (project.graph.links())
        .filter(|(owner, _)| !consumed.contains_key(owner))
        .flat_map(|(_, link)| link.target.as_ref().map(|target| target.as_str()))
        .collect();
    while let Some(path) = needed.pop() {
        if consumed.remove(path).is_some() {
            needed.extend(project.graph.targets_of(path));
        }
    }
    consumed
}

fn converted_path(source: &str) -> String {
    format!("{}.assets", source.rsplit_once('.').map_or(source, |(stem, _)| stem))
}

/// A Tellusim bundle is a folder named `*.asset`, whose meta file names its files as they are.
fn is_in_bundle(path: &str) -> bool {
    path.to_ascii_lowercase().contains(".asset/")
}
