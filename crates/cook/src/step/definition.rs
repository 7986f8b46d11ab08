//! What a step is: inputs, a product, and a key that covers all that decides the product's bytes.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Debug;
use std::io;
use std::path::Path;

use lysa_convert::{Blob, Hooks};
use lysa_diagnostics::{Error, Fault, FaultKind};
use lysa_replace::Replacement;
use serde::{Deserialize, Serialize};

use crate::cache::{Recipe, Shelf};
use crate::project::Sources;
use crate::report::{ModelReport, Previews, TextureReport};
use crate::stop::{Stop, Stoppable};

#[derive(Debug)]
pub(crate) struct Step<'a> {
    /// The file that the step is for, which also decides its pack.
    pub source: &'a str,
    /// Every file that it may read, `source` included.
    pub inputs: BTreeSet<&'a str>,
    /// The path that its result is shipped under.
    pub product: String,
    /// `None` ships the source as it is.
    pub maker: Option<Box<dyn Maker>>,
}

/// The options of a conversion, which know how to carry it out.
///
/// Their derived `Debug` form goes into the key. So whatever a maker can see, the key covers.
pub(crate) trait Maker: Debug + Send + Sync {
    /// Changes whenever the same inputs and options could give other bytes.
    fn version(&self) -> String;

    /// Adds every field to `recipe`. A maker that wraps options lets them go by their own names.
    fn describe(&self, recipe: Recipe) -> Recipe {
        recipe.options(&self)
    }

    /// Where the cache keeps the products.
    fn shelf(&self) -> Shelf;

    /// What [`Self::make`] would refuse, as far as that is cheap to learn.
    fn check(&self, source: &str, file: Blob) -> Option<Fault>;

    /// What is wrong with the inputs themselves comes as [`Error::Faults`].
    fn make(&self, job: Job<'_>) -> Result<Facts, Error>;
}

/// All that a [`Maker`] is given.
pub(crate) struct Job<'a> {
    pub step: &'a Step<'a>,
    pub file: Blob,
    /// Opens another of the step's inputs, and nothing else.
    pub open: &'a dyn Fn(&str) -> io::Result<Blob>,
    pub hooks: Hooks<'a>,
    pub output: Stoppable<'a, &'a mut Replacement>,
    pub output_path: &'a Path,
}

/// What a maker has to say. The cache keeps it, so that a later build can report the same.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Facts {
    pub model: Option<ModelReport>,
    /// They end the product, in this order.
    pub textures: Vec<(TextureReport, Option<Previews>)>,
    pub losses: Vec<Loss>,
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
    /// The names of the textures that the cache lacked.
    #[serde(skip)]
    pub encoded: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Loss {
    /// The name by which the settings allow it.
    pub kind: String,
    /// Whether the product has the thing, and only Lysa will not show it.
    pub is_kept: bool,
    pub message: String,
}

impl<'a> Step<'a> {
    pub fn copy(source: &'a str) -> Self {
        Self { source, inputs: [source].into(), product: source.to_owned(), maker: None }
    }

    pub fn is_copy(&self) -> bool {
        self.maker.is_none()
    }

    pub fn reads_any(&self, files: &HashSet<String>) -> bool {
        self.inputs.iter().any(|&input| files.contains(input))
    }

    pub fn check(&self, sources: &Sources) -> Option<Fault> {
        let maker = self.maker.as_ref()?;
        match Blob::open(sources.disk_path(self.source)) {
            Ok(file) => maker.check(self.source, file),
            Err(error) => {
                let message = format!("cannot be read: {error}");
                Some(Fault::error(FaultKind::Unreadable, self.source, message))
            }
        }
    }

    /// The step's key, in a form that can say what changed.
    pub fn recipe(&self, sources: &Sources, stop: &Stop) -> Result<Recipe, Error> {
        let hashes = self.inputs.iter().map(|&input| Ok((input, sources.hash(input, stop)?)));
        let recipe = Recipe::new(&self.product).files(hashes.collect::<Result<Vec<_>, Error>>()?);
        Ok(match &self.maker {
            Some(maker) => maker.describe(recipe.version(maker.version())),
            None => recipe,
        })
    }
}
