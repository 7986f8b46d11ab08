//! The codes of image formats, and what Lysa asks of mip levels.

use core::fmt;

use lysa_texture_format::{TextureFormat, full_chain_len};

/// Every level is written at a multiple of this from the start of the image data.
pub const LEVEL_ALIGNMENT: u64 = 512;

/// The number of levels in the longest chain that Lysa takes, which ends where the shorter side
/// is 1.
pub fn level_count(width: u32, height: u32) -> u32 {
    full_chain_len(width.min(height))
}

/// A pixel format by its code in a file, which is Lysa's own where Lysa has one.
///
/// [`TextureFormat`] knows the facts about it. Codes that it does not know are kept as they are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ImageFormat(pub u32);

/// A format that Lysa lacks, such as ASTC, has its `VkFormat` plus this as its code.
const VULKAN_CODES: u32 = 0x1_0000;

macro_rules! lysa_formats {
    ($($name:ident = $code:literal),* $(,)?) => {
        impl ImageFormat {
            $(
                #[doc = concat!("Lysa's format ", $code, ".")]
                pub const $name: Self = Self($code);
            )*

            /// Every format that has a constant.
            pub const KNOWN: &[Self] = &[$(Self::$name),*];
        }
    };
}

lysa_formats! {
    R8 = 0,
    RG8 = 4,
    RGBA8 = 8,
    RGBA8_SRGB = 12,
    BGRA8 = 13,
    BGRA8_SRGB = 14,
    RGBA16_FLOAT = 33,
    RGBA32_FLOAT = 45,
    BC1 = 50,
    BC1_SRGB = 51,
    BC2 = 52,
    BC2_SRGB = 53,
    BC3 = 54,
    BC3_SRGB = 55,
    BC4 = 56,
    BC4_SIGNED = 57,
    BC5 = 58,
    BC5_SIGNED = 59,
    BC6H = 60,
    BC6H_SIGNED = 61,
    BC7 = 62,
    BC7_SRGB = 63,
}

impl ImageFormat {
    /// The format that the code stands for, if it is known.
    pub fn texture_format(self) -> Option<TextureFormat> {
        match self.0.checked_sub(VULKAN_CODES) {
            Some(code) => TextureFormat::from_vulkan(code),
            None => TextureFormat::from_lysa(self.0),
        }
    }

    /// Whether sampling turns its colours from sRGB to linear.
    pub fn is_srgb(self) -> bool {
        self.texture_format().is_some_and(TextureFormat::is_srgb)
    }
}

impl From<TextureFormat> for ImageFormat {
    fn from(format: TextureFormat) -> Self {
        Self(format.lysa().unwrap_or(VULKAN_CODES + format.vulkan()))
    }
}

impl fmt::Display for ImageFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.texture_format() {
            Some(format) => fmt::Display::fmt(&format, f),
            None => write!(f, "format {}", self.0),
        }
    }
}

impl fmt::Debug for ImageFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
