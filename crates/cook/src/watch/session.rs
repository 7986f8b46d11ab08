//! Deciding when to build again.

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use lysa_diagnostics::Error;
use lysa_vfs::FileStamp;

use super::alarm::Alarm;
use crate::build::build;
use crate::output::Previous;
use crate::project::Sources;
use crate::report::Report;
use crate::site::{Site, outside_inputs, resolve};
use crate::step::LastGood;

/// How long a change must stand still before [`Watch::wait`] builds.
const SETTLING_TIME: Duration = Duration::from_millis(80);

/// Keeps a build fresh. Made by [`Cook::watch`](crate::Cook::watch).
///
/// Only what a change reaches is built again: saving an image converts the models that link to it.
/// A model that breaks keeps its last good form while the rest is updated, which gives
/// [`Error::Incomplete`]. After any other failure, the whole of the last good output stays.
///
/// ```no_run
/// let mut watch = lysa_cook::Cook::new("assets", "build").watch()?;
/// while let Some(outcome) = watch.wait() {
///     match outcome {
///         Ok(report) => println!("{report}"),
///         Err(error) => error.faults().iter().for_each(|fault| eprintln!("{fault}")),
///     }
/// }
/// # Ok::<(), lysa_cook::Error>(())
/// ```
#[derive(Debug)]
pub struct Watch {
    site: Site,
    last_good: LastGood,
    /// The inputs outside the asset folder.
    others: Vec<PathBuf>,
    built: Option<Snapshot>,
    /// What the previous poll saw, if that was new.
    unsettled: Option<Snapshot>,
}

#[derive(Debug)]
struct Snapshot {
    /// `None` if the folder could not be listed.
    sources: Option<Sources>,
    others: Vec<Option<FileStamp>>,
    /// `None` if the output folder cannot be replaced.
    outputs: Option<Vec<Option<FileStamp>>>,
}

impl Watch {
    pub(crate) fn new(site: Site) -> Self {
        let others = outside_inputs(&site.request);
        Self { site, last_good: LastGood::default(), others, built: None, unsettled: None }
    }

    /// Builds on the first call. Later ones sleep until an input or the output changes, and then
    /// build. `None` once [a stop](crate::Cook::stop_on) has been asked for.
    pub fn wait(&mut self) -> Option<Result<Report, Error>> {
        let (request, stop) = (&self.site.request, self.site.request.stop.clone());
        let places = [&request.scope.folder, &request.folder].into_iter();
        let places = places.chain(&request.reports).chain(&self.others);
        // Set afresh, as a build replaces the output folder; and before looking, to miss nothing.
        let alarm = Alarm::set(places.filter_map(|place| resolve(place).ok()).collect());
        loop {
            let start = Instant::now();
            let outcome = self.poll();
            stop.check().ok()?;
            if outcome.is_some() {
                return outcome;
            }
            if self.unsettled.is_none() {
                alarm.wait(start.elapsed(), &stop).ok()?;
            } else {
                thread::sleep(SETTLING_TIME);
            }
        }
    }

    /// For a caller that cannot sleep: looks at every file once. It builds on the first call, and
    /// then once a change has stood still from one call to the next, so that a file is not taken
    /// while it is being saved. `None` if there was nothing to do.
    pub fn poll(&mut self) -> Option<Result<Report, Error>> {
        let (sources, failure) = match self.site.scan() {
            Ok(sources) => (Some(sources), None),
            Err(error) => (None, Some(error)),
        };
        let mut now = Snapshot { sources, others: stamps(&self.others), outputs: self.outputs() };
        let before = self.unsettled.take();
        if let Some(built) = &self.built {
            if built.is_like(&now) {
                return None;
            }
            if !before.is_some_and(|before| before.is_like(&now)) {
                self.unsettled = Some(now);
                return None;
            }
            if let (Some(sources), Some(earlier)) = (&mut now.sources, &built.sources) {
                sources.take_hashes_from(earlier);
            }
        }
        self.others = outside_inputs(&self.site.request);
        now.others = stamps(&self.others);
        let outcome = match &now.sources {
            Some(sources) => Some(build(&self.site, sources, Some(&mut self.last_good))),
            None => failure.map(Err),
        };
        self.built = Some(Snapshot { outputs: self.outputs(), ..now });
        outcome
    }

    fn outputs(&self) -> Option<Vec<Option<FileStamp>>> {
        let request = &self.site.request;
        let cooked = Previous::list(&request.folder).ok()?.cooked;
        let files = cooked.iter().map(|name| request.folder.join(name));
        Some(stamps(&files.chain(request.reports.iter().cloned()).collect::<Vec<_>>()))
    }
}

impl Snapshot {
    fn is_like(&self, other: &Self) -> bool {
        let are_sources_alike = match (&self.sources, &other.sources) {
            (Some(ours), Some(theirs)) => ours.is_like(theirs),
            (ours, theirs) => ours.is_none() && theirs.is_none(),
        };
        are_sources_alike && self.others == other.others && self.outputs == other.outputs
    }
}

fn stamps(files: &[PathBuf]) -> Vec<Option<FileStamp>> {
    files.iter().map(|file| FileStamp::of(file).ok()).collect()
}
