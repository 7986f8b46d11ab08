/// Why stored bytes cannot be decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A frame is said to hold this many bytes, which is more than [`MAX_LEN`](crate::MAX_LEN).
    #[error("a frame cannot hold {0} bytes")]
    TooLong(usize),
    /// A frame names a filter by this code, which a later version may have added.
    #[error("its filter, number {0}, is unknown to this version")]
    UnknownFilter(u8),
    /// The Zstandard data is invalid, fails its checksum or asks for too large a window.
    #[error("its Zstandard data is invalid")]
    Zstandard,
    /// The data does not decode to the length that was given for it.
    #[error("it does not decode to its recorded length")]
    WrongLength,
    /// The filtered data does not follow its filter's layout.
    #[error("its filtered data is invalid")]
    Filter,
    /// There is no memory for this many decoded bytes.
    #[error("there is no memory for its {0} bytes")]
    OutOfMemory(u64),
}
