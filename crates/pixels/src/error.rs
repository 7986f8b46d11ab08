use crate::kind::Kind;

/// The longest side that an image may have, which is also the limit of today's GPUs.
pub const MAX_SIDE: u32 = 16384;

/// Why a file could not be decoded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is in none of the formats that are built in.
    #[error("it is {what}")]
    Unreadable {
        /// What the file seems to be.
        what: &'static str,
    },
    /// The data ends before the image does.
    #[error("the {0} data ends too early: the file is cut off, or its header has the wrong size")]
    CutOff(Kind),
    /// No file of this length could hold so many pixels.
    #[error("the {kind} header says {width}x{height}, but the file is too short for that")]
    TooShort {
        /// The file format.
        kind: Kind,
        /// The width in the header.
        width: u32,
        /// The height in the header.
        height: u32,
    },
    /// The decoder refused the data.
    #[error("the {kind} file is damaged or of an unsupported kind: {cause}")]
    Damaged {
        /// The file format.
        kind: Kind,
        /// The decoder's reason.
        cause: String,
    },
    /// The file may be sound, but does not hold one image that can be read as RGBA8.
    #[error("the {kind} file holds {what}, which cannot be read as an image")]
    Unsupported {
        /// The file format.
        kind: Kind,
        /// What it holds.
        what: String,
    },
    /// A side is longer than [`MAX_SIDE`].
    #[error("the image is {width}x{height}, but a side may be at most {MAX_SIDE}")]
    TooLarge {
        /// The width in the header.
        width: u32,
        /// The height in the header.
        height: u32,
    },
    /// The system refused the memory that the image needs.
    #[error("there is not enough memory for a {width}x{height} image")]
    OutOfMemory {
        /// The width in the header.
        width: u32,
        /// The height in the header.
        height: u32,
    },
}

impl Error {
    pub(crate) fn damaged(kind: Kind, cause: impl ToString) -> Self {
        Self::Damaged { kind, cause: cause.to_string().trim().to_owned() }
    }
}

/// Runs another crate's decoder, turning a panic on input that it did not foresee into an error.
pub(crate) fn contain<T>(
    kind: Kind,
    decode: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    lysa_contain::contain(decode)
        .unwrap_or_else(|panic| Err(Error::damaged(kind, format!("its decoder panicked: {panic}"))))
}
