//! The way to ask for a build.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use lysa_convert::Target;
use lysa_diagnostics::Error;
use lysa_pack::Pattern;

use crate::build::build;
use crate::report::Report;
use crate::request::{Compression, Output, Progress, Request};
use crate::site::Site;
use crate::stop::Stop;
use crate::watch::Watch;

/// Checks a game's asset folder, converts its models and images, and packs it.
///
/// The output folder is replaced in one step, and only if everything succeeds. Its bytes depend on
/// the sources and settings alone: not on the cache, the clock or the size of the rayon pool in use.
#[derive(Clone, Debug)]
#[must_use]
pub struct Cook(Request);

impl Cook {
    /// Prepares to cook the folder `assets` into `folder`, which must be absent, empty or the
    /// output of an earlier build.
    pub fn new(assets: impl Into<PathBuf>, folder: impl Into<PathBuf>) -> Self {
        Self(Request::new(assets.into(), folder.into()))
    }

    /// The form of the build. The default is one pack.
    pub fn output(mut self, output: Output) -> Self {
        self.0.scope.lazy = matches!(output, Output::Lazy | Output::LazyPage(_));
        self.0.output = output;
        self
    }

    /// Who will load the result. Any but the default, Lysa, gets `.assets` 2 and framed packs.
    /// It also chooses the texture formats, and the part of the settings' `targets` that applies.
    pub fn target(mut self, target: Target) -> Self {
        self.0.scope.target = target;
        self
    }

    /// How packs store their files, in place of the [target](Self::target)'s choice.
    pub fn compression(mut self, compression: Compression) -> Self {
        self.0.compression = Some(compression);
        self
    }

    /// Whether glTF models become `.assets` files, as they do by default.
    pub fn convert(mut self, convert: bool) -> Self {
        self.0.scope.convert = convert;
        self
    }

    /// Whether warnings are errors, those of the conversions too.
    pub fn strict(mut self, strict: bool) -> Self {
        self.0.scope.strict = strict;
        self
    }

    /// As [`Check::follow_links`](crate::Check::follow_links).
    pub fn follow_links(mut self, follow_links: bool) -> Self {
        self.0.scope.follow_links = follow_links;
        self
    }

    /// As [`Check::settings`](crate::Check::settings).
    pub fn settings(mut self, file: impl Into<PathBuf>) -> Self {
        self.0.scope.settings = Some(file.into());
        self
    }

    /// As [`Check::include`](crate::Check::include).
    pub fn include(mut self, pattern: Pattern) -> Self {
        self.0.scope.filter.include.push(pattern);
        self
    }

    /// As [`Check::exclude`](crate::Check::exclude).
    pub fn exclude(mut self, pattern: Pattern) -> Self {
        self.0.scope.filter.exclude.push(pattern);
        self
    }

    /// Keeps finished work in `folder`, for later builds of any game. By default none is kept.
    pub fn cache(mut self, folder: impl Into<PathBuf>) -> Self {
        self.0.cache = Some(folder.into());
        self
    }

    /// Measures each texture's loss and what rules would save, and writes the [`Report`] to `file`: as JSON if its name ends
    /// in `.json`, else as a web page. It is written even if a budget then fails the build.
    pub fn report(mut self, file: impl Into<PathBuf>) -> Self {
        self.0.reports.push(file.into());
        self
    }

    /// Whether a report may replace a file that is no earlier report. It never replaces an input.
    pub fn force(mut self, force: bool) -> Self {
        self.0.force = force;
        self
    }

    /// Tells `progress` how many models and images are done and how many there are, from any thread.
    pub fn on_progress(mut self, progress: impl Fn(usize, usize) + Send + Sync + 'static) -> Self {
        self.0.progress = Progress(Arc::new(progress));
        self
    }

    /// Once `flag` is set, a build ends soon with [`Error::Stopped`], and leaves nothing behind.
    pub fn stop_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.0.stop = Stop(flag);
        self
    }

    /// Builds once.
    pub fn run(&self) -> Result<Report, Error> {
        let site = Site::prepare(self.0.clone())?;
        build(&site, &site.scan()?, None)
    }

    /// Builds whenever the sources change. It fails only if the folders named cannot be used.
    pub fn watch(self) -> Result<Watch, Error> {
        Site::prepare(self.0).map(Watch::new)
    }
}
