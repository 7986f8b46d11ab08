//! The step that converts a glTF model to `.assets`.

use std::io;

use lysa_convert::{Blob, Conversion, Options};
use lysa_diagnostics::{Error, Fault, FaultKind, some_of};
use lysa_vfs::AssetPath;

use super::definition::{Facts, Job, Loss, Maker, Step};
use crate::cache::Shelf;
use crate::project::{Project, SETTINGS_FILE_NAME};
use crate::report::{ModelReport, Previews, TextureReport};
use crate::request::Scope;

/// How many things of one kind a warning names.
const NAMED_ITEMS: usize = 20;

/// `None` unless `source` is a model to convert.
pub(crate) fn step<'a>(
    project: &'a Project<'a>,
    scope: &Scope,
    source: &'a str,
) -> Option<Step<'a>> {
    let path = AssetPath::new(source).ok()?;
    let is_model = (path.has_extension("gltf") || path.has_extension("glb"))
        && AssetPath::deleted_name(path.file_name()).is_none();
    if !is_model || !project.converts(source, scope) {
        return None;
    }
    let mut options = Options::default();
    options.target = scope.target;
    project.settings.apply_to_model(source, &mut options);
    // A side file that the model does not use may be missing.
    let side_files = project.graph.targets_of(source).filter(|it| project.sources.contains(it));
    Some(Step {
        source,
        inputs: side_files.chain([source]).collect(),
        product: format!("{}.assets", source.rsplit_once('.')?.0),
        maker: Some(Box::new(options)),
    })
}

impl Maker for Options {
    fn version(&self) -> String {
        lysa_convert::output_version()
    }

    fn shelf(&self) -> Shelf {
        Shelf::Models
    }

    fn check(&self, source: &str, file: Blob) -> Option<Fault> {
        let mut reading = lysa_gltf_import::Options::default();
        reading.scene.clone_from(&self.scene);
        reading.prefer_extension_images = true;
        lysa_gltf_import::check(file, &reading).err().map(|error| unconvertible(source, &error))
    }

    fn make(&self, job: Job<'_>) -> Result<Facts, Error> {
        let Step { source, product, .. } = job.step;
        let failed = |error| match error {
            lysa_convert::Error::Write(cause) => Error::io("write", job.output_path, cause),
            other => Error::Faults(vec![unconvertible(source, &other)]),
        };
        let side_file = |link: &str| {
            let path = AssetPath::new(source).and_then(|source| source.resolve(link));
            (job.open)(path.map_err(io::Error::other)?.as_str())
        };
        let conversion = Conversion::prepare(job.file, side_file, self).map_err(failed)?;
        let report = conversion.write(job.output, job.hooks).map_err(failed)?;

        let textures = report.images.iter().map(|image| {
            let previews = image.comparison.as_ref().and_then(Previews::of);
            (TextureReport::of_model(source, product, image), previews)
        });
        let textures: Vec<_> = textures.collect();
        let encoded = report.images.iter().filter(|image| !image.cached);
        Ok(Facts {
            model: Some(ModelReport::new(product, &report, textures.iter().map(|(it, _)| it))),
            textures,
            warnings: Vec::new(),
            losses: report.losses.iter().map(describe).collect(),
            notes: report.notes.iter().map(ToString::to_string).collect(),
            encoded: encoded.map(|image| image.name.clone()).collect(),
        })
    }
}

fn describe(loss: &lysa_convert::Loss) -> Loss {
    let (kind, items) = (loss.kind.name(), some_of(&loss.items, NAMED_ITEMS));
    let message = format!("{} [{kind}]: {items}", loss.meaning());
    Loss { kind: kind.to_owned(), is_kept: loss.kept, message }
}

fn unconvertible(source: &str, error: &dyn std::error::Error) -> Fault {
    let rule = serde_json::json!({ "match": source, "convert": false });
    let fix = format!("to ship it as it is, add {rule} to \"models\" in {SETTINGS_FILE_NAME}");
    Fault::error(FaultKind::Conversion, source, format!("cannot be converted: {error}"))
        .with_fix(fix)
}
