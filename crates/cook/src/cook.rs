//! What to cook, and how.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::build::build;
use crate::output::{Workshop, replaceable_files};
use crate::places::Places;
use crate::{Error, Report, Watch};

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
    pub(crate) assets: PathBuf,
    pub(crate) folder: PathBuf,
    pub(crate) output: Output,
    pub(crate) convert: bool,
    pub(crate) strict: bool,
    pub(crate) follow_links: bool,
    pub(crate) settings: Option<PathBuf>,
    pub(crate) cache: Option<PathBuf>,
    pub(crate) reports: Vec<PathBuf>,
    pub(crate) progress: Arc<dyn Fn(usize, usize) + Send + Sync>,
}

impl Cook {
    /// Prepares to cook the folder `assets` into `folder`, which must be absent, empty or the
    /// output of an earlier build.
    pub fn new(assets: impl Into<PathBuf>, folder: impl Into<PathBuf>) -> Self {
        Self {
            assets: assets.into(),
            folder: folder.into(),
            output: Output::default(),
            convert: true,
            strict: false,
            follow_links: false,
            settings: None,
            cache: None,
            reports: Vec::new(),
            progress: Arc::new(|_, _| ()),
        }
    }

    /// The form of the build. The default is one pack.
    pub fn output(self, output: Output) -> Self {
        Self { output, ..self }
    }

    /// Whether glTF models become `.assets` files, as they do by default.
    pub fn convert(self, convert: bool) -> Self {
        Self { convert, ..self }
    }

    /// Whether warnings are errors.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Whether to follow symbolic links that lead out of the asset folder. By default they fail.
    pub fn follow_links(self, follow_links: bool) -> Self {
        Self { follow_links, ..self }
    }

    /// Reads the cook settings from `file`, instead of the asset folder's own.
    pub fn settings(self, file: impl Into<PathBuf>) -> Self {
        Self { settings: Some(file.into()), ..self }
    }

    /// Keeps finished work in `folder`, for later builds of any game. By default none is kept.
    pub fn cache(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache: Some(folder.into()), ..self }
    }

    /// Measures each texture's loss, and writes the [`Report`] to `file`: as JSON if its name ends
    /// in `.json`, else as a web page. It is written even if a budget then fails the build.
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

    fn set_up(&self) -> Result<(Places, Workshop), Error> {
        let places = Places::of(self)?;
        replaceable_files(&self.folder)?;
        let workshop = Workshop::beside(&places.output)?;
        Ok((places, workshop))
    }
}

impl fmt::Debug for Cook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { assets, folder, output, .. } = self;
        f.debug_tuple("Cook").field(assets).field(folder).field(output).finish_non_exhaustive()
    }
}

impl Output {
    pub(crate) fn page(&self) -> Option<&PathBuf> {
        match self {
            Self::EagerPage(page) | Self::LazyPage(page) => Some(page),
            _ => None,
        }
    }

    pub(crate) fn is_lazy(&self) -> bool {
        matches!(self, Self::Lazy | Self::LazyPage(_))
    }
}
