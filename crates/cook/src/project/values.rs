//! The values of the cook settings, and the message for each that is wrong.

use std::fmt::Debug;

use bytesize::ByteSize;
use lysa_convert::{Amount, AstcBlock, Backend, Bounds, Format, LossKind, Quality, Target};
use lysa_pack::Pattern;
use lysa_texture_build::{Encoding, Mode};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// The format that is left to the target.
const AUTO: &str = "auto";

/// A value written as it would be on a command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Parsed<T>(pub T);

/// A side of a texture, which is at least one block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side(pub u32);

/// A format that a model's colour images can have.
#[derive(Clone, Copy, Debug)]
pub(super) struct ModelFormat(pub Encoding);

/// The name of one of a model's error bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct BoundName(pub &'static str);

impl<'de, T: Setting> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match Value::deserialize(deserializer)? {
            Value::String(text) => text,
            Value::Number(number) => number.to_string(),
            other => return Err(D::Error::custom(format!("{other} should be text or a number"))),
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

impl Setting for Amount {
    fn from_text(text: &str) -> Result<Self, String> {
        text.parse().map_err(|_| format!("{text} is not a number, 0 or more"))
    }
}

impl Setting for BoundName {
    fn from_text(text: &str) -> Result<Self, String> {
        one_of(text, &Bounds::NAMES[..], str::to_owned).map(Self)
    }
}

impl Setting for Target {
    fn from_text(text: &str) -> Result<Self, String> {
        one_of(text, Self::ALL, |target| target.name().to_owned())
    }
}

impl Setting for Mode {
    fn from_text(text: &str) -> Result<Self, String> {
        Self::from_name(text).ok_or_else(|| none_of(text, Self::NAMES))
    }
}

impl Setting for Option<Encoding> {
    fn from_text(text: &str) -> Result<Self, String> {
        match Encoding::from_name(text) {
            None if !text.eq_ignore_ascii_case(AUTO) => {
                Err(none_of(text, [AUTO].iter().chain(Encoding::NAMES)))
            }
            found => Ok(found),
        }
    }
}

impl Setting for ModelFormat {
    fn from_text(text: &str) -> Result<Self, String> {
        let bcn = [Format::Bc1, Format::Bc2, Format::Bc3, Format::Bc7].map(Encoding::Bcn);
        let astc = [AstcBlock::B4x4, AstcBlock::B5x5, AstcBlock::B6x6, AstcBlock::B8x8];
        let choices = [bcn, astc.map(Encoding::Astc)].concat();
        one_of(text, &choices, |encoding| encoding.name().to_owned()).map(Self)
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
    found.map(|at| choices[at]).ok_or_else(|| none_of(text, names))
}

fn none_of(text: &str, names: impl IntoIterator<Item = impl ToString>) -> String {
    let names: Vec<String> = names.into_iter().map(|name| name.to_string()).collect();
    format!("{text:?} is none of {}", names.join(", "))
}

/// How the settings file spells a quality or a back end.
fn name_of(choice: impl Debug) -> String {
    format!("{choice:?}").to_lowercase()
}
