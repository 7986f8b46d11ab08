use lysa_texture_format::TextureFormat;

use crate::format::Format;

/// Why an image could not be processed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The pixel buffer does not hold exactly four bytes for each pixel.
    #[error("a {width}x{height} image needs 4 bytes a pixel, but the buffer has {actual} bytes")]
    PixelLength {
        /// The image's width in pixels.
        width: u32,
        /// The image's height in pixels.
        height: u32,
        /// The buffer's length.
        actual: usize,
    },
    /// The buffer of an HDR image does not have the length that its size gives.
    #[error(
        "a {width}x{height} image needs {per_pixel} values a pixel, but the buffer has {actual}"
    )]
    ValueCount {
        /// The image's width in pixels.
        width: u32,
        /// The image's height in pixels.
        height: u32,
        /// How many of the buffer's elements make a pixel.
        per_pixel: usize,
        /// The buffer's length.
        actual: usize,
    },
    /// The block buffer does not have the image's encoded length.
    #[error("the image takes {expected} bytes of blocks, but the buffer has {actual}")]
    BlockLength {
        /// The length that the format, size and row pitch give.
        expected: usize,
        /// The buffer's length.
        actual: usize,
    },
    /// The row pitch is less than a row of blocks.
    #[error("a row pitch of {pitch} bytes cannot hold a row of blocks, which takes {row}")]
    RowPitch {
        /// The pitch asked for.
        pitch: usize,
        /// The bytes in a row of blocks.
        row: usize,
    },
    /// A channel weight is not a positive, finite number.
    #[error("channel weights must be positive and finite")]
    Weights,
    /// The lambda for rate-distortion optimisation is negative, infinite or not a number.
    #[error("the RDO lambda must be finite, and 0 or more")]
    Lambda,
    /// The progress callback asked to stop.
    #[error("encoding was cancelled")]
    Cancelled,
    /// A side is 0 where an image needs pixels.
    #[error("the image has no pixels")]
    Empty,
    /// A level was asked for that the texture lacks.
    #[error("there is no mip level {level}: the texture has {count}, counted from 0")]
    NoSuchLevel {
        /// The level asked for.
        level: usize,
        /// The number of levels.
        count: usize,
    },
    /// The format exists only with linear values.
    #[error("{0:?} has no sRGB form")]
    NoSrgb(Format),
    /// The texture is in a format that has no decoder here.
    #[error("{0} cannot be decoded to 8-bit pixels")]
    NoDecoder(TextureFormat),
    /// A KTX2 or DDS file cannot be read, or levels do not make a texture.
    #[cfg(feature = "containers")]
    #[error(transparent)]
    Container(#[from] lysa_texture_format::Error),
}
