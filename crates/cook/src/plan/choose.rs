//! Gives each source a step, or a reason why it has none.

use std::collections::BTreeMap;

use lysa_diagnostics::{Fault, FaultKind};

use super::images;
use super::mentions::named_in_text;
use crate::check;
use crate::project::{Project, is_in_bundle};
use crate::report::{Cause, LeftOut};
use crate::request::{Output, Scope};
use crate::step::{LastGood, Step, model_step};

#[derive(Debug)]
pub(crate) struct Plan<'a> {
    /// Sorted by product.
    pub steps: Vec<Step<'a>>,
    /// Sorted by path.
    pub left_out: Vec<LeftOut>,
    /// The images that ship as they are only because no rule matches them.
    pub images_without_rule: Vec<&'a str>,
}

impl<'a> Plan<'a> {
    pub fn new(
        project: &'a Project<'a>,
        scope: &Scope,
        last_good: Option<&LastGood>,
        faults: &mut Vec<Fault>,
    ) -> Self {
        let assets = project.assets.iter().copied();
        let mut steps: Vec<Step> =
            assets.clone().filter_map(|path| model_step(project, scope, path)).collect();
        if let Some(last_good) = last_good {
            steps.iter_mut().for_each(|step| last_good.restore_inputs(step, project));
        }
        let absorbed = absorbed(project, &steps);
        let mut others: Vec<Step> =
            assets.filter(|path| !absorbed.contains_key(path)).map(Step::copy).collect();
        let images_without_rule = images::apply_rules(project, scope.target, &mut others, faults);
        steps.extend(others);
        steps.sort_by(|a, b| (&a.product, !a.is_copy()).cmp(&(&b.product, !b.is_copy())));
        check_products(&steps, faults);

        let mut left_out: Vec<LeftOut> =
            project.sources.left_out.values().cloned().chain(absorbed.into_values()).collect();
        left_out.sort_by(|a, b| a.path.cmp(&b.path));
        Self { steps, left_out, images_without_rule }
    }

    /// A loose build lies over the sources, so it needs no copies.
    pub fn for_output(mut self, output: &Output) -> Self {
        self.steps.retain(|step| *output != Output::Loose || !step.is_copy());
        self
    }

    /// The step whose product has this path.
    pub fn step_for(&self, path: &str) -> Option<&Step<'a>> {
        let found = self.steps.binary_search_by(|step| step.product.as_str().cmp(path));
        found.ok().map(|at| &self.steps[at])
    }

    /// Whether the output holds the source at `path` as it is.
    pub fn copies(&self, path: &str) -> bool {
        self.step_for(path).is_some_and(Step::is_copy)
    }
}

/// The inputs of `steps` that nothing else needs.
fn absorbed<'a>(project: &'a Project<'a>, steps: &[Step<'a>]) -> BTreeMap<&'a str, LeftOut> {
    let inputs = steps.iter().flat_map(|step| step.inputs.iter().map(move |&input| (input, step)));
    let mut absorbed: BTreeMap<&str, &Step> = inputs.collect();
    absorbed.retain(|path, _| {
        project.sources.contains(path) && !project.settings.keeps(path) && !is_in_bundle(path)
    });

    let mut needed: Vec<&str> = (project.graph.links())
        .filter(|(owner, _)| !absorbed.contains_key(owner))
        .flat_map(|(_, link)| link.target.as_ref().map(|target| target.as_str()))
        .collect();
    // Text that names a model itself is taken to mean its product.
    let side_files = absorbed.iter().filter(|(path, step)| **path != step.source);
    let shipped = project.assets.iter().copied().filter(|path| !absorbed.contains_key(path));
    needed.extend(named_in_text(project, side_files.map(|(&path, _)| path), shipped.collect()));
    while let Some(path) = needed.pop() {
        if absorbed.remove(path).is_some() {
            needed.extend(project.graph.targets_of(path));
        }
    }
    let explained = absorbed.into_iter().map(|(path, step)| {
        let cause = if path == step.source { Cause::Converted } else { Cause::Embedded };
        (path, LeftOut::file(path, cause, format!("it is a source of {}", step.product)))
    });
    explained.collect()
}

/// A new name can be too long, or like another. The sources' own were checked before.
fn check_products(steps: &[Step<'_>], faults: &mut Vec<Fault>) {
    for [other, step] in steps.array_windows().filter(|[a, b]| a.product == b.product) {
        let message =
            format!("would be converted to {}, which {} also gives", step.product, other.source);
        let fault = Fault::error(FaultKind::NameClash, step.source, message);
        faults.push(fault.with_fix("rename, remove or ignore one of the two"));
    }
    // A clash is laid on the later of two names.
    let (kept, renamed): (Vec<_>, Vec<_>) = steps.iter().partition(|it| it.product == it.source);
    let paths: Vec<&str> = kept.iter().chain(&renamed).map(|it| it.product.as_str()).collect();
    let mut found = Vec::new();
    check::names(&paths, &mut found);
    let new_names = &paths[kept.len()..];
    faults.extend(found.into_iter().filter(|it| new_names.binary_search(&&*it.file).is_ok()));
}
