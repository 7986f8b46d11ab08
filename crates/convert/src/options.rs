//! What a caller can choose.

use std::fmt;
use std::str::FromStr;
use std::sync::atomic::AtomicBool;

use lysa_texture_build::{AstcBlock, Format, MILD_RDO, Quality, Settings, TextureCache};

use crate::bounds::{Amount, Bounds};
use crate::error::Error;

/// Everything but the input that decides the output's bytes.
///
/// Its `Debug` text and its `Hash` are derived, so a cache key made of either covers every option.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    /// Who will load the file.
    pub target: Target,
    /// For colour images: BC1, BC2, BC3 or, by default, BC7. Other maps are BC7, and small palettes
    /// RGBA8. [`Target::Mobile`] has ASTC in place of all BC formats.
    pub color_format: Format,
    /// For the colour and data images of [`Target::Mobile`], by default 6x6. Normal maps, images
    /// whose alpha matters and those that are not filtered are 4x4.
    pub astc_block: AstcBlock,
    /// How hard the encoder tries.
    pub quality: Quality,
    /// How much error BC images may take on to compress better in a pack: the lambda of
    /// rate-distortion optimisation, or 0 for none. `None` is mild for [`Target::Desktop`], else 0.
    pub rdo: Option<Amount>,
    /// How far vertices and keys may be rounded. [`Target::Lysa`] rounds nothing.
    pub bounds: Bounds,
    /// Images with a longer side are scaled down to it. It must be at least 4.
    pub max_size: Option<u32>,
    /// The back end that Lysa will run on.
    pub backend: Backend,
    /// The scene to convert, by name or index, instead of the default one.
    pub scene: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            target: Target::default(),
            color_format: Format::Bc7,
            astc_block: AstcBlock::B6x6,
            quality: Quality::default(),
            rdo: None,
            bounds: Bounds::default(),
            max_size: None,
            backend: Backend::default(),
            scene: None,
        }
    }
}

impl Options {
    pub(crate) fn check(&self) -> Result<(), Error> {
        use Format::{Bc1, Bc2, Bc3, Bc7};

        let format = self.color_format;
        if !matches!(format, Bc1 | Bc2 | Bc3 | Bc7) {
            let cause = format!("the colour format must be BC1, BC2, BC3 or BC7, not {format:?}");
            return Err(Error::Options(cause));
        }
        if let Some(side @ ..4) = self.max_size {
            return Err(Error::Options(format!("the maximum size must be at least 4, not {side}")));
        }
        Ok(())
    }

    pub(crate) fn texture_settings(&self) -> Settings {
        let mut settings = Settings::for_models(self.color_format, self.quality, self.max_size);
        match self.target {
            Target::Lysa => settings.rdo = self.rdo.map_or(0.0, Amount::get),
            Target::Desktop => {
                (settings.rdo, settings.framed) = (self.rdo.map_or(MILD_RDO, Amount::get), true);
            }
            Target::Mobile => {
                settings = Settings::for_mobile_models(self.quality, self.max_size);
                (settings.color, settings.data) = (self.astc_block.into(), self.astc_block.into());
            }
        }
        settings
    }
}

/// Who will load a file. It displays as its [name](Self::name).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// Version 1: what Lysa can show and, where that is not all, the whole model behind it.
    #[default]
    Lysa,
    /// Version 2, for other engines: the whole model alone, with BC images, made to compress well.
    /// Lysa refuses it.
    Desktop,
    /// The same with ASTC images, for phones.
    Mobile,
}

impl Target {
    /// Every target.
    pub const ALL: &[Self] = &[Self::Lysa, Self::Desktop, Self::Mobile];

    /// Its name on command lines and in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Lysa => "lysa",
            Self::Desktop => "desktop",
            Self::Mobile => "mobile",
        }
    }

    /// What it gives, as a phrase.
    pub const fn meaning(self) -> &'static str {
        match self {
            Self::Lysa => "version 1: what Lysa can show, with the whole model behind it",
            Self::Desktop => {
                "version 2, for other engines: the whole model alone, made to compress well"
            }
            Self::Mobile => "the same for phones, with ASTC images",
        }
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|target| target.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|target| target.name()).collect();
            Error::Options(format!("the target must be one of {}, not {name:?}", names.join(", ")))
        })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Lysa's graphics back ends, which want BC1 rows padded differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Lysa's default.
    #[default]
    Vulkan,
    /// Direct3D 12.
    D3d12,
}

/// Ways to watch and shorten the encoding of textures. None changes the output.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Hooks<'a> {
    /// Told the work done so far and its total, from any thread.
    pub progress: Option<&'a (dyn Fn(u64, u64) + Sync)>,
    /// Once it is set, encoding stops with [`Error::Cancelled`].
    pub cancel: Option<&'a AtomicBool>,
    /// Keeps finished textures between conversions.
    pub cache: Option<&'a dyn TextureCache>,
    /// Whether to decode each texture again, for [`ImageReport::comparison`](crate::ImageReport).
    pub compare: bool,
}

impl fmt::Debug for Hooks<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hooks").field("compare", &self.compare).finish_non_exhaustive()
    }
}
