//! Texture formats, by their Vulkan numbers as in KTX2.

use std::fmt;

/// The smallest unit that a format stores: one pixel, or one compressed block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Block {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// Its length.
    pub bytes: u32,
}

/// A `VkFormat`. The common ones have constants; a KTX2 file may hold others, such as ASTC.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TextureFormat(pub(super) u32);

macro_rules! formats {
    ($($name:ident = $number:literal $vulkan:literal,)*) => {
        impl TextureFormat {
            $(
                #[doc = concat!("`VK_FORMAT_", $vulkan, "`.")]
                pub const $name: Self = Self($number);
            )*
        }

        impl fmt::Debug for TextureFormat {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self.0 {
                    $($number => f.write_str(stringify!($name)),)*
                    other => write!(f, "VkFormat({other})"),
                }
            }
        }
    };
}

formats! {
    R8 = 9 "R8_UNORM",
    RG8 = 16 "R8G8_UNORM",
    RGBA8 = 37 "R8G8B8A8_UNORM",
    RGBA8_SRGB = 43 "R8G8B8A8_SRGB",
    BGRA8 = 44 "B8G8R8A8_UNORM",
    BGRA8_SRGB = 50 "B8G8R8A8_SRGB",
    RGBA16_FLOAT = 97 "R16G16B16A16_SFLOAT",
    RGBA32_FLOAT = 109 "R32G32B32A32_SFLOAT",
    BC1_RGB = 131 "BC1_RGB_UNORM_BLOCK",
    BC1_RGB_SRGB = 132 "BC1_RGB_SRGB_BLOCK",
    BC1_RGBA = 133 "BC1_RGBA_UNORM_BLOCK",
    BC1_RGBA_SRGB = 134 "BC1_RGBA_SRGB_BLOCK",
    BC2 = 135 "BC2_UNORM_BLOCK",
    BC2_SRGB = 136 "BC2_SRGB_BLOCK",
    BC3 = 137 "BC3_UNORM_BLOCK",
    BC3_SRGB = 138 "BC3_SRGB_BLOCK",
    BC4 = 139 "BC4_UNORM_BLOCK",
    BC4_SIGNED = 140 "BC4_SNORM_BLOCK",
    BC5 = 141 "BC5_UNORM_BLOCK",
    BC5_SIGNED = 142 "BC5_SNORM_BLOCK",
    BC6H = 143 "BC6H_UFLOAT_BLOCK",
    BC6H_SIGNED = 144 "BC6H_SFLOAT_BLOCK",
    BC7 = 145 "BC7_UNORM_BLOCK",
    BC7_SRGB = 146 "BC7_SRGB_BLOCK",
}

impl TextureFormat {
    /// The `VkFormat` number.
    pub const fn vulkan(self) -> u32 {
        self.0
    }
}
