//! The values of the cook settings, and the message for each that is wrong.

use std::fmt::Debug;

use bytesize::ByteSize;
use lysa_convert::{Backend, Format, LossKind, Quality};
use lysa_pack::Pattern;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// A value written as it would be on a command line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Parsed<T>(pub T);

/// A side of a texture, which is at least one block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side(pub u32);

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
        text.parse().map_err(|_| format!("{text:?} is not a size such as 4096, 500 kB or 1.5 MiB"))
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
fn name_of(choice: impl Debug) -> String {
    format!("{choice:?}").to_lowercase()
}
