//! The stages of one build, in order.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::cache::Cache;
use crate::check::Project;
use crate::fault::{Fault, count_errors, settle};
use crate::mender::Mender;
use crate::model::{Converter, Model};
use crate::output::{Item, Page, Workshop, Writer, replaceable_files};
use crate::places::Places;
use crate::plan::Plan;
use crate::report::{Mode, Report};
use crate::sources::Sources;
use crate::{Cook, Error, Output, budget};

pub(crate) fn build(
    cook: &Cook,
    places: &Places,
    workshop: &Workshop,
    sources: &Sources,
) -> Result<Report, Error> {
    let page = cook.output.page().map(|page| Page::read(page)).transpose()?;
    let mut faults = Vec::new();
    let project = Project::examine(sources, &cook.check, &mut faults)?;
    let plan = Plan::new(&project, cook.convert, &mut faults);
    let mut faults = stop_at_errors(faults, cook.check.strict)?;

    let cache = Cache::open(&cook.cache.clone().unwrap_or_else(|| workshop.path().join("cache")))?;
    let converter =
        Converter { project: &project, cache: &cache, compare: !cook.reports.is_empty() };
    let mut models = convert_all(cook, &converter, &plan, &mut faults)?;
    let mut faults = stop_at_errors(faults, cook.check.strict)?;

    let mode = match cook.output {
        Output::Loose => Mode::Loose,
        _ if cook.check.lazy && project.manifest.is_some() => Mode::Lazy,
        _ => Mode::Eager,
    };
    let items = shipped_items(&project, &plan, &models, mode)?;
    let folder = workshop.start_replacement()?;
    let mender = Mender::new(&converter, &plan);
    let previous = &places.output;
    let writer =
        Writer { project: &project, cache: &cache, mender: &mender, previous, folder: &folder };
    let written = match (mode, &page) {
        (Mode::Loose, _) => writer.loose(&items)?,
        (_, Some(page)) => writer.page(&items, mode == Mode::Lazy, page)?,
        (_, None) => writer.packs(&items, mode == Mode::Lazy)?,
    };
    mender.update(&mut models);
    // Looked at again, as somebody may have put a file there during a long build.
    let previous = replaceable_files(&cook.folder)?;
    let changed = previous != written.reused || written.reused.len() != written.files.len();

    let mut report = Report::new(&project, &plan, &items, models, written, mode);
    (report.folder, report.changed) = (cook.folder.clone(), changed);
    report.warnings.clone_from(&faults);
    cook.reports.iter().try_for_each(|file| report.save(file))?;
    faults.extend(budget::check(&report, &project.settings));
    stop_at_errors(faults, cook.check.strict)?;
    if changed {
        workshop.replace_target()?;
    }
    Ok(report)
}

fn stop_at_errors(faults: Vec<Fault>, strict: bool) -> Result<Vec<Fault>, Error> {
    let faults = settle(faults, strict);
    if count_errors(&faults) == 0 { Ok(faults) } else { Err(Error::Faults(faults)) }
}

/// In the plan's order. A model that fails adds its faults, and the others go on.
fn convert_all(
    cook: &Cook,
    converter: &Converter<'_>,
    plan: &Plan<'_>,
    faults: &mut Vec<Fault>,
) -> Result<Vec<Model>, Error> {
    let done = AtomicUsize::new(0);
    (cook.progress)(0, plan.models.len());
    let outcomes = plan.models.par_iter().map(|(product, source)| {
        let outcome = converter.model(source, product);
        (cook.progress)(done.fetch_add(1, Relaxed) + 1, plan.models.len());
        (source, outcome)
    });
    let mut models = Vec::new();
    for (source, outcome) in outcomes.collect::<Vec<_>>() {
        match outcome {
            Ok(model) => {
                faults.extend(converter.losses(source, &model.record));
                models.push(model);
            }
            Err(Error::Faults(found)) => faults.extend(found),
            Err(other) => return Err(other),
        }
    }
    Ok(models)
}

/// Sorted by path.
fn shipped_items<'a>(
    project: &'a Project<'_>,
    plan: &'a Plan<'_>,
    models: &[Model],
    mode: Mode,
) -> Result<Vec<Item<'a>>, Error> {
    let copies = if mode == Mode::Loose { &[] } else { plan.copies.as_slice() };
    let copies = copies.par_iter().map(|&path| {
        let (sources, bytes) = (project.sources, project.sources.size(path));
        let (pack, disk_path) = (project.pack_of(path), sources.disk_path(path));
        Ok(Item { path, pack, disk_path, hash: sources.hash(path)?, bytes, source_bytes: bytes })
    });
    let mut items: Vec<Item> = copies.collect::<Result<_, Error>>()?;
    items.extend(plan.models.iter().zip(models).map(|((path, source), model)| Item {
        path,
        pack: project.pack_of(source),
        disk_path: model.disk_path.clone(),
        hash: model.record.hash,
        bytes: model.record.bytes,
        source_bytes: model.source_bytes,
    }));
    items.sort_unstable_by_key(|item| item.path);
    Ok(items)
}
