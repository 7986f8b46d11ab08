//! The step that turns an image into KTX2, under its own path.

use lysa_convert::{Blob, Target};
use lysa_diagnostics::{Error, Fault, FaultKind};
use lysa_texture_build::{
    Hooks, MILD_RDO, OUTPUT_DIGEST, Platform, TextureError, TextureOptions, TexturePlan,
};

use super::definition::{Facts, Job, Maker, Step};
use crate::cache::{Recipe, Shelf};
use crate::project::SETTINGS_FILE_NAME;
use crate::report::{Previews, TextureReport};

#[derive(Debug)]
struct Texture {
    options: TextureOptions,
    /// A file that counts in the image's pixels, if the options could move them.
    measured_by: Option<String>,
}

/// What a rule that has only `match` gives.
pub(crate) fn default_options(target: Target) -> TextureOptions {
    let mut options = TextureOptions::default();
    options.platform = if target == Target::Mobile { Platform::Mobile } else { Platform::Desktop };
    // Only a compressed pack gains from it.
    options.rdo = if target == Target::Lysa { 0.0 } else { MILD_RDO };
    options.framed = target != Target::Lysa;
    options.stand_in = true;
    options
}

pub(crate) fn step<'a>(
    source: &'a str,
    options: TextureOptions,
    measured_by: Option<&str>,
) -> Step<'a> {
    let may_move_pixels = options.max_size.is_some() || options.cube;
    let measured_by = measured_by.filter(|_| may_move_pixels).map(str::to_owned);
    Step { maker: Some(Box::new(Texture { options, measured_by })), ..Step::copy(source) }
}

impl Maker for Texture {
    fn version(&self) -> String {
        OUTPUT_DIGEST.to_owned()
    }

    fn describe(&self, recipe: Recipe) -> Recipe {
        let Self { options, measured_by } = self;
        recipe.options(options).setting("what counts in its pixels", format!("{measured_by:?}"))
    }

    fn shelf(&self) -> Shelf {
        Shelf::Images
    }

    fn check(&self, source: &str, file: Blob) -> Option<Fault> {
        match file.read() {
            Ok(file) => self.plan(source, &[&file]).err().map(|fault| *fault),
            Err(error) => Some(uncookable(source, &error)),
        }
    }

    fn make(&self, mut job: Job<'_>) -> Result<Facts, Error> {
        let source = job.step.source;
        let file = job.file.read().map_err(|it| Error::Faults(vec![uncookable(source, &it)]))?;
        let files = [&*file];
        let plan = self.plan(source, &files).map_err(|fault| Error::Faults(vec![*fault]))?;
        let lysa_convert::Hooks { cancel, cache, compare, .. } = job.hooks;
        // The cache would not remember that alpha was lost.
        let cache = cache.filter(|_| plan.format.has_channel('a'));
        let hooks = Hooks { cancel, cache, compare, ..Hooks::default() };
        let stats = plan.write(hooks, &mut job.output).map_err(|error| match error {
            TextureError::Write(cause) => Error::io("write", job.output_path, cause),
            other => Error::Faults(vec![uncookable(source, &other)]),
        })?;

        let mut warnings = plan.warnings.clone();
        if stats.lost_alpha {
            warnings.push(format!("loses its alpha, which {} cannot store", plan.format));
        }
        if stats.clipped {
            warnings.push("has values above 65,504, which are clipped to that".to_owned());
        }
        let report = TextureReport::of_image(source, file.len() as u64, &plan, &stats);
        Ok(Facts {
            textures: vec![(report, stats.comparison.as_ref().and_then(Previews::of))],
            warnings,
            encoded: if stats.cached { Vec::new() } else { vec![source.to_owned()] },
            ..Facts::default()
        })
    }
}

impl Texture {
    fn plan<'a>(&self, source: &str, files: &[&'a [u8]]) -> Result<TexturePlan<'a>, Box<Fault>> {
        let plan = TexturePlan::new(files, &self.options).map_err(|it| uncookable(source, &it))?;
        let (size, (width, height)) = ((plan.shape.width, plan.shape.height), plan.source_size);
        let Some(owner) = self.measured_by.as_ref().filter(|_| size != plan.source_size) else {
            return Ok(plan);
        };
        let (setting, cure) = match self.options.cube {
            true => ("cube", serde_json::json!({ "match": source, "cube": false })),
            false => {
                ("max_size", serde_json::json!({ "match": source, "max_size": width.max(height) }))
            }
        };
        let message = format!(
            "\"{setting}\" would turn its {width}x{height} pixels into {}x{}, but {owner} counts in them",
            size.0, size.1
        );
        let fault = Fault::error(FaultKind::Conversion, source, message);
        Err(fault.with_fix(add_rule("to keep its size", &cure)).into())
    }
}

fn uncookable(source: &str, error: &dyn std::error::Error) -> Fault {
    let rule = serde_json::json!({ "match": source, "convert": false });
    Fault::error(FaultKind::Conversion, source, format!("cannot be made a texture: {error}"))
        .with_fix(add_rule("to ship it as it is", &rule))
}

fn add_rule(purpose: &str, rule: &serde_json::Value) -> String {
    format!("{purpose}, add {rule} to the end of \"textures\" in {SETTINGS_FILE_NAME}")
}
