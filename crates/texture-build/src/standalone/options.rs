//! What a standalone texture is to be.

use astc_encode::Block as AstcBlock;
use bcn_encode::{Format, Quality};
use lysa_texture_format::{ColorSpace, TextureFormat};

use super::container::Container;
use super::error::TextureError;
use crate::encoding::{Encoding, HdrEncoding};
use crate::recipe::{Alpha, Recipe};
use crate::settings::{Mips, Settings};

/// The GPUs that a texture is for, which decides its encoding if none is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Platform {
    /// BC7, and BC6H for HDR.
    #[default]
    Desktop,
    /// ASTC 4x4, and RGB9E5 for HDR.
    Mobile,
}

/// What an image holds, which decides its colour space and how its mips are averaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Colour, averaged in linear light. It is stored as sRGB unless it is HDR.
    Color,
    /// Data such as roughness, with each channel averaged as it is.
    Linear,
    /// A normal map, renormalised in each mip.
    Normal,
    /// sRGB colour with on/off alpha that keeps its coverage in each mip.
    Cutout,
}

impl Mode {
    /// The names that command lines and settings files use.
    pub const NAMES: &[&str] = &["color", "linear", "normal", "cutout"];

    /// The mode with one of [`Mode::NAMES`], in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        let place = Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name))?;
        Some([Self::Color, Self::Linear, Self::Normal, Self::Cutout][place])
    }
}

/// With the image files, these decide a texture's bytes. Their `Debug` text has every field, so it
/// suits a cache key together with [`OUTPUT_DIGEST`](crate::OUTPUT_DIGEST).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextureOptions {
    /// Chooses the encoding if none is given. An HDR image with transparency gets half floats.
    pub platform: Platform,
    /// How the pixels are stored.
    pub encoding: Option<Encoding>,
    /// Without one it is colour, or linear for BC4 and BC5.
    pub mode: Option<Mode>,
    /// In [`Mode::Cutout`], the least alpha that is visible, from 0 to 1.
    pub cutoff: f32,
    /// In [`Mode::Color`], alpha does not weight the colour in mips.
    pub alpha_is_data: bool,
    /// How hard the encoder tries.
    pub quality: Quality,
    /// How much the error in each channel counts, in BC1 to BC5 and BC7.
    pub weights: Option<[f32; 4]>,
    /// As [`Settings::rdo`].
    pub rdo: f32,
    /// As [`Settings::framed`].
    pub framed: bool,
    /// An image with a longer side is scaled down to it, in whole blocks.
    pub max_size: Option<u32>,
    /// Resample sides up to whole blocks. Otherwise every pixel keeps its place.
    pub whole_blocks: bool,
    /// Make the chain down to 1x1, and not only the top level.
    pub mips: bool,
    /// Make a cube map. A file of 2:1 is a panorama, one of 6:1, 1:6 or 4:3 has all the faces, and
    /// square ones are the faces +X, -X, +Y, -Y, +Z and -Z.
    pub cube: bool,
    /// Make an array of the images, or of the cube maps, even if there is only one.
    pub array: bool,
    /// The texture will be loaded in place of its source, so a KTX2 file records the source's size.
    pub stand_in: bool,
    /// The kind of file.
    pub container: Container,
}

impl Default for TextureOptions {
    fn default() -> Self {
        Self {
            platform: Platform::default(),
            encoding: None,
            mode: None,
            cutoff: 0.5,
            alpha_is_data: false,
            quality: Quality::default(),
            weights: None,
            rdo: 0.0,
            framed: false,
            max_size: None,
            whole_blocks: false,
            mips: true,
            cube: false,
            array: false,
            stand_in: false,
            container: Container::default(),
        }
    }
}

impl TextureOptions {
    /// Fails if no image could be made with these options.
    pub fn check(&self) -> Result<(), TextureError> {
        let (encoding, mode) = (self.ldr_encoding(), self.settled_mode());
        let name = encoding.name();
        Err(TextureError::Unsuitable(match encoding {
            _ if !(self.rdo.is_finite() && self.rdo >= 0.0) => "rdo must be 0 or more".into(),
            _ if !(0.0..=1.0).contains(&self.cutoff) => "the cutoff must be from 0 to 1".into(),
            _ if self.max_size == Some(0) => "the greatest size must be at least 1".into(),
            _ if self.is_data_format() && self.is_srgb() => {
                format!("{name} holds no sRGB colour; use the mode linear or normal")
            }
            Encoding::Astc(_) if self.container == Container::Dds => {
                format!("DDS has no code for {name}; write a KTX2 file")
            }
            Encoding::Hdr(_) if matches!(mode, Mode::Normal | Mode::Cutout) => {
                "an HDR texture takes only the modes color and linear".into()
            }
            Encoding::Rgba8 | Encoding::Astc(_) | Encoding::Hdr(_) if self.weights.is_some() => {
                format!("{name} takes no channel weights; bc1 to bc5 and bc7 do")
            }
            _ => return Ok(()),
        }))
    }

    /// What an image that is not HDR gets.
    pub(super) fn ldr_encoding(&self) -> Encoding {
        self.encoding.unwrap_or(match self.platform {
            Platform::Desktop => Format::Bc7.into(),
            Platform::Mobile => AstcBlock::B4x4.into(),
        })
    }

    /// What an opaque HDR image gets if no encoding is given.
    pub(super) fn hdr_default(&self) -> HdrEncoding {
        match self.platform {
            Platform::Desktop => HdrEncoding::Bc6h,
            Platform::Mobile => HdrEncoding::Rgb9e5,
        }
    }

    fn is_data_format(&self) -> bool {
        matches!(self.encoding, Some(Encoding::Bcn(Format::Bc4 | Format::Bc5)))
    }

    fn settled_mode(&self) -> Mode {
        self.mode.unwrap_or(if self.is_data_format() { Mode::Linear } else { Mode::Color })
    }

    /// Whether the bytes of a source that is not HDR are sRGB.
    pub(super) fn is_srgb(&self) -> bool {
        matches!(self.settled_mode(), Mode::Color | Mode::Cutout)
    }

    pub(super) fn format(&self) -> TextureFormat {
        let space = if self.is_srgb() { ColorSpace::Srgb } else { ColorSpace::Linear };
        self.ldr_encoding().format(space, self.settled_mode() == Mode::Cutout)
    }

    pub(super) fn recipe(&self, source: usize) -> Recipe {
        let color = |alpha| Recipe::color(source, [1.0; 4], alpha);
        let drops_alpha = self.encoding == Some(Format::Bc1.into());
        match self.settled_mode() {
            Mode::Color if self.alpha_is_data || drops_alpha => color(Alpha::Data),
            Mode::Color => color(Alpha::Blend),
            Mode::Cutout => color(Alpha::Mask { cutoff: self.cutoff }),
            Mode::Linear => Recipe::data(source, Alpha::Data),
            Mode::Normal => Recipe::normal(source).alpha(Alpha::Data),
        }
    }

    pub(super) fn settings(&self) -> Settings {
        let &Self { weights, rdo, framed, max_size, whole_blocks, .. } = self;
        let mips = if self.mips { Mips::Full } else { Mips::None };
        let plain = Settings::new(self.ldr_encoding(), self.quality);
        Settings { weights, rdo, framed, max_size, whole_blocks, mips, ..plain }
    }
}
