//! The ways in which pixels can be stored, and their names.

use astc_encode::Block as AstcBlock;
use bcn_encode::Format;
use lysa_texture_format::{ColorSpace, TextureFormat};

/// How pixels are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// As they are.
    Rgba8,
    /// In the blocks of desktop GPUs.
    Bcn(Format),
    /// In the blocks of mobile GPUs.
    Astc(AstcBlock),
    /// With values above 1. A [`TexturePlan`](crate::TexturePlan) makes these, and a
    /// [`Plan`](crate::Plan) does not.
    Hdr(HdrEncoding),
}

/// How linear light is stored, up to 65,504.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HdrEncoding {
    /// RGB in blocks, at 8 bits a pixel.
    Bc6h,
    /// RGBA as half floats, which may be negative, at 64 bits a pixel.
    Half,
    /// RGB with one exponent, at 32 bits a pixel.
    Rgb9e5,
}

const NAMED: [(&str, Encoding); 14] = [
    ("bc1", Encoding::Bcn(Format::Bc1)),
    ("bc2", Encoding::Bcn(Format::Bc2)),
    ("bc3", Encoding::Bcn(Format::Bc3)),
    ("bc4", Encoding::Bcn(Format::Bc4)),
    ("bc5", Encoding::Bcn(Format::Bc5)),
    ("bc6h", Encoding::Hdr(HdrEncoding::Bc6h)),
    ("bc7", Encoding::Bcn(Format::Bc7)),
    ("astc4x4", Encoding::Astc(AstcBlock::B4x4)),
    ("astc5x5", Encoding::Astc(AstcBlock::B5x5)),
    ("astc6x6", Encoding::Astc(AstcBlock::B6x6)),
    ("astc8x8", Encoding::Astc(AstcBlock::B8x8)),
    ("rgba8", Encoding::Rgba8),
    ("rgba16f", Encoding::Hdr(HdrEncoding::Half)),
    ("rgb9e5", Encoding::Hdr(HdrEncoding::Rgb9e5)),
];

impl Encoding {
    /// The names that command lines and settings files use.
    pub const NAMES: &[&str] = &{
        let (mut names, mut index) = ([""; NAMED.len()], 0);
        while index < names.len() {
            names[index] = NAMED[index].0;
            index += 1;
        }
        names
    };

    /// The encoding with one of [`Encoding::NAMES`], in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|named| named.1)
    }

    /// One of [`Encoding::NAMES`].
    pub fn name(self) -> &'static str {
        NAMED.iter().find(|named| named.1 == self).map_or("unnamed", |named| named.0)
    }

    /// Whether its blocks can be chosen to compress better.
    pub fn has_rdo(self) -> bool {
        matches!(self, Self::Bcn(_))
    }

    /// The GPU format, in `color_space` if it has that form. BC1 has alpha only for a mask.
    pub(crate) fn format(self, color_space: ColorSpace, is_mask: bool) -> TextureFormat {
        let linear = match self {
            Self::Rgba8 => TextureFormat::RGBA8,
            Self::Bcn(Format::Bc1) if !is_mask => TextureFormat::BC1_RGB,
            Self::Bcn(format) => format.texture_format(),
            Self::Astc(block) => TextureFormat::astc(block.side() as u32, ColorSpace::Linear)
                .expect("the table has every size of ASTC"),
            Self::Hdr(encoding) => encoding.format(),
        };
        linear.in_color_space(color_space).unwrap_or(linear)
    }
}

impl HdrEncoding {
    pub(crate) fn format(self) -> TextureFormat {
        match self {
            Self::Bc6h => TextureFormat::BC6H,
            Self::Half => TextureFormat::RGBA16_FLOAT,
            Self::Rgb9e5 => TextureFormat::RGB9E5,
        }
    }
}

impl From<Format> for Encoding {
    fn from(format: Format) -> Self {
        Self::Bcn(format)
    }
}

impl From<AstcBlock> for Encoding {
    fn from(block: AstcBlock) -> Self {
        Self::Astc(block)
    }
}

impl From<HdrEncoding> for Encoding {
    fn from(encoding: HdrEncoding) -> Self {
        Self::Hdr(encoding)
    }
}
