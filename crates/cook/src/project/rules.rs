//! The settings' rules for models and images. Each setting that a rule gives overrides those of the
//! rules before it.

use std::collections::HashMap;

use lysa_convert::{Amount, Backend, Format, LossKind, Options, Quality, Target};
use lysa_pack::Pattern;
use lysa_texture_build::{Encoding, HdrEncoding, Mode, TextureOptions};
use serde::Deserialize;

use super::values::{BoundName, ModelFormat, Parsed, Side};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ModelRule {
    #[serde(rename = "match")]
    pub pattern: Parsed<Pattern>,
    pub convert: Option<bool>,
    format: Option<Parsed<ModelFormat>>,
    quality: Option<Parsed<Quality>>,
    max_size: Option<Parsed<Side>>,
    backend: Option<Parsed<Backend>>,
    scene: Option<String>,
    rdo: Option<Parsed<Amount>>,
    #[serde(default)]
    bounds: HashMap<Parsed<BoundName>, Parsed<Amount>>,
    #[serde(default)]
    pub allow: Vec<Parsed<LossKind>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TextureRule {
    #[serde(rename = "match")]
    pub pattern: Parsed<Pattern>,
    pub convert: Option<bool>,
    mode: Option<Parsed<Mode>>,
    /// The inner `None` is `auto`.
    format: Option<Parsed<Option<Encoding>>>,
    quality: Option<Parsed<Quality>>,
    max_size: Option<Parsed<Side>>,
    mips: Option<bool>,
    rdo: Option<Parsed<Amount>>,
    cube: Option<bool>,
}

impl ModelRule {
    pub fn apply(&self, options: &mut Options) {
        // Each target heeds only the one of these that its GPUs have.
        match self.format {
            Some(Parsed(ModelFormat(Encoding::Bcn(format)))) => options.color_format = format,
            Some(Parsed(ModelFormat(Encoding::Astc(block)))) => options.astc_block = block,
            _ => {}
        }
        set(&mut options.quality, self.quality, |quality| quality);
        set(&mut options.max_size, self.max_size, |Side(pixels)| Some(pixels));
        set(&mut options.backend, self.backend, |backend| backend);
        set(&mut options.rdo, self.rdo, Some);
        for (&Parsed(BoundName(name)), &Parsed(amount)) in &self.bounds {
            options.bounds.set(name, amount).expect("the name was checked when it was read");
        }
        options.scene = self.scene.clone().or(options.scene.take());
    }
}

impl TextureRule {
    pub fn apply(&self, options: &mut TextureOptions) {
        set(&mut options.mode, self.mode, Some);
        set(&mut options.encoding, self.format, |encoding| encoding);
        set(&mut options.quality, self.quality, |quality| quality);
        set(&mut options.max_size, self.max_size, |Side(pixels)| Some(pixels));
        set(&mut options.rdo, self.rdo, Amount::get);
        options.mips = self.mips.unwrap_or(options.mips);
        options.cube = self.cube.unwrap_or(options.cube);
    }

    /// Gives up a format that the GPUs of `target` lack, for the target's own, and says which it was.
    pub fn adapt_to(&mut self, target: Target) -> Option<Encoding> {
        let Parsed(format) = self.format.as_mut()?;
        let foreign = format.take_if(|encoding| match encoding {
            Encoding::Bcn(_) | Encoding::Hdr(HdrEncoding::Bc6h) => target == Target::Mobile,
            Encoding::Astc(_) => target != Target::Mobile,
            _ => false,
        })?;
        // These two say by themselves that the image is no colour.
        if matches!(foreign, Encoding::Bcn(Format::Bc4 | Format::Bc5)) {
            self.mode.get_or_insert(Parsed(Mode::Linear));
        }
        Some(foreign)
    }
}

fn set<T, U>(option: &mut U, given: Option<Parsed<T>>, convert: impl FnOnce(T) -> U) {
    if let Some(Parsed(value)) = given {
        *option = convert(value);
    }
}
