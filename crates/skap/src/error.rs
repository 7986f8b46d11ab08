//! Why a pack was refused.

use core::fmt;

use crate::raw;

/// A fault in a pack, and where in the file it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{fault} (at byte {offset})")]
pub struct Error {
    fault: Fault,
    offset: u64,
}

impl Error {
    /// What is wrong, for a program to act on.
    pub fn kind(&self) -> ErrorKind {
        match self.fault {
            Fault::BadMagic | Fault::LfsPointer => ErrorKind::BadMagic,
            Fault::Carbon => ErrorKind::CarbonDialect,
            Fault::Version(_) | Fault::BlockVersion(_) => ErrorKind::UnsupportedVersion,
            Fault::Short { .. } | Fault::Counts { .. } | Fault::NoIndex => ErrorKind::Truncated,
            Fault::PastEnd { .. } | Fault::InsideIndex { .. } => ErrorKind::OutOfBounds,
            Fault::Name(_) => ErrorKind::BadName,
            Fault::ImageSize { .. } => ErrorKind::BadImage,
            Fault::SoundFormat { .. } | Fault::SoundSize { .. } => ErrorKind::BadSound,
            Fault::Kind(_) => ErrorKind::UnknownKind,
            #[cfg(feature = "alloc")]
            Fault::Conflict => ErrorKind::DuplicateName,
        }
    }

    /// Where the header or record at fault starts, in bytes from the start of the file.
    pub fn offset(&self) -> u64 {
        self.offset
    }
}

/// The classes of fault. Their names are part of the format's contract with readers in other languages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file does not start with `SKAP`.
    BadMagic,
    /// The file is a pack of the Carbon engine, which has the same signature and another layout.
    CarbonDialect,
    /// The header or the index block has a version that this crate does not know.
    UnsupportedVersion,
    /// The file ends inside its index, or before the length that its index block states.
    Truncated,
    /// A blob lies past the end of the file or inside the index.
    OutOfBounds,
    /// A name is empty, is not UTF-8 or has no terminator.
    BadName,
    /// An image's dimensions disagree with its blob's size.
    BadImage,
    /// A sound's format is impossible, or disagrees with its blob's size.
    BadSound,
    /// A record of the index block has a kind that its version does not define.
    UnknownKind,
    /// Two records of one kind have the same name and differ otherwise.
    DuplicateName,
}

impl ErrorKind {
    /// The name that the contract uses, such as `BadMagic`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::BadMagic => "BadMagic",
            Self::CarbonDialect => "CarbonDialect",
            Self::UnsupportedVersion => "UnsupportedVersion",
            Self::Truncated => "Truncated",
            Self::OutOfBounds => "OutOfBounds",
            Self::BadName => "BadName",
            Self::BadImage => "BadImage",
            Self::BadSound => "BadSound",
            Self::UnknownKind => "UnknownKind",
            Self::DuplicateName => "DuplicateName",
        }
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Fault {
    #[error("not a .skap pack: the signature \"SKAP\" is missing")]
    BadMagic,
    #[error("this is a Git LFS pointer, not the pack itself; run `git lfs pull`")]
    LfsPointer,
    #[error(
        "this is Carbon's dialect of .skap, which is not supported; build a Sparky pack from the source files"
    )]
    Carbon,
    #[error("format version {0} is not supported; this reader knows version {known}", known = raw::VERSION)]
    Version(u8),
    #[error("index block version {0} is not supported; this reader knows version {known}", known = raw::BLOCK_VERSION)]
    BlockVersion(u32),
    #[error("the pack is cut off: it needs {needed} bytes and has {length}")]
    Short { needed: u64, length: u64 },
    #[error(
        "{records} records do not fit in {length} bytes: the pack is cut off or a count is wrong"
    )]
    Counts { records: u128, length: u64 },
    #[error("the pack is cut off: it has neither a record nor an index block")]
    NoIndex,
    #[error(
        "a blob of {size} bytes at offset {offset} passes the end of the {length}-byte file: \
         the pack is cut off or the record is wrong"
    )]
    PastEnd { offset: u64, size: u64, length: u64 },
    #[error("a blob's offset, {offset}, lies inside the index, which ends at {index_end}")]
    InsideIndex { offset: u64, index_end: u64 },
    #[error("a record's name {0}")]
    Name(&'static str),
    #[error(
        "an image of {width}x{height} pixels in format {format} does not match its size of {words} 4-byte units"
    )]
    ImageSize { width: u32, height: u32, format: u8, words: u64 },
    #[error("a sound cannot have {channels} channels of {bits} bits at {rate} Hz")]
    SoundFormat { channels: u32, bits: u32, rate: u32 },
    #[error(
        "a sound of {frames} frames and {channels} {bits}-bit channels does not match its size of {size} bytes"
    )]
    SoundSize { frames: u32, channels: u32, bits: u32, size: u64 },
    #[error("the index block holds an asset of the unknown kind {0}")]
    Kind(u32),
    #[cfg(feature = "alloc")]
    #[error("a record repeats an earlier record's name for different content")]
    Conflict,
}

impl Fault {
    pub(crate) fn at(self, offset: u64) -> Error {
        Error { fault: self, offset }
    }
}
