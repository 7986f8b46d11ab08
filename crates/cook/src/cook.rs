//! What to cook, and how.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::build::build;
use crate::output::{Page, Workshop, replaceable_files};
use crate::places::Places;
use crate::{Check, Error, Report, Watch};

/// The form that a build takes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// One pack, `game.rpack`.
    #[default]
    Eager,
    /// `NAME.data` for each pack of the manifest, and their catalog, `packs.json`.
    /// Without a manifest it gives a warning, and an eager build.
    Lazy,
    /// This web page, under its own name, with an eager build inside it.
    EagerPage(PathBuf),
    /// This web page, under its own name, with a lazy build inside it.
    LazyPage(PathBuf),
    /// Only the converted models, as files to lay over the sources while developing.
    Loose,
}

/// Checks a game's asset folder, converts its models and packs it.
///
/// The output folder is replaced in one step, and only if everything succeeds. Its bytes depend on
/// the sources and settings alone: not on the cache, the clock or the size of the rayon pool in use.
#[derive(Clone)]
#[must_use]
pub struct Cook {
    /// The first stage of a build, which also says where the sources are.
    pub(crate) check: Check,
    pub(crate) folder: PathBuf,
    pub(crate) output: Output,
    pub(crate) convert: bool,
    pub(crate) cache: Option<PathBuf>,
    pub(crate) reports: Vec<PathBuf>,
    pub(crate) progress: Arc<dyn Fn(usize, usize) + Send + Sync>,
}

impl Cook {
    /// Prepares to cook the folder `assets` into `folder`, which must be absent, empty or the
    /// output of an earlier build.
    pub fn new(assets: impl Into<PathBuf>, folder: impl Into<PathBuf>) -> Self {
        Self {
            check: Check::new(assets),
            folder: folder.into(),
            output: Output::default(),
            convert: true,
            cache: None,
            reports: Vec::new(),
            progress: Arc::new(|_, _| ()),
        }
    }

    /// The form of the build. The default is one pack.
    pub fn output(self, output: Output) -> Self {
        Self { check: self.check.lazy(output.is_lazy()), output, ..self }
    }

    /// Whether glTF models become `.assets` files, as they do by default.
    pub fn convert(self, convert: bool) -> Self {
        Self { convert, ..self }
    }

    /// As [`Check::strict`], for the conversions' warnings too.
    pub fn strict(self, strict: bool) -> Self {
        Self { check: self.check.strict(strict), ..self }
    }

    /// As [`Check::follow_links`].
    pub fn follow_links(self, follow_links: bool) -> Self {
        Self { check: self.check.follow_links(follow_links), ..self }
    }

    /// As [`Check::settings`].
    pub fn settings(self, file: impl Into<PathBuf>) -> Self {
        Self { check: self.check.settings(file), ..self }
    }

    /// Keeps finished work in `folder`, for later builds of any game. By default none is kept.
    pub fn cache(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache: Some(folder.into()), ..self }
    }

    /// Measures each texture's loss, and writes the [`Report`] to `file`: as JSON if its name ends
    /// in `.json`, else as a web page. It is written even if a budget then fails the build.
    /// Among the assets, it replaces only an earlier report.
    pub fn report(mut self, file: impl Into<PathBuf>) -> Self {
        self.reports.push(file.into());
        self
    }

    /// Tells `progress` how many models are done and how many there are, from any thread.
    pub fn on_progress(self, progress: impl Fn(usize, usize) + Send + Sync + 'static) -> Self {
        Self { progress: Arc::new(progress), ..self }
    }

    /// Builds once.
    pub fn run(&self) -> Result<Report, Error> {
        let (places, workshop) = self.set_up()?;
        build(self, &places, &workshop, &places.scan()?)
    }

    /// Builds whenever the sources change. It fails only if the folders named cannot be used.
    pub fn watch(self) -> Result<Watch, Error> {
        let (places, workshop) = self.set_up()?;
        Ok(Watch::new(self, places, workshop))
    }

    /// The settings file, the page, and the files that the page inlines or fails to.
    pub(crate) fn outside_inputs(&self) -> Vec<PathBuf> {
        let inlined = match self.output.page().map(|page| Page::read(page)) {
            Some(Ok(page)) => page.inlined,
            Some(Err(Error::Io { path, .. })) => vec![path],
            _ => Vec::new(),
        };
        self.check.settings.iter().chain(self.output.page()).cloned().chain(inlined).collect()
    }

    fn set_up(&self) -> Result<(Places, Workshop), Error> {
        let places = Places::of(self)?;
        replaceable_files(&self.folder)?;
        let workshop = Workshop::beside(&places.output)?;
        Ok((places, workshop))
    }
}

impl fmt::Debug for Cook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { check, folder, output, .. } = self;
        f.debug_tuple("Cook")
            .field(&check.folder)
            .field(folder)
            .field(output)
            .finish_non_exhaustive()
    }
}

impl Output {
    pub(crate) fn page(&self) -> Option<&PathBuf> {
        match self {
            Self::EagerPage(page) | Self::LazyPage(page) => Some(page),
            _ => None,
        }
    }

    fn is_lazy(&self) -> bool {
        matches!(self, Self::Lazy | Self::LazyPage(_))
    }
}
