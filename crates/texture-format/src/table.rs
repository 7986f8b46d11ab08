//! The table of formats. A new format is one more row.
//!
//! The channels of a plain format are listed from the lowest bit up, each with its width. A block
//! is its width, its height and its length in bytes.

use crate::format::{ColorSpace, Names, Sample, TextureFormat};

macro_rules! formats {
    (@code -) => { None };
    (@code $code:literal) => { Some($code) };
    ($($name:ident $shown:literal $channels:literal $block:tt $sample:ident $space:ident
       $vulkan:literal $dxgi:tt $lysa:tt;)*) => {
        impl TextureFormat {
            $(
                #[doc = concat!($shown, ": `", $channels, "`, `VkFormat` ", $vulkan, ".")]
                pub const $name: Self = Self {
                    vulkan: $vulkan,
                    block: $block,
                    sample: Sample::$sample,
                    color_space: ColorSpace::$space,
                    dxgi: formats!(@code $dxgi),
                    lysa: formats!(@code $lysa),
                    names: &Names { constant: stringify!($name), shown: $shown, channels: $channels },
                };
            )*

            /// Every format in the table.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

formats! {
    // Constant     Shown as              Channels          Block        Sample Space  Vulkan DXGI Lysa
    R8              "R8"                  "r8"              [1, 1, 1]    Unorm  Linear 9      61   0;
    R8_SRGB         "R8 sRGB"             "r8"              [1, 1, 1]    Unorm  Srgb   15     -    -;
    R8_SIGNED       "R8 signed"           "r8"              [1, 1, 1]    Snorm  Linear 10     63   -;
    RG8             "RG8"                 "r8 g8"           [1, 1, 2]    Unorm  Linear 16     49   4;
    RG8_SRGB        "RG8 sRGB"            "r8 g8"           [1, 1, 2]    Unorm  Srgb   22     -    -;
    RG8_SIGNED      "RG8 signed"          "r8 g8"           [1, 1, 2]    Snorm  Linear 17     51   -;
    RGB8            "RGB8"                "r8 g8 b8"        [1, 1, 3]    Unorm  Linear 23     -    -;
    RGB8_SRGB       "RGB8 sRGB"           "r8 g8 b8"        [1, 1, 3]    Unorm  Srgb   29     -    -;
    BGR8            "BGR8"                "b8 g8 r8"        [1, 1, 3]    Unorm  Linear 30     -    -;
    BGR8_SRGB       "BGR8 sRGB"           "b8 g8 r8"        [1, 1, 3]    Unorm  Srgb   36     -    -;
    RGBA8           "RGBA8"               "r8 g8 b8 a8"     [1, 1, 4]    Unorm  Linear 37     28   8;
    RGBA8_SRGB      "RGBA8 sRGB"          "r8 g8 b8 a8"     [1, 1, 4]    Unorm  Srgb   43     29   12;
    RGBA8_SIGNED    "RGBA8 signed"        "r8 g8 b8 a8"     [1, 1, 4]    Snorm  Linear 38     31   -;
    BGRA8           "BGRA8"               "b8 g8 r8 a8"     [1, 1, 4]    Unorm  Linear 44     87   13;
    BGRA8_SRGB      "BGRA8 sRGB"          "b8 g8 r8 a8"     [1, 1, 4]    Unorm  Srgb   50     91   14;
    ABGR4           "ABGR4"               "a4 b4 g4 r4"     [1, 1, 2]    Unorm  Linear 2      -    -;
    BGRA4           "BGRA4"               "b4 g4 r4 a4"     [1, 1, 2]    Unorm  Linear 1000340000 115  -;
    B5G6R5          "B5G6R5"              "b5 g6 r5"        [1, 1, 2]    Unorm  Linear 4      85   -;
    A1BGR5          "A1BGR5"              "a1 b5 g5 r5"     [1, 1, 2]    Unorm  Linear 6      -    -;
    BGR5A1          "BGR5A1"              "b5 g5 r5 a1"     [1, 1, 2]    Unorm  Linear 8      86   -;
    RGB10A2         "RGB10A2"             "r10 g10 b10 a2"  [1, 1, 4]    Unorm  Linear 64     24   -;
    R16             "R16"                 "r16"             [1, 1, 2]    Unorm  Linear 70     56   -;
    RG16            "RG16"                "r16 g16"         [1, 1, 4]    Unorm  Linear 77     35   -;
    RGB16           "RGB16"               "r16 g16 b16"     [1, 1, 6]    Unorm  Linear 84     -    -;
    RGBA16          "RGBA16"              "r16 g16 b16 a16" [1, 1, 8]    Unorm  Linear 91     11   -;
    R16_FLOAT       "R16 float"           "r16"             [1, 1, 2]    Float  Linear 76     54   -;
    RG16_FLOAT      "RG16 float"          "r16 g16"         [1, 1, 4]    Float  Linear 83     34   -;
    RGBA16_FLOAT    "RGBA16 float"        "r16 g16 b16 a16" [1, 1, 8]    Float  Linear 97     10   33;
    R32_FLOAT       "R32 float"           "r32"             [1, 1, 4]    Float  Linear 100    41   -;
    RG32_FLOAT      "RG32 float"          "r32 g32"         [1, 1, 8]    Float  Linear 103    16   -;
    RGBA32_FLOAT    "RGBA32 float"        "r32 g32 b32 a32" [1, 1, 16]   Float  Linear 109    2    45;
    RG11B10_FLOAT   "RG11B10 float"       "r11 g11 b10"     [1, 1, 4]    Ufloat Linear 122    26   -;
    RGB9E5          "RGB9E5"              "r9 g9 b9 e5"     [1, 1, 4]    Ufloat Linear 123    67   -;
    BC1_RGB         "BC1"                 "rgb"             [4, 4, 8]    Unorm  Linear 131    71   50;
    BC1_RGB_SRGB    "BC1 sRGB"            "rgb"             [4, 4, 8]    Unorm  Srgb   132    72   51;
    BC1_RGBA        "BC1 with alpha"      "rgba"            [4, 4, 8]    Unorm  Linear 133    71   50;
    BC1_RGBA_SRGB   "BC1 with alpha sRGB" "rgba"            [4, 4, 8]    Unorm  Srgb   134    72   51;
    BC2             "BC2"                 "rgba"            [4, 4, 16]   Unorm  Linear 135    74   52;
    BC2_SRGB        "BC2 sRGB"            "rgba"            [4, 4, 16]   Unorm  Srgb   136    75   53;
    BC3             "BC3"                 "rgba"            [4, 4, 16]   Unorm  Linear 137    77   54;
    BC3_SRGB        "BC3 sRGB"            "rgba"            [4, 4, 16]   Unorm  Srgb   138    78   55;
    BC4             "BC4"                 "r"               [4, 4, 8]    Unorm  Linear 139    80   56;
    BC4_SIGNED      "BC4 signed"          "r"               [4, 4, 8]    Snorm  Linear 140    81   57;
    BC5             "BC5"                 "rg"              [4, 4, 16]   Unorm  Linear 141    83   58;
    BC5_SIGNED      "BC5 signed"          "rg"              [4, 4, 16]   Snorm  Linear 142    84   59;
    BC6H            "BC6H"                "rgb"             [4, 4, 16]   Ufloat Linear 143    95   60;
    BC6H_SIGNED     "BC6H signed"         "rgb"             [4, 4, 16]   Float  Linear 144    96   61;
    BC7             "BC7"                 "rgba"            [4, 4, 16]   Unorm  Linear 145    98   62;
    BC7_SRGB        "BC7 sRGB"            "rgba"            [4, 4, 16]   Unorm  Srgb   146    99   63;
    ETC2_RGB        "ETC2 RGB"            "rgb"             [4, 4, 8]    Unorm  Linear 147    -    -;
    ETC2_RGB_SRGB   "ETC2 RGB sRGB"       "rgb"             [4, 4, 8]    Unorm  Srgb   148    -    -;
    ETC2_RGBA1      "ETC2 RGBA1"          "rgba"            [4, 4, 8]    Unorm  Linear 149    -    -;
    ETC2_RGBA1_SRGB "ETC2 RGBA1 sRGB"     "rgba"            [4, 4, 8]    Unorm  Srgb   150    -    -;
    ETC2_RGBA       "ETC2 RGBA"           "rgba"            [4, 4, 16]   Unorm  Linear 151    -    -;
    ETC2_RGBA_SRGB  "ETC2 RGBA sRGB"      "rgba"            [4, 4, 16]   Unorm  Srgb   152    -    -;
    EAC_R           "EAC R"               "r"               [4, 4, 8]    Unorm  Linear 153    -    -;
    EAC_R_SIGNED    "EAC R signed"        "r"               [4, 4, 8]    Snorm  Linear 154    -    -;
    EAC_RG          "EAC RG"              "rg"              [4, 4, 16]   Unorm  Linear 155    -    -;
    EAC_RG_SIGNED   "EAC RG signed"       "rg"              [4, 4, 16]   Snorm  Linear 156    -    -;
    ASTC_4X4        "ASTC 4x4"            "rgba"            [4, 4, 16]   Unorm  Linear 157    -    -;
    ASTC_4X4_SRGB   "ASTC 4x4 sRGB"       "rgba"            [4, 4, 16]   Unorm  Srgb   158    -    -;
    ASTC_5X4        "ASTC 5x4"            "rgba"            [5, 4, 16]   Unorm  Linear 159    -    -;
    ASTC_5X4_SRGB   "ASTC 5x4 sRGB"       "rgba"            [5, 4, 16]   Unorm  Srgb   160    -    -;
    ASTC_5X5        "ASTC 5x5"            "rgba"            [5, 5, 16]   Unorm  Linear 161    -    -;
    ASTC_5X5_SRGB   "ASTC 5x5 sRGB"       "rgba"            [5, 5, 16]   Unorm  Srgb   162    -    -;
    ASTC_6X5        "ASTC 6x5"            "rgba"            [6, 5, 16]   Unorm  Linear 163    -    -;
    ASTC_6X5_SRGB   "ASTC 6x5 sRGB"       "rgba"            [6, 5, 16]   Unorm  Srgb   164    -    -;
    ASTC_6X6        "ASTC 6x6"            "rgba"            [6, 6, 16]   Unorm  Linear 165    -    -;
    ASTC_6X6_SRGB   "ASTC 6x6 sRGB"       "rgba"            [6, 6, 16]   Unorm  Srgb   166    -    -;
    ASTC_8X5        "ASTC 8x5"            "rgba"            [8, 5, 16]   Unorm  Linear 167    -    -;
    ASTC_8X5_SRGB   "ASTC 8x5 sRGB"       "rgba"            [8, 5, 16]   Unorm  Srgb   168    -    -;
    ASTC_8X6        "ASTC 8x6"            "rgba"            [8, 6, 16]   Unorm  Linear 169    -    -;
    ASTC_8X6_SRGB   "ASTC 8x6 sRGB"       "rgba"            [8, 6, 16]   Unorm  Srgb   170    -    -;
    ASTC_8X8        "ASTC 8x8"            "rgba"            [8, 8, 16]   Unorm  Linear 171    -    -;
    ASTC_8X8_SRGB   "ASTC 8x8 sRGB"       "rgba"            [8, 8, 16]   Unorm  Srgb   172    -    -;
    ASTC_10X5       "ASTC 10x5"           "rgba"            [10, 5, 16]  Unorm  Linear 173    -    -;
    ASTC_10X5_SRGB  "ASTC 10x5 sRGB"      "rgba"            [10, 5, 16]  Unorm  Srgb   174    -    -;
    ASTC_10X6       "ASTC 10x6"           "rgba"            [10, 6, 16]  Unorm  Linear 175    -    -;
    ASTC_10X6_SRGB  "ASTC 10x6 sRGB"      "rgba"            [10, 6, 16]  Unorm  Srgb   176    -    -;
    ASTC_10X8       "ASTC 10x8"           "rgba"            [10, 8, 16]  Unorm  Linear 177    -    -;
    ASTC_10X8_SRGB  "ASTC 10x8 sRGB"      "rgba"            [10, 8, 16]  Unorm  Srgb   178    -    -;
    ASTC_10X10      "ASTC 10x10"          "rgba"            [10, 10, 16] Unorm  Linear 179    -    -;
    ASTC_10X10_SRGB "ASTC 10x10 sRGB"     "rgba"            [10, 10, 16] Unorm  Srgb   180    -    -;
    ASTC_12X10      "ASTC 12x10"          "rgba"            [12, 10, 16] Unorm  Linear 181    -    -;
    ASTC_12X10_SRGB "ASTC 12x10 sRGB"     "rgba"            [12, 10, 16] Unorm  Srgb   182    -    -;
    ASTC_12X12      "ASTC 12x12"          "rgba"            [12, 12, 16] Unorm  Linear 183    -    -;
    ASTC_12X12_SRGB "ASTC 12x12 sRGB"     "rgba"            [12, 12, 16] Unorm  Srgb   184    -    -;
}

impl TextureFormat {
    /// The format in the table that has this `VkFormat`.
    pub fn from_vulkan(code: u32) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.vulkan == code)
    }

    /// The format with this `DXGI_FORMAT`. Direct3D's only BC1 is the one with alpha.
    pub fn from_dxgi(code: u32) -> Option<Self> {
        Self::ALL.iter().copied().rfind(|format| format.dxgi() == Some(code))
    }

    /// The format with this code of Lysa's. Its BC1 has no alpha on its default back end.
    pub fn from_lysa(code: u32) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.lysa() == Some(code))
    }

    /// The ASTC format whose blocks are `side` pixels across and down.
    pub fn astc(side: u32, color_space: ColorSpace) -> Option<Self> {
        let is_square = |format: Self| [format.block().width, format.block().height] == [side; 2];
        let astc = Self::ALL.iter().copied().filter(|f| f.names.constant.starts_with("ASTC"));
        astc.filter(|&format| is_square(format)).find(|format| format.color_space == color_space)
    }

    /// The format that stores the same bits in `color_space`, if there is one.
    pub fn in_color_space(self, color_space: ColorSpace) -> Option<Self> {
        let stem = |format: Self| format.names.constant.trim_end_matches("_SRGB");
        let mut all = core::iter::once(self).chain(Self::ALL.iter().copied());
        all.find(|&format| format.color_space == color_space && stem(format) == stem(self))
    }
}
