use lysa_texture_format::TextureFormat;

/// Why a level could not be decoded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The format is floating-point, or has no decoder here.
    #[error("{0} cannot be decoded to 8-bit pixels")]
    NotRgba8(TextureFormat),
    /// The format is not floating-point, or has no decoder here.
    #[error("{0} cannot be decoded to floats")]
    NotFloats(TextureFormat),
    /// A buffer, or the row pitch, does not suit the size.
    #[error("{actual} bytes do not suit an image of {width}x{height}")]
    Length {
        /// In pixels.
        width: u32,
        /// In pixels.
        height: u32,
        /// The buffer's length.
        actual: usize,
    },
    /// An ASTC block breaks the format's rules, or holds HDR colours.
    #[error("the row of blocks at pixel row {0} is damaged, or is HDR ASTC")]
    IllegalBlock(u32),
    /// A level was asked for that the texture lacks.
    #[error("there is no mip level {level}: the texture has {count}, counted from 0")]
    NoSuchLevel {
        /// The level asked for.
        level: usize,
        /// The number of levels.
        count: usize,
    },
}
