use alloc::string::String;

/// Why bytes are not a texture.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The bytes start like no container whose feature is on.
    #[error("this is neither a KTX2 nor a DDS file")]
    UnknownContainer,
    /// The file is a KTX2 without a GPU format.
    #[error("the KTX2 file names no GPU format, as with Basis Universal; transcode it first")]
    NoGpuFormat,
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
    /// No texture can be as the header says.
    #[error("{0}")]
    Invalid(String),
    /// A side or a level is past its limit.
    #[error("{0}")]
    TooLarge(String),
    /// A level's data is not what the format and size call for.
    #[error("mip level {level}: {cause}")]
    Damaged {
        /// The level, counted from 0.
        level: usize,
        /// What is wrong with it.
        cause: String,
    },
}

/// The bytes of `file` in a range that it claims to have.
#[cfg(any(feature = "ktx2", feature = "dds"))]
pub(crate) fn part(file: &[u8], offset: u64, length: u64) -> Result<&[u8], Error> {
    let needed = offset.saturating_add(length);
    let range = usize::try_from(offset).ok().zip(usize::try_from(needed).ok());
    range
        .and_then(|(start, end)| file.get(start..end))
        .ok_or(Error::CutOff { needed, actual: file.len() })
}
