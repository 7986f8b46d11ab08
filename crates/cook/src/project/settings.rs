//! `asset-cook.json`: what to leave out, how to convert each model and image, and how large a pack
//! may be.

use std::collections::{BTreeMap, HashMap};

use bytesize::ByteSize;
use lysa_convert::{Options, Target};
use lysa_diagnostics::{Fault, FaultKind, Severity};
use lysa_pack::Pattern;
use lysa_texture_build::TextureOptions;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::config;
use super::rules::{ModelRule, TextureRule};
use super::values::Parsed;

/// The name of the budget for all packs together.
pub(crate) const ALL_PACKS: &str = "*";

/// Once parsed, these are the settings of one target.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// The name to give in faults.
    #[serde(skip)]
    pub file: String,
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(rename = "$schema")]
    _schema: IgnoredAny,
    ignore: Vec<Parsed<Pattern>>,
    include: Vec<Parsed<Pattern>>,
    keep: Vec<Parsed<Pattern>>,
    models: Vec<ModelRule>,
    textures: Vec<TextureRule>,
    budgets: BTreeMap<String, Parsed<ByteSize>>,
    targets: HashMap<Parsed<Target>, ForTarget>,
}

/// What one target adds to the settings that all share.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ForTarget {
    ignore: Vec<Parsed<Pattern>>,
    include: Vec<Parsed<Pattern>>,
    keep: Vec<Parsed<Pattern>>,
    models: Vec<ModelRule>,
    textures: Vec<TextureRule>,
    budgets: BTreeMap<String, Parsed<ByteSize>>,
}

impl Settings {
    /// Gives the defaults for a file that is absent, or that has an error.
    pub fn parse(file: &str, bytes: Option<&[u8]>, target: Target) -> (Self, Vec<Fault>) {
        let (settings, mut faults) = match bytes.map(config::parse).transpose() {
            Ok(settings) => (settings, Vec::new()),
            Err(problem) => (None, vec![Fault::error(FaultKind::Settings, file, problem)]),
        };
        let mut settings = Self { file: file.to_owned(), ..settings.unwrap_or_default() };
        settings.narrow_to(target, &mut faults);
        (settings, faults)
    }

    fn narrow_to(&mut self, target: Target, faults: &mut Vec<Fault>) {
        for rule in &mut self.textures {
            let Some(format) = rule.adapt_to(target) else { continue };
            let message = format!(
                "the format {} for {:?} is passed over, as {target} targets lack it; to insist, \
                 give it under \"targets\"",
                format.name(),
                rule.pattern.0.as_str(),
            );
            let fault = Fault::warning(FaultKind::Settings, &self.file, message);
            faults.push(fault.with_severity(Severity::Note));
        }
        let ForTarget { ignore, include, keep, models, textures, budgets } =
            self.targets.remove(&Parsed(target)).unwrap_or_default();
        self.ignore.extend(ignore);
        self.include.extend(include);
        self.keep.extend(keep);
        self.models.extend(models);
        self.textures.extend(textures);
        self.budgets.extend(budgets);
    }

    pub fn ignore(&self) -> impl Iterator<Item = &Pattern> {
        self.ignore.iter().map(|Parsed(pattern)| pattern)
    }

    pub fn include(&self) -> impl Iterator<Item = &Pattern> {
        self.include.iter().map(|Parsed(pattern)| pattern)
    }

    /// The patterns that choose among the assets, once it is known which files those are.
    pub fn choosers(&self) -> impl Iterator<Item = &Pattern> {
        let rules = self.models.iter().map(|rule| &rule.pattern);
        self.keep.iter().chain(rules).map(|Parsed(pattern)| pattern).chain(self.texture_patterns())
    }

    pub fn keeps(&self, path: &str) -> bool {
        self.keep.iter().any(|Parsed(pattern)| pattern.matches(path))
    }

    pub fn converts(&self, model: &str) -> bool {
        self.model_rules(model).filter_map(|rule| rule.convert).last().unwrap_or(true)
    }

    pub fn apply_to_model(&self, model: &str, options: &mut Options) {
        self.model_rules(model).for_each(|rule| rule.apply(options));
    }

    pub fn allows(&self, model: &str, loss: &str) -> bool {
        self.model_rules(model).flat_map(|rule| &rule.allow).any(|Parsed(kind)| kind.name() == loss)
    }

    pub fn texture_patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.textures.iter().map(|rule| &rule.pattern.0)
    }

    /// `None` if no rule matches the image.
    pub fn cooks(&self, image: &str) -> Option<bool> {
        let rules = self.texture_rules(image);
        rules.fold(None, |cooks, rule| rule.convert.or(cooks).or(Some(true)))
    }

    pub fn apply_to_image(&self, image: &str, options: &mut TextureOptions) {
        self.texture_rules(image).for_each(|rule| rule.apply(options));
    }

    pub fn budget(&self, pack: &str) -> Option<u64> {
        self.budgets.get(pack).map(|Parsed(ByteSize(bytes))| *bytes)
    }

    pub fn budget_names(&self) -> impl Iterator<Item = &str> {
        self.budgets.keys().map(String::as_str)
    }

    fn model_rules(&self, model: &str) -> impl Iterator<Item = &ModelRule> {
        self.models.iter().filter(move |rule| rule.pattern.0.matches(model))
    }

    fn texture_rules(&self, image: &str) -> impl Iterator<Item = &TextureRule> {
        self.textures.iter().filter(move |rule| rule.pattern.0.matches(image))
    }
}
