//! Runs steps, or finds their products in the cache.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{fs, io};

use lysa_convert::{Blob, Hooks};
use lysa_diagnostics::{Doing, Error, Fault, FaultKind, Severity};
use lysa_replace::Replacement;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::definition::{Facts, Job, Maker, Step};
use super::product::{Product, ProductFile, Work};
use crate::cache::{Cache, DAMAGED, Recipe, Shelf, Textures};
use crate::hash::Hash;
use crate::project::{KnownHashes, Project};
use crate::request::Request;

pub(crate) struct Runner<'a> {
    pub project: &'a Project<'a>,
    pub cache: &'a Cache,
    pub request: &'a Request,
}

/// What the cache keeps beside a product.
#[derive(Serialize, Deserialize)]
struct Record {
    hash: Hash,
    bytes: u64,
    facts: Facts,
    is_measured: bool,
    texture_keys: Vec<Hash>,
}

impl Runner<'_> {
    /// Runs the `steps` that read no `broken` file, and keeps their order. One that fails adds its
    /// faults, and the others go on.
    pub fn run_all<'s>(
        &self,
        steps: &'s [Step<'s>],
        broken: &HashSet<String>,
        faults: &mut Vec<Fault>,
    ) -> Result<Vec<Product<'s>>, Error> {
        let steps: Vec<&Step> = steps.iter().filter(|step| !step.reads_any(broken)).collect();
        let total = steps.iter().filter(|step| !step.is_copy()).count();
        let (done, progress) = (AtomicUsize::new(0), &self.request.progress.0);
        progress(0, total);
        let sources = self.project.sources;
        let folder =
            Recipe::new("the hashes of the sources").setting("in", sources.root().display());
        let known: KnownHashes = self.cache.recall(&folder).unwrap_or_default();
        sources.trust(&known);
        let outcomes = steps.par_iter().map(|step| {
            self.request.stop.check()?;
            let Some(maker) = &step.maker else { return self.copy(step) };
            let outcome = self.through_cache(step, &**maker);
            progress(done.fetch_add(1, Relaxed) + 1, total);
            outcome
        });

        let mut products = Vec::new();
        for outcome in outcomes.collect::<Vec<_>>() {
            match outcome {
                Ok(product) => {
                    faults.extend(self.remarks(&product));
                    products.push(product);
                }
                Err(Error::Faults(found)) => faults.extend(found),
                Err(other) => return Err(other),
            }
        }
        let learned = sources.known_hashes();
        if learned != known {
            self.cache.remember(&folder, &learned)?;
        }
        Ok(products)
    }

    /// Makes the product although the cache claims to have it.
    pub(super) fn remake(&self, step: &Step<'_>, maker: &dyn Maker) -> Result<(Hash, Work), Error> {
        let recipe = step.recipe(self.project.sources, &self.request.stop)?;
        let record = self.make(step, maker, &recipe)?;
        Ok((record.hash, Work::new(&step.product, DAMAGED.into(), &record.facts)))
    }

    fn copy<'s>(&self, step: &'s Step<'s>) -> Result<Product<'s>, Error> {
        let sources = self.project.sources;
        let file = ProductFile {
            disk_path: sources.disk_path(step.source),
            hash: sources.hash(step.source, &self.request.stop)?,
            bytes: sources.size(step.source),
            facts: Facts::default(),
        };
        Ok(Product { step, file, work: None })
    }

    /// A cached file's hash is left for whoever reads it to check, as most builds never do.
    fn through_cache<'s>(
        &self,
        step: &'s Step<'s>,
        maker: &dyn Maker,
    ) -> Result<Product<'s>, Error> {
        let recipe = step.recipe(self.project.sources, &self.request.stop)?;
        let (shelf, key) = (maker.shelf(), recipe.key());
        let disk_path = self.cache.path(shelf, key);
        let change = self.cache.advance_to(&recipe)?;
        let cached = (self.cache.recall::<Record>(&recipe))
            .filter(|record| fs::metadata(&disk_path).is_ok_and(|file| file.len() == record.bytes));

        let (record, reason) = match cached {
            Some(record) if record.is_measured || !self.measures() => {
                self.cache.mark_used(shelf, key);
                record
                    .texture_keys
                    .iter()
                    .for_each(|&it| self.cache.mark_used(Shelf::Textures, it));
                (record, None)
            }
            Some(_) => {
                let reason = "its textures had not been measured for a report".to_owned();
                (self.make(step, maker, &recipe)?, Some(reason))
            }
            None => (self.make(step, maker, &recipe)?, change.or(Some(DAMAGED.into()))),
        };
        let work = reason.map(|reason| Work::new(&step.product, reason, &record.facts));
        let Record { hash, bytes, facts, .. } = record;
        Ok(Product { step, file: ProductFile { disk_path, hash, bytes, facts }, work })
    }

    /// Writes the product and its record to the cache.
    fn make(&self, step: &Step<'_>, maker: &dyn Maker, recipe: &Recipe) -> Result<Record, Error> {
        let (sources, stop) = (self.project.sources, &self.request.stop);
        let open = |input: &str| match step.inputs.contains(input) {
            true => Blob::open(sources.disk_path(input)),
            false => Err(io::ErrorKind::NotFound.into()),
        };
        let file = open(step.source).doing("read", &sources.disk_path(step.source))?;
        let textures = Textures::new(self.cache);
        let mut hooks = Hooks::default();
        hooks.cache = Some(&textures);
        hooks.cancel = Some(&stop.0);
        hooks.compare = self.measures();

        let path = self.cache.path(maker.shelf(), recipe.key());
        let mut entry = Replacement::create(&path)?;
        let output = stop.guard(&mut entry);
        let facts =
            maker.make(Job { step, file, open: &open, hooks, output, output_path: &path })?;
        step.inputs.iter().try_for_each(|input| sources.ensure_unchanged(input))?;
        entry.commit_unsynced()?;

        let record = Record {
            hash: Hash::of_file(&path, stop).doing("read", &path)?,
            bytes: fs::metadata(&path).doing("read", &path)?.len(),
            is_measured: self.measures() || facts.textures.is_empty(),
            facts,
            texture_keys: textures.into_keys(),
        };
        self.cache.remember(recipe, &record)?;
        Ok(record)
    }

    /// Whether textures need their PSNR and previews.
    fn measures(&self) -> bool {
        !self.request.reports.is_empty()
    }

    /// The product's notes and warnings, and one for each kind of loss that the settings do not allow.
    fn remarks(&self, Product { step, file, .. }: &Product<'_>) -> Vec<Fault> {
        let losses = file.facts.losses.iter();
        let losses = losses.filter(|loss| !self.project.settings.allows(step.source, &loss.kind));
        let losses = losses.map(|loss| {
            let kind = if loss.is_kept { FaultKind::LysaView } else { FaultKind::Conversion };
            Fault::warning(kind, step.source, &loss.message)
        });
        let warning =
            |message: &String| Fault::warning(FaultKind::Conversion, step.source, message);
        let notes = file.facts.notes.iter().map(|note| warning(note).with_severity(Severity::Note));
        losses.chain(file.facts.warnings.iter().map(warning)).chain(notes).collect()
    }
}
