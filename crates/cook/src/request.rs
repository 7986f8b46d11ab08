//! What a caller asks for: the choices behind `Check` and `Cook`.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use lysa_convert::Target;
use lysa_pack::Filter;
use serde::Serialize;

use crate::stop::Stop;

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
    /// A layer to lay over the sources while developing: the converted models and images, and a deletion
    /// marker for each source that will not ship.
    Loose,
}

/// How packs store their files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Compression {
    /// As they are, in the plain pack that Lysa reads and that can be mapped.
    None,
    /// In compressed frames, each stored once however many files hold it. Lysa cannot read these.
    Framed,
    /// In Lysa's later record, with one Zstandard frame for each file that shrinks.
    LysaZstd,
}

/// Which files are the game, and the rules that they are held to.
#[derive(Clone, Debug)]
pub(crate) struct Scope {
    pub folder: PathBuf,
    pub settings: Option<PathBuf>,
    /// Adds to the settings' `ignore` and `include`.
    pub filter: Filter,
    pub follow_links: bool,
    pub lazy: bool,
    pub strict: bool,
    pub convert: bool,
    pub target: Target,
}

#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub scope: Scope,
    pub folder: PathBuf,
    pub output: Output,
    /// `None` leaves it to the target.
    pub compression: Option<Compression>,
    pub cache: Option<PathBuf>,
    pub reports: Vec<PathBuf>,
    pub force: bool,
    pub progress: Progress,
    pub stop: Stop,
}

/// Hears how many conversions are done, and how many there are.
#[derive(Clone)]
pub(crate) struct Progress(pub Arc<dyn Fn(usize, usize) + Send + Sync>);

impl Scope {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            settings: None,
            filter: Filter::default(),
            follow_links: false,
            lazy: false,
            strict: false,
            convert: true,
            target: Target::default(),
        }
    }
}

impl Request {
    pub fn new(assets: PathBuf, folder: PathBuf) -> Self {
        Self {
            scope: Scope::new(assets),
            folder,
            output: Output::default(),
            compression: None,
            cache: None,
            reports: Vec::new(),
            force: false,
            progress: Progress(Arc::new(|_, _| ())),
            stop: Stop::default(),
        }
    }

    pub fn compression(&self) -> Compression {
        match self.compression {
            _ if self.output == Output::Loose => Compression::None,
            Some(chosen) => chosen,
            None if self.scope.target == Target::Lysa => Compression::None,
            None => Compression::Framed,
        }
    }

    pub fn page(&self) -> Option<&PathBuf> {
        match &self.output {
            Output::EagerPage(page) | Output::LazyPage(page) => Some(page),
            _ => None,
        }
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Progress").finish_non_exhaustive()
    }
}
