use crate::ParseError;

/// The most that a compressed entry may decode to.
pub const MAX_COMPRESSED_FILE_LEN: u64 = 64 << 30;

/// Why a pack with later records, or one of its entries, cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A fault that a plain pack could have too.
    #[error(transparent)]
    Pack(#[from] ParseError),
    /// A record's compression code is neither 0 nor 1.
    #[error("entry {entry} has compression {code}, and only 0 (none) and 1 (Zstandard) are known")]
    UnknownCompression {
        /// The entry's number.
        entry: u32,
        /// Its code.
        code: u8,
    },
    /// A record's size is past [`MAX_COMPRESSED_FILE_LEN`], or its stored bytes cannot have it.
    #[error(
        "entry {entry} claims {size} bytes from {stored_size} stored ones, \
         which is impossible or past the limit of {MAX_COMPRESSED_FILE_LEN}"
    )]
    BadSize {
        /// The entry's number.
        entry: u32,
        /// The length that it claims for its content.
        size: u64,
        /// Its length in the pack.
        stored_size: u64,
    },
    /// The directory does not match the footer's checksum.
    #[error("the .rpack is corrupt: its directory or footer is damaged or cut off")]
    DamagedDirectory,
    /// An entry's content does not have the length or the checksum that was recorded.
    #[error("the data is damaged: it does not have its recorded length and checksum")]
    DamagedData,
    /// An entry's Zstandard frame cannot be decoded.
    #[error("the data cannot be decompressed: {0}")]
    Compressed(#[from] lysa_frames::Error),
}

#[cfg(feature = "std")]
impl From<Error> for std::io::Error {
    fn from(error: Error) -> Self {
        Self::new(std::io::ErrorKind::InvalidData, error)
    }
}
