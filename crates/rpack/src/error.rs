/// Why some bytes are not a sound pack. Entries are numbered from 0, in directory order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// The magic number is missing.
    #[error("not an .rpack: it does not start with LYPACK")]
    NotAPack,
    /// The pack is a framed one, which the `framed` module reads.
    #[error(
        "the .rpack is compressed (framed), and this reader takes plain packs only; \
         turn on its zstd feature, or build the pack without --compress"
    )]
    Framed,
    /// The header gives this version, which is not 1.
    #[error("the .rpack is version {0}, and only version 1 can be read")]
    UnsupportedVersion(u32),
    /// The pack is of the later, incompatible kind that also calls itself version 1, which the
    /// `later` module reads.
    #[error(
        "the .rpack has the 281-byte entries (stored size and compression) of later Lysa releases, \
         and this reader takes 272-byte entries only; turn on its zstd feature"
    )]
    LaterEntryFormat,
    /// The file ends before its header, directory or recorded length does.
    #[error("the .rpack is cut off: it needs {needed} bytes and has {len}")]
    CutOff {
        /// The least length that would do.
        needed: u64,
        /// The file's length.
        len: u64,
    },
    /// A path is empty, has no terminating NUL or is not UTF-8.
    #[error("the path of entry {entry} is empty, unterminated or not UTF-8")]
    BadPath {
        /// The entry's number.
        entry: u32,
    },
    /// An entry's data reaches past the end of the file.
    #[error("the .rpack is cut off or corrupt: entry {entry} ends at byte {end} of {len}")]
    PastEnd {
        /// The entry's number.
        entry: u32,
        /// Where its data would end.
        end: u64,
        /// The file's length.
        len: u64,
    },
    /// An entry's data starts before the directory ends.
    #[error("the .rpack is corrupt: entry {entry} starts at byte {offset}, inside the directory")]
    InsideDirectory {
        /// The entry's number.
        entry: u32,
        /// Where its data would start.
        offset: u64,
    },
    /// An entry's path, offset or size does not match its checksum.
    #[error("the .rpack is corrupt: the directory record of entry {entry} fails its checksum")]
    DamagedRecord {
        /// The entry's number.
        entry: u32,
    },
    /// The checksum block does not match its own checksums.
    #[error("the .rpack is corrupt: its checksum block is damaged")]
    DamagedChecksums,
}

impl ParseError {
    /// The number of the entry at fault, if it is one entry.
    pub fn entry(&self) -> Option<u32> {
        match *self {
            Self::BadPath { entry }
            | Self::PastEnd { entry, .. }
            | Self::InsideDirectory { entry, .. }
            | Self::DamagedRecord { entry } => Some(entry),
            _ => None,
        }
    }
}

#[cfg(feature = "std")]
impl From<ParseError> for std::io::Error {
    fn from(error: ParseError) -> Self {
        Self::new(std::io::ErrorKind::InvalidData, error)
    }
}
