//! Converts one model, or finds it in the cache.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::PathBuf;

use lysa_convert::{Blob, Conversion, Hooks, Loss, Options};
use lysa_pack::Replacement;
use lysa_vfs::AssetPath;
use serde::{Deserialize, Serialize};

use crate::cache::{Cache, DAMAGED, Hash, Recipe};
use crate::check::Project;
use crate::error::{Doing, Error};
use crate::fault::{Fault, FaultKind, some_of};
use crate::report::{Previews, Rebuilt, TextureReport};
use crate::settings::name_of;

/// A converted model, which lies in the cache.
#[derive(Debug)]
pub(crate) struct Model {
    pub disk_path: PathBuf,
    /// The size of its glTF file and side files.
    pub source_bytes: u64,
    pub record: Record,
    pub rebuilt: Vec<Rebuilt>,
    pub textures_encoded: usize,
}

/// What the cache keeps beside a model, so that a later build can report the same.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub hash: Hash,
    pub bytes: u64,
    pub textures: Vec<(TextureReport, Option<Previews>)>,
    /// The name of each kind of loss, and its description.
    losses: Vec<(String, String)>,
    texture_keys: BTreeSet<String>,
}

pub(crate) struct Converter<'a> {
    pub project: &'a Project<'a>,
    pub cache: &'a Cache,
    /// Whether textures need their PSNR and previews.
    pub compare: bool,
}

impl Converter<'_> {
    /// What is wrong with the model itself comes as [`Error::Faults`].
    pub fn model(&self, source: &str, product: &str) -> Result<Model, Error> {
        self.make(source, product, true)
    }

    /// Converts a model although the cache claims to have it.
    pub fn model_anew(&self, source: &str, product: &str) -> Result<Model, Error> {
        self.make(source, product, false)
    }

    fn make(&self, source: &str, product: &str, trust_cache: bool) -> Result<Model, Error> {
        let sources = self.project.sources;
        let inputs: BTreeSet<&str> =
            self.project.graph.targets_of(source).chain([source]).collect();
        let hashes = inputs.iter().map(|&input| Ok((input, sources.hash(input)?)));
        let options = self.project.settings.options_for(source);
        let recipe = recipe(product, &options).files(hashes.collect::<Result<Vec<_>, Error>>()?);

        let mut reason = self.cache.advance_to(&recipe)?.unwrap_or_else(|| DAMAGED.into());
        let mut cached = (self.cache.recall::<Record>(&recipe)).filter(|record| {
            trust_cache && self.cache.has_model(&recipe, record.bytes, &record.texture_keys)
        });
        if cached.take_if(|record| self.compare && record.lacks_comparisons()).is_some() {
            reason = "its textures had not been measured for a report".to_owned();
        }
        let (mut rebuilt, mut encoded) = (Vec::new(), Vec::new());
        let record = match cached {
            Some(record) => record,
            None => {
                let record = self.convert(source, &inputs, &options, &recipe, &mut encoded)?;
                inputs.iter().try_for_each(|input| sources.ensure_unchanged(input))?;
                self.cache.remember(&recipe, &record)?;
                rebuilt.push(Rebuilt { what: product.to_owned(), reason });
                record
            }
        };
        rebuilt.extend(encoded.iter().map(|name| Rebuilt {
            what: format!("{product}, texture {name}"),
            reason: "its source or settings are new to the cache, or its entry is damaged".into(),
        }));
        Ok(Model {
            disk_path: self.cache.model_path(&recipe),
            source_bytes: inputs.iter().map(|input| sources.size(input)).sum(),
            record,
            rebuilt,
            textures_encoded: encoded.len(),
        })
    }

    /// Writes the model to the cache, and adds the textures that were not there to `encoded`.
    fn convert(
        &self,
        source: &str,
        inputs: &BTreeSet<&str>,
        options: &Options,
        recipe: &Recipe,
        encoded: &mut Vec<String>,
    ) -> Result<Record, Error> {
        let (sources, path) = (self.project.sources, self.cache.model_path(recipe));
        let failed = |error| match error {
            lysa_convert::Error::Write(cause) => Error::io("write", &path, cause),
            other => Error::Faults(vec![unconvertible(source, &other)]),
        };
        // Only what the recipe covers may reach the output.
        let side_file = |link: &str| match AssetPath::new(source).and_then(|s| s.resolve(link)) {
            Ok(file) if inputs.contains(file.as_str()) => {
                Blob::open(sources.disk_path(file.as_str()))
            }
            _ => Err(io::ErrorKind::NotFound.into()),
        };
        let disk_path = sources.disk_path(source);
        let file = Blob::open(&disk_path).doing("read", &disk_path)?;
        let conversion = Conversion::prepare(file, side_file, options).map_err(failed)?;

        let (mut output, textures) = (Replacement::create(&path)?, self.cache.textures());
        let mut hooks = Hooks::default();
        hooks.cache = Some(&textures);
        hooks.compare = self.compare;
        let report = conversion.write(&mut output, hooks).map_err(failed)?;
        output.commit_unsynced()?;

        encoded.extend(report.images.iter().filter(|i| !i.cached).map(|image| image.name.clone()));
        let describe =
            |image| (TextureReport::new(source, &recipe.product, image), Previews::of(image));
        Ok(Record {
            hash: Hash::of_file(&path).doing("read", &path)?,
            bytes: fs::metadata(&path).doing("read", &path)?.len(),
            textures: report.images.iter().map(describe).collect(),
            losses: report.losses.iter().map(describe_loss).collect(),
            texture_keys: textures.into_keys(),
        })
    }

    /// A warning for each kind of thing that the model lost, unless the settings allow it.
    pub fn losses(&self, source: &str, record: &Record) -> Vec<Fault> {
        let losses =
            record.losses.iter().filter(|(kind, _)| !self.project.settings.allows(source, kind));
        losses.map(|(_, text)| Fault::warning(FaultKind::Conversion, source, text)).collect()
    }
}

impl Record {
    fn lacks_comparisons(&self) -> bool {
        self.textures.iter().any(|(_, previews)| previews.is_none())
    }
}

fn recipe(product: &str, options: &Options) -> Recipe {
    Recipe::new(product)
        .setting("the converter", lysa_convert::output_version())
        .setting("format", name_of(options.color_format))
        .setting("quality", name_of(options.quality))
        .setting("max_size", options.max_size.map_or("none".into(), |side| side.to_string()))
        .setting("backend", name_of(options.backend))
        .setting("scene", options.scene.as_ref().map_or("the default".into(), |s| format!("{s:?}")))
}

fn describe_loss(Loss { kind, items, .. }: &Loss) -> (String, String) {
    (kind.name().to_owned(), format!("{} [{kind}]: {}", kind.meaning(), some_of(items, 20)))
}

fn unconvertible(source: &str, error: &lysa_convert::Error) -> Fault {
    let rule = serde_json::json!({ "match": source, "convert": false });
    let fix =
        format!("to ship it as it is, add {rule} to \"models\" in {}", crate::SETTINGS_FILE_NAME);
    Fault::error(FaultKind::Conversion, source, format!("cannot be converted: {error}"))
        .with_fix(fix)
}
