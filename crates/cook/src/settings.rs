//! `asset-cook.json`: what to leave out, how to convert each model, and how large a pack may be.

use std::collections::BTreeMap;
use std::fmt::Debug;

use lysa_convert::{Backend, Format, LossKind, Options, Quality};
use lysa_pack::ByteSize;
use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::check::advice_for_unmatched;
use crate::fault::{Fault, FaultKind};
use crate::{Pattern, config};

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

/// A side of a texture, which is at least one block.
#[derive(Clone, Copy, Debug)]
struct Side(u32);

impl Settings {
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Fault> {
        let settings =
            config::parse(bytes).map_err(|e| Fault::error(FaultKind::Settings, file, e))?;
        Ok(Self { file: file.to_owned(), ..settings })
    }

    /// The `ignore` pattern that matches `path`.
    pub fn ignored_by(&self, path: &str) -> Option<&Pattern> {
        self.ignore.iter().map(|Parsed(pattern)| pattern).find(|pattern| pattern.matches(path))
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

    /// Finds the settings that apply to nothing, which are most likely misspelled.
    pub fn check(&self, paths: &[&str], packs: &[&str], faults: &mut Vec<Fault>) {
        let patterns = self.keep.iter().chain(self.models.iter().map(|rule| &rule.pattern));
        for Parsed(pattern) in patterns {
            if !paths.iter().any(|path| pattern.matches(path)) {
                let message = format!("{:?} matches no file", pattern.as_str());
                let fault = Fault::warning(FaultKind::UnmatchedPattern, &self.file, message);
                faults.push(fault.with_fix(advice_for_unmatched(pattern, paths)));
            }
        }
        for name in self.budgets.keys().filter(|&n| n != ALL_PACKS && !packs.contains(&&**n)) {
            let message = format!("there is a budget for {name:?}, but no such pack");
            let fix = format!("name one of {}, or \"{ALL_PACKS}\" for all", packs.join(", "));
            faults.push(Fault::error(FaultKind::Settings, &self.file, message).with_fix(fix));
        }
    }

    fn rules_for(&self, model: &str) -> impl Iterator<Item = &Rule> {
        self.models.iter().filter(move |rule| rule.pattern.0.matches(model))
    }
}

/// A value written as it would be on a command line.
#[derive(Clone, Copy, Debug)]
struct Parsed<T>(T);

impl<'de, T: Setting> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match Value::deserialize(deserializer)? {
            Value::String(text) => text,
            Value::Number(number) => number.to_string(),
            other => return Err(D::Error::custom(format!("{other} should be text"))),
        };
        T::from_text(&text).map(Self).map_err(D::Error::custom)
    }
}

trait Setting: Sized {
    fn from_text(text: &str) -> Result<Self, String>;
}

impl Setting for Pattern {
    fn from_text(text: &str) -> Result<Self, String> {
        text.parse::<Self>().map_err(|error| error.to_string())
    }
}

impl Setting for ByteSize {
    fn from_text(text: &str) -> Result<Self, String> {
        text.parse::<Self>().map_err(|error| error.to_string())
    }
}

impl Setting for Side {
    fn from_text(text: &str) -> Result<Self, String> {
        let pixels = text.parse().ok().filter(|&pixels| pixels >= 4);
        pixels.map(Self).ok_or_else(|| format!("{text} is not a whole number of pixels, 4 or more"))
    }
}

impl Setting for Format {
    fn from_text(text: &str) -> Result<Self, String> {
        one_of(text, &[Self::Bc1, Self::Bc2, Self::Bc3, Self::Bc7], name_of)
    }
}

impl Setting for Quality {
    fn from_text(text: &str) -> Result<Self, String> {
        one_of(text, &[Self::Fastest, Self::Fast, Self::Balanced, Self::High, Self::Best], name_of)
    }
}

impl Setting for Backend {
    fn from_text(text: &str) -> Result<Self, String> {
        one_of(text, &[Self::Vulkan, Self::D3d12], name_of)
    }
}

impl Setting for LossKind {
    fn from_text(text: &str) -> Result<Self, String> {
        one_of(text, Self::ALL, |kind| kind.name().to_owned())
    }
}

fn one_of<T: Copy>(text: &str, choices: &[T], name: fn(T) -> String) -> Result<T, String> {
    let names: Vec<String> = choices.iter().copied().map(name).collect();
    let found = names.iter().position(|name| name.eq_ignore_ascii_case(text));
    found.map(|at| choices[at]).ok_or_else(|| format!("{text:?} is none of {}", names.join(", ")))
}

/// How the settings file spells a format, a quality or a back end.
pub(crate) fn name_of(choice: impl Debug) -> String {
    format!("{choice:?}").to_lowercase()
}
