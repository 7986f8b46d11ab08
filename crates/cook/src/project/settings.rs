//! `asset-cook.json`: what to leave out, how to convert each model, and how large a pack may be.

use std::collections::BTreeMap;

use bytesize::ByteSize;
use lysa_convert::{Backend, Format, LossKind, Options, Quality};
use lysa_diagnostics::{Fault, FaultKind};
use lysa_pack::Pattern;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::config;
use super::values::{Parsed, Side};

/// The name of the budget for all packs together.
pub(crate) const ALL_PACKS: &str = "*";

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
    models: Vec<Rule>,
    budgets: BTreeMap<String, Parsed<ByteSize>>,
}

/// Each setting that a rule gives overrides those of the rules before it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    #[serde(rename = "match")]
    pattern: Parsed<Pattern>,
    convert: Option<bool>,
    format: Option<Parsed<Format>>,
    quality: Option<Parsed<Quality>>,
    max_size: Option<Parsed<Side>>,
    backend: Option<Parsed<Backend>>,
    scene: Option<String>,
    #[serde(default)]
    allow: Vec<Parsed<LossKind>>,
}

impl Settings {
    /// Gives the defaults for a file that is absent, or that has the fault which comes with them.
    pub fn parse(file: &str, bytes: Option<&[u8]>) -> (Self, Option<Fault>) {
        let (settings, fault) = match bytes.map(config::parse).transpose() {
            Ok(settings) => (settings, None),
            Err(problem) => (None, Some(Fault::error(FaultKind::Settings, file, problem))),
        };
        (Self { file: file.to_owned(), ..settings.unwrap_or_default() }, fault)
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
        self.keep.iter().chain(rules).map(|Parsed(pattern)| pattern)
    }

    pub fn keeps(&self, path: &str) -> bool {
        self.keep.iter().any(|Parsed(pattern)| pattern.matches(path))
    }

    pub fn converts(&self, model: &str) -> bool {
        self.rules_for(model).filter_map(|rule| rule.convert).last().unwrap_or(true)
    }

    pub fn options_for(&self, model: &str) -> Options {
        let mut options = Options::default();
        for rule in self.rules_for(model) {
            options.color_format = rule.format.map_or(options.color_format, |Parsed(value)| value);
            options.quality = rule.quality.map_or(options.quality, |Parsed(value)| value);
            options.backend = rule.backend.map_or(options.backend, |Parsed(value)| value);
            options.max_size =
                rule.max_size.map(|Parsed(Side(pixels))| pixels).or(options.max_size);
            options.scene = rule.scene.clone().or(options.scene);
        }
        options
    }

    pub fn allows(&self, model: &str, loss: &str) -> bool {
        self.rules_for(model).flat_map(|rule| &rule.allow).any(|Parsed(kind)| kind.name() == loss)
    }

    pub fn budget(&self, pack: &str) -> Option<u64> {
        self.budgets.get(pack).map(|Parsed(ByteSize(bytes))| *bytes)
    }

    pub fn budget_names(&self) -> impl Iterator<Item = &str> {
        self.budgets.keys().map(String::as_str)
    }

    fn rules_for(&self, model: &str) -> impl Iterator<Item = &Rule> {
        self.models.iter().filter(move |rule| rule.pattern.0.matches(model))
    }
}
