//! The stages of one build, in order.

use std::sync::Arc;

use lysa_diagnostics::Error;

use crate::gather::gather;
use crate::output::{Packer, write};
use crate::page::Page;
use crate::plan::Plan;
use crate::project::{Project, Sources};
use crate::report::Report;
use crate::site::Site;
use crate::step::{CacheRepair, LastGood, Runner};
use crate::verdict::Verdict;
use crate::{budget, check};

/// Builds the `sources` that a scan found. With `last_good`, a broken model keeps its last product
/// and stops nothing else.
pub(crate) fn build(
    site: &Site,
    sources: &Sources,
    last_good: Option<&mut LastGood>,
) -> Result<Report, Error> {
    // Whatever a stop has cut short fails in its own words.
    stages(site, sources, last_good).or_else(|error| site.request.stop.check().and(Err(error)))
}

fn stages(
    site: &Site,
    sources: &Sources,
    last_good: Option<&mut LastGood>,
) -> Result<Report, Error> {
    let request = &site.request;
    let mut verdict = Verdict::new(request.scope.strict, last_good.is_some());
    let page = request.page().map(|page| Page::read(page)).transpose()?;

    // Check.
    let project = Project::read(sources, &mut verdict.faults);
    check::project(&project, &request.scope, &mut verdict.faults);

    // Plan.
    let plan = Plan::new(&project, &request.scope, last_good.as_deref(), &mut verdict.faults);
    let plan = plan.for_output(&request.output);
    let broken = verdict.stop_at_errors(&plan)?;

    // Run the steps through the cache.
    let cache = Arc::new(site.open_cache()?);
    let runner = Runner { project: &project, cache: &cache, request };
    let mut products = runner.run_all(&plan.steps, &broken, &mut verdict.faults)?;
    let broken = verdict.stop_at_errors(&plan)?;
    if let Some(last_good) = &last_good {
        products = last_good.stand_in(&plan.steps, products, &broken);
    }

    // Write, beside the previous output.
    let repair = CacheRepair::new(&runner);
    let keeps_frames = request.cache.is_some() || last_good.is_some();
    let packer =
        Packer { project: &project, request, cache: &cache, keeps_frames, repair: &repair };
    let written = write(&site.staging, &packer, &plan, &products, page.as_ref())?;

    // Report, and take the previous output's place if the budgets allow.
    let report = gather(request, &project, &plan, &products, repair.finish(), &written, &verdict);
    request.reports.iter().try_for_each(|file| report.save(file))?;
    verdict.faults.extend(budget::check(&report, project.settings));
    verdict.stop_at_errors(&plan)?;
    written.publish(&site.staging, &request.stop)?;
    if let Some(last_good) = last_good {
        *last_good = LastGood::of(&products);
    }
    verdict.conclude(report)
}
