use crate::Format;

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
    /// The progress callback asked to stop.
    #[error("encoding was cancelled")]
    Cancelled,
    /// A side is 0 where an image needs pixels.
    #[error("the image has no pixels")]
    Empty,
    /// A side is longer than a texture file may have.
    #[error("the image is {width}x{height}, but a side may be at most {limit}")]
    TooLarge {
        /// The image's width in pixels.
        width: u32,
        /// The image's height in pixels.
        height: u32,
        /// The longest side allowed.
        limit: u32,
    },
    /// A texture has no levels, or more than its size allows.
    #[error("the texture has {levels} mip levels, but its size allows 1 to {most}")]
    LevelCount {
        /// The number of levels given.
        levels: u32,
        /// The length of a full chain.
        most: u32,
    },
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
    /// The bytes start like neither container.
    #[error("this is neither a KTX2 nor a DDS file")]
    UnknownContainer,
    /// The file holds the thing described, which this crate does not read.
    #[error("{0} is not supported")]
    Unsupported(String),
    /// The file ends before something that its header promises.
    #[error("the file is cut off: it has {actual} bytes of at least {needed}")]
    CutOff {
        /// The end of the first missing part.
        needed: u64,
        /// The file's length.
        actual: usize,
    },
    /// A level's data does not come to the length that the format and size give.
    #[error("mip level {level} is damaged, or does not match the size in the header")]
    Damaged {
        /// The level, counted from 0.
        level: usize,
    },
}
